// What a drawing is made of. Places are in the units of the top folder's layout.

/**
 * @typedef {object} Shape
 * @property {import("./model.js").GraphNode} node
 * @property {"frame" | "card" | "dot" | "pill"} form An open folder, a closed one, a file on the map, or a node in a diagram.
 * @property {number} x Of its centre.
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {number} unit How long a unit of its folder's layout is.
 * @property {string} note A second line of text.
 * @property {[color: string, share: number][]} [blend] The kinds in a folder, most first.
 * @property {{left: number, right: number}} [lanes] How far its links run straight, past the other columns of its band.
 */

/**
 * @typedef {{from: Shape, to: Shape, count: number, isMarked?: boolean, bend?: number}} Link The edges between two shapes.
 * @typedef {{x: number, y: number, unit: number, text?: string, radius?: number}} Decoration A heading or a ring.
 * @typedef {(node: import("./model.js").GraphNode) => Shape | null} StandIn The shape that a node is in.
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 */

/**
 * @typedef {object} Drawing
 * @property {Shape[]} shapes Each after the frames around it.
 * @property {Decoration[]} decorations
 * @property {StandIn} standIn
 * @property {Link[]} exact The links between the shapes that edges really end in.
 * @property {Link[]} links Those that are drawn while nothing has the focus.
 * @property {boolean} flows Whether links leave shapes at their sides.
 * @property {string} caption What the status line says of it.
 */

/**
 * Merges all that has the same ends, and puts the heaviest first.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => {from: Shape | null, to: Shape | null, count: number}} linkOf
 */
export function merged(items, linkOf) {
  /** @type {Map<Shape, Map<Shape, Link>>} */
  const bySource = new Map();
  /** @type {Link[]} */
  const links = [];
  for (const item of items) {
    const { from, to, count } = linkOf(item);
    if (!from || !to || from === to) continue;
    const byTarget = bySource.get(from) ?? new Map();
    bySource.set(from, byTarget);
    if (!byTarget.has(to)) byTarget.set(to, links[links.push({ from, to, count: 0 }) - 1]);
    byTarget.get(to).count += count;
  }
  // Equals are shuffled, so that the first few hundred of a crowd are a fair sample of it.
  /** @param {Link} link */
  const lot = ({ from, to }) => Math.imul(from.node.number * 31 + to.node.number, 0x9e3779b1);
  return links.sort((a, b) => b.count - a.count || lot(a) - lot(b));
}

/**
 * @param {{source: import("./model.js").GraphNode, target: import("./model.js").GraphNode}[]} edges
 * @param {StandIn} standIn
 */
export const linksFor = (edges, standIn) =>
  merged(edges, (edge) => ({ from: standIn(edge.source), to: standIn(edge.target), count: 1 }));

/**
 * The room that a shape takes. A dot's name is on its right.
 * @param {Shape} shape
 * @returns {Box}
 */
export function boxOf({ form, x, y, width, height }) {
  const left = x - (form === "dot" ? height : width) / 2;
  return { left, top: y - height / 2, right: left + width, bottom: y + height / 2 };
}

/** @param {Box[]} boxes At least one. */
export const boxAround = (boxes) =>
  boxes.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  }));
