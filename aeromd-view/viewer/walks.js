// Follows edges. A page that works offline has no library to ask.
import { model } from "./model.js";
import { hiddenBy } from "./state.js";

/**
 * @typedef {import("./model.js").GraphNode} Walked
 * @typedef {import("./model.js").Edge} Followed
 * @typedef {"outgoing" | "incoming"} Direction
 */

/** @type {(edge: Followed, direction: Direction) => Walked} */
export const farEnd = (edge, direction) => (direction === "outgoing" ? edge.target : edge.source);

/**
 * @param {Walked} node
 * @returns {Walked[]} All that a folder holds but folders, and else the node itself.
 */
export const leavesOf = (node) => (node.isFolder ? node.children.flatMap(leavesOf) : [node]);

/**
 * The edges that leave or enter a node, or a folder as a whole.
 * @param {Walked} node
 * @param {Direction} direction
 */
export const edgesOf = (node, direction) =>
  leavesOf(node)
    .filter((leaf) => leaf === node || !hiddenBy(leaf))
    .flatMap((leaf) => leaf[direction])
    .filter((edge) => !node.holds(farEnd(edge, direction)));

/**
 * All that leads from within one node to within another.
 * @param {Walked} source
 * @param {Walked} target
 */
export function edgesBetween(source, target) {
  /** @type {(whole: Walked, end: Walked) => boolean} */
  const isPart = (whole, end) => whole.holds(end) && !(whole.isFolder && hiddenBy(end));
  /** @param {Followed} edge */
  const joins = (edge) => isPart(source, edge.source) && isPart(target, edge.target);
  const edges = model.edges.filter(joins);
  // A name that is taken through a barrel joins two files that no import does.
  return edges.length ? edges : model.uses.filter(joins);
}

/**
 * The shortest way from within one node to within another, through what is not hidden.
 * @param {Walked} from
 * @param {Walked} to
 * @param {Direction[]} directions
 */
function shortestWay(from, to, directions) {
  /** @type {Map<Walked, Walked | null>} */
  const cameFrom = new Map(leavesOf(from).map((leaf) => [leaf, null]));
  // A map's iterator also visits what is added meanwhile, which makes this breadth first.
  for (const [node] of cameFrom) {
    if (to.holds(node)) {
      const way = [node];
      for (let back = cameFrom.get(node); back; back = cameFrom.get(back)) way.push(back);
      return way.reverse();
    }
    if (hiddenBy(node) && node !== from) continue;
    for (const direction of directions) {
      for (const next of node[direction].map((edge) => farEnd(edge, direction))) {
        if (!cameFrom.has(next)) cameFrom.set(next, node);
      }
    }
  }
  return null;
}

/**
 * A path along the edges if there is one, then against them, then whichever way they run.
 * @param {Walked} from
 * @param {Walked} to
 */
export function pathBetween(from, to) {
  const [start, end] = from.symbol && to.symbol ? [from, to] : [from.file, to.file];
  /** @type {[Direction[], string][]} */
  const attempts = [
    [["outgoing"], "The first leads to the second."],
    [["incoming"], "The first does not lead to the second, but the second leads to it."],
    [["outgoing", "incoming"], "Neither leads to the other. This path goes against some edges."],
  ];
  for (const [directions, verdict] of attempts) {
    const nodes = shortestWay(start, end, directions);
    if (nodes) return { nodes, verdict: nodes.length > 1 ? verdict : "One is within the other." };
  }
  return { nodes: [], verdict: "No path joins them, among the nodes that are not hidden." };
}

/**
 * How alive a node of code is, and a shortest way to it from an entry.
 * @param {Walked} node
 */
export function wayFromEntry(node) {
  const { steps } = model.data.dead;
  const [life] = steps[node.number] ?? [""];
  /** @type {{node: Walked, reason: string}[]} */
  const way = [];
  /** @type {number | null} */
  let at = life === "dead" ? null : node.number;
  while (at !== null && steps[at] && !way.some((step) => step.node.number === at)) {
    /** @type {import("./model.js").LastStep} */
    const [, previous, reason] = steps[at];
    way.unshift({ node: model.nodes[at], reason });
    at = previous;
  }
  return { life, way };
}
