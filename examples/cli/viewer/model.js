// The embedded graph, and what the user has chosen to see of it.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{name: string, title: string, color: string}} Kind
 * @typedef {{shape: "heading" | "caption", at: Point, text: string}
 *   | {shape: "ring", at: Point, radius: number} | {shape: "cycle", at: Point, size: Point}} Guide
 * @typedef {{points: ([number, number] | null)[], guides: Guide[], bounds: [Point, Point]}} Layout
 * @typedef {{id: string, kind: string, label: string, group: string, degree: number, radius: number,
 *   url: string | null, problems: string[], files?: number, details?: string[]}} Facts
 * @typedef {{node: GraphNode, kinds: string}} Link
 * @typedef {Facts & Point & {color: string, text: string, links: Link[], backlinks: Link[]}} GraphNode
 */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @type {{title: string, notes: string[], kinds: Kind[], nodes: Facts[],
 *   groups: {name: string, label: string, hue: number}[], edges: [number, number, string][],
 *   layouts: Record<string, Layout>, start: {layout: string, active: string | null}}}
 */
export const data = JSON.parse(byId("data", HTMLScriptElement).text);

/** @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** @type {GraphNode[]} */
export const nodes = data.nodes.map((facts) => ({
  ...facts,
  x: 0,
  y: 0,
  color: data.kinds.find((kind) => kind.name === facts.kind)?.color ?? "gray",
  text: plain(`${facts.id} ${facts.label}`),
  links: [],
  backlinks: [],
}));
for (const [source, target, kinds] of data.edges) {
  nodes[source].links.push({ node: nodes[target], kinds });
  nodes[target].backlinks.push({ node: nodes[source], kinds });
}
const byDegree = [...nodes].sort((a, b) => b.degree - a.degree);

export const state = {
  layout: data.start.layout,
  preset: "balanced",
  /** @type {Set<string>} */
  hidden: new Set(),
  /** The visible nodes, best-connected first. */
  visible: byDegree,
  /** @type {Set<GraphNode> | null} Those that fit the search, if there is one. */
  matches: null,
  /** @type {GraphNode | null} */
  hovered: null,
  /** @type {GraphNode | null} */
  selected: null,
};

/** @param {GraphNode} node */
export const isVisible = (node) => !state.hidden.has(node.kind);

/** @param {string} search */
export function refilter(search) {
  const words = plain(search).split(/\s+/).filter(Boolean);
  state.visible = byDegree.filter(isVisible);
  const matches = state.visible.filter((node) => words.every((word) => node.text.includes(word)));
  state.matches = words.length ? new Set(matches) : null;
}

export function currentLayout() {
  const kinds = data.kinds.filter((kind) => !state.hidden.has(kind.name));
  if (state.layout === "network") return data.layouts[`network ${state.preset}`];
  const isGrid = state.layout === "grouped" && kinds.length === 1;
  return data.layouts[isGrid ? `grouped ${kinds[0].name}` : state.layout];
}
