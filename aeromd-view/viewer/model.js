// The repository, as `src/page/data.rs` describes it, joined into nodes and edges.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{name: string, title: string, color: string}} Kind
 * @typedef {{url: string, details: string[]}} Work
 * @typedef {{id: string, label: string, kind: string, parent: number | null, isTest?: boolean,
 *   aside?: string, isRun?: boolean, work?: Work}} Part
 * @typedef {{name: string, kind: string, file: number, line: number, doubts?: number}} Declared
 * @typedef {{shape: "heading", at: Point, text: string} | {shape: "ring", at: Point, radius: number}} Guide
 * @typedef {{frames: number[][], guides: Record<number, Guide[]>, open: number[]}} Layout
 * @typedef {[source: number, target: number, kinds: string, lines: number[]]} NumberedEdge
 * @typedef {{path: string, line: number, code: string, severity: string, message: string,
 *   target: number | null}} Problem
 * @typedef {{files: number[], example: number[]}} Cycle
 * @typedef {{path: string, priority: number, commits: number, churn: number,
 *   worst: [string, number] | null}} Hotspot
 */

/**
 * @typedef {{path: string, reason: string}} Affected
 * @typedef {{since: string, files: {path: string, status: string}[], symbols: {id: string, node: number | null, status: string}[],
 *   broken: Problem[], code: Affected[], tests: Affected[], documents: Affected[], gap: string | null}} Change
 */

/**
 * @typedef {{path: string, line: number, node: number | null, text: string, doubt: string | null}} DeadItem
 * @typedef {[life: string, previous: number | null, reason: string]} LastStep
 * @typedef {{items: DeadItem[], unusedExports: DeadItem[], undeclared: DeadItem[], onlyTests: DeadItem[],
 *   steps: Record<number, LastStep>, failure: string | null}} Dead
 */

/**
 * @typedef {object} Data
 * @property {string[]} notes
 * @property {{layout: string, active: string | null, isServed: boolean, isMounted: boolean}} start
 * @property {{roots: string[], beforeLine: string | null} | null} links
 * @property {Kind[]} kinds
 * @property {Part[]} parts
 * @property {Record<string, Layout>} layouts
 * @property {NumberedEdge[]} edges
 * @property {Declared[]} symbols
 * @property {NumberedEdge[]} uses
 * @property {[file: number, line: number][][]} doubts
 * @property {[source: number, target: number, barrel: number][]} indirect
 * @property {Dead} dead
 * @property {Record<number, Record<number, string>>} quotes
 * @property {Problem[]} problems
 * @property {Cycle[]} cycles
 * @property {[file: number, users: number][]} mostUsed
 * @property {{hotspots: Hotspot[], notes: string[]}} history
 * @property {Change | null} change
 */

/** @typedef {{source: GraphNode, target: GraphNode, kinds: string, lines: number[]}} Edge */

/** A folder, a file, a symbol, an issue or a pull request. */
export class GraphNode {
  /** @type {GraphNode[]} A folder's parts, or a file's symbols. */
  children = [];
  /** @type {Edge[]} The links and imports of a file, or the uses within a symbol. */
  outgoing = [];
  /** @type {Edge[]} */
  incoming = [];
  /** @type {{user: GraphNode, barrel: GraphNode}[]} The files that use it and do not import it. */
  indirect = [];
  /** @type {Problem[]} */
  problems = [];
  /** @type {Declared | null} */
  symbol = null;

  /**
   * @param {number} number
   * @param {Part} part
   * @param {GraphNode | null} parent
   * @param {string} color
   */
  constructor(number, part, parent, color) {
    this.number = number;
    this.id = part.id;
    this.label = part.label;
    /** A symbol has the kind and the roles of its file. */
    this.kind = part.kind;
    this.roles = [part.isTest ? "test" : "", part.aside ?? ""].filter(Boolean);
    /** Whether it has a role, or is a folder of nothing else. */
    this.isAside = this.roles.length > 0;
    this.work = part.work ?? null;
    this.isFolder = part.kind === "folder";
    this.isRun = part.isRun ?? false;

    this.parent = parent;
    this.color = color;
    parent?.children.push(this);
  }

  get isFile() {
    return !this.isFolder && !this.symbol && !this.work;
  }

  /** @returns {GraphNode} The file of a symbol, and else the node itself. */
  get file() {
    return (this.symbol && this.parent) || this;
  }

  /** @returns {GraphNode[]} From the top down to its parent. */
  get ancestors() {
    return this.parent ? [...this.parent.ancestors, this.parent] : [];
  }

  /** The path of what holds it, which tells it from its namesakes. */
  get place() {
    if (this.symbol) return this.file.id;
    const folder = this.ancestors.reverse().find((it) => !it.isRun);
    return !folder || folder.id.startsWith("/") ? "" : folder.id;
  }

  /** @param {GraphNode} node */
  holds(node) {
    let above = /** @type {GraphNode | null} */ (node);
    while (above && above.number > this.number) above = above.parent;
    return above === this;
  }
}

/** @param {Data} data */
function join(data) {
  const colors = new Map(data.kinds.map((kind) => [kind.name, kind.color]));
  /** @type {GraphNode[]} */
  const nodes = [];
  /** @param {Part} part */
  const add = (part) => {
    const parent = part.parent === null ? null : nodes[part.parent];
    const node = new GraphNode(nodes.length, part, parent, colors.get(part.kind) ?? "#838c99");
    nodes.push(node);
    return node;
  };
  const parts = data.parts.map(add);
  for (const folder of parts.filter((part) => part.isFolder).reverse()) {
    folder.isAside = folder.children.every((child) => child.isAside);
  }
  for (const symbol of data.symbols) {
    const file = data.parts[symbol.file];
    const own = { id: `${file.id}#${symbol.name}`, label: symbol.name, parent: symbol.file };
    add({ ...file, ...own }).symbol = symbol;
  }

  /** @param {NumberedEdge} edge */
  const edgeOf = ([source, target, kinds, lines]) => ({
    source: nodes[source],
    target: nodes[target],
    kinds,
    lines,
  });
  const [edges, uses] = [data.edges.map(edgeOf), data.uses.map(edgeOf)];
  for (const edge of edges) {
    edge.source.outgoing.push(edge);
    edge.target.incoming.push(edge);
  }
  for (const use of uses) {
    if (use.source.symbol) use.source.outgoing.push(use);
    use.target.incoming.push(use);
  }

  for (const [source, target, barrel] of data.indirect) {
    nodes[target].indirect.push({ user: nodes[source], barrel: nodes[barrel] });
  }

  const ids = new Map(nodes.map((node) => [node.id, node]));
  for (const problem of data.problems) ids.get(problem.path)?.problems.push(problem);
  return { data, nodes, parts, top: parts[0], edges, uses, ids };
}

/** @type {ReturnType<typeof join>} */
export let model;

/** @param {Data} data */
export function load(data) {
  model = join(data);
}

/** @param {string} id */
export const nodeOf = (id) => model.ids.get(id) ?? null;

/**
 * The address that opens a node outside the page, if there is one.
 * @param {GraphNode} node
 * @param {number} [line]
 */
export function addressOf(node, line = node.symbol?.line) {
  const { links } = model.data;
  if (node.work) return node.work.url;
  if (!links || node.isFolder) return null;
  const { id } = node.file;
  const [, root, path] = (links.roots.length > 1 && id.match(/^(\d+):(.*)$/s)) || [id, "0", id];
  const address = links.roots[Number(root)] + path.split("/").map(encodeURIComponent).join("/");
  return line && links.beforeLine ? address + links.beforeLine + line : address;
}
