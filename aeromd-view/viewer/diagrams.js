// Drawings of a few nodes, set out afresh: a node's surroundings, a file, a path and a cycle.
import { viewport } from "./camera.js";
import { counted, figure } from "./dom.js";
import { loopOf } from "./marks.js";
import { model } from "./model.js";
import { boxAround, boxOf, linksFor } from "./shapes.js";
import { hiddenBy } from "./state.js";
import { edgesOf, farEnd } from "./walks.js";

/**
 * @typedef {import("./model.js").GraphNode} Member
 * @typedef {import("./shapes.js").Shape} Pill
 * @typedef {{heading: string, nodes: Member[], total: number, isPlain?: boolean}} Band
 *   Some of `total` nodes, side by side in columns. Plain ones do not say where they are.
 */

const ROWS = 18;
const [BAND_GAP, COLUMN_GAP, ROW_GAP] = [90, 14, 8];

/**
 * @param {Member} node
 * @param {boolean} isPlain
 * @returns {Pill}
 */
function pillOf(node, isPlain = false) {
  const note = isPlain ? "" : node.place;
  const text = Math.max(7.2 * node.label.length, Math.min(5.8 * note.length, 170));
  const [width, height] = [Math.min(text + 38, 290), isPlain ? 24 : 38];
  return { node, form: "pill", x: 0, y: 0, width, height, unit: 1, note };
}

/**
 * Sets bands from left to right.
 * @param {Band[]} bands
 */
function setOut(bands) {
  /** @type {import("./shapes.js").Decoration[]} */
  const decorations = [];
  let left = 0;
  const placed = bands.map(({ heading, nodes, total, isPlain }) => {
    const pills = nodes.map((node) => pillOf(node, isPlain));
    if (!pills.length) return pills;
    const most = Math.max(isPlain ? 30 : ROWS, 3 * Math.sqrt(pills.length));
    const rows = Math.ceil(pills.length / Math.ceil(pills.length / most));
    const step = pills[0].height + ROW_GAP;
    const top = (-rows * step) / 2;
    const share = nodes.length < total ? `${nodes.length} of ${figure(total)}` : total;
    if (heading) decorations.push({ x: left, y: top - 14, unit: 1, text: `${heading} (${share})` });
    const start = left;
    for (let first = 0; first < pills.length; first += rows) {
      // Each column faces the gaps of the last, so that a link can pass between two pills.
      const shift = (first / rows) % 2 ? 1 : 0.5;
      const column = pills.slice(first, first + rows);
      const width = Math.max(...column.map((pill) => pill.width));
      column.forEach((pill, row) => {
        Object.assign(pill, { width, x: left + width / 2, y: top + (row + shift) * step });
      });
      left += width + COLUMN_GAP;
    }
    for (const pill of pills) {
      const right = left - COLUMN_GAP - pill.x - pill.width / 2;
      pill.lanes = { left: pill.x - pill.width / 2 - start, right };
    }
    left += BAND_GAP;
    return pills;
  });
  return { placed, decorations };
}

/**
 * The most used of some nodes, in the order of their paths.
 * @param {string} heading
 * @param {Iterable<Member>} members
 * @param {number} most
 * @returns {Band}
 */
function bandOf(heading, members, most = 2 * ROWS) {
  const all = [...new Set(members)].filter((node) => !hiddenBy(node));
  all.sort(
    (a, b) => Number(a.isAside) - Number(b.isAside) || b.incoming.length - a.incoming.length,
  );
  const nodes = all.slice(0, most).sort((a, b) => a.number - b.number);
  return { heading, nodes, total: all.length };
}

/** @param {Band[]} bands */
function shortfall(bands) {
  const missing = bands.reduce((sum, band) => sum + band.total - band.nodes.length, 0);
  return missing ? ` · ${figure(missing)} more are not drawn; the inspector lists every edge` : "";
}

/** @param {Pill[]} shapes */
function standInFor(shapes) {
  const own = new Map(shapes.map((shape) => [shape.node, shape]));
  return (/** @type {Member} */ node) => own.get(node) ?? null;
}

/** @param {Member[]} nodes */
const edgesAt = (nodes) => [...new Set(nodes.flatMap((it) => [...it.outgoing, ...it.incoming]))];

/**
 * What leads to a node on its left, and what it leads to on its right. Between symbols the walk
 * keeps its direction, so that it gives the callers of callers. Between files it goes either way.
 * @param {Member} centre
 * @param {number} depth
 * @returns {import("./shapes.js").Drawing}
 */
export function drawnSurroundings(centre, depth) {
  /** @type {Band} */
  const middle = { heading: "", nodes: [centre], total: 1 };
  const [seen, sides] = [new Set([centre]), { outgoing: [middle], incoming: [middle] }];
  const used = new Set(centre.outgoing.map((edge) => edge.target));
  const isMutual = centre.incoming.some((edge) => used.has(edge.source));
  const headings = { incoming: "Used by", outgoing: isMutual ? "Uses, or both ways" : "Uses" };
  for (let steps = 1; steps <= depth; steps++) {
    for (const side of /** @type {const} */ (["outgoing", "incoming"])) {
      /** @type {import("./walks.js").Direction[]} */
      const directions = centre.symbol || steps === 1 ? [side] : ["outgoing", "incoming"];
      const reached = sides[side][steps - 1].nodes
        .flatMap((node) => directions.flatMap((way) => node[way].map((it) => farEnd(it, way))))
        .filter((node) => !seen.has(node));
      reached.forEach((node) => seen.add(node));
      const heading = steps > 1 ? `${steps} steps away` : headings[side];
      sides[side].push(bandOf(heading, reached, depth > 1 ? ROWS : 2 * ROWS));
    }
  }
  const bands = [...sides.incoming.reverse(), ...sides.outgoing.slice(1)];
  const { placed, decorations } = setOut(bands);
  const [shapes, standIn] = [placed.flat(), standInFor(placed.flat())];
  const edges = edgesAt(shapes.map((shape) => shape.node));
  const exact = linksFor(centre.symbol ? edges.filter((it) => it.target.symbol) : edges, standIn);
  const bandAt = new Map(placed.flatMap((pills, at) => pills.map((pill) => [pill, at])));
  const links = exact.filter(
    ({ from, to }) => Math.abs(Number(bandAt.get(from)) - Number(bandAt.get(to))) === 1,
  );
  const caption = `${counted(shapes.length - 1, "node")} around ${centre.label}${shortfall(bands)}`;
  return { shapes, decorations, standIn, exact, links, flows: true, caption };
}

/**
 * A file's symbols, between the files that use them and the files that they use.
 * @param {Member} file
 * @returns {import("./shapes.js").Drawing}
 */
export function drawnFile(file) {
  const FEW_LINKS = 70;
  const symbols = file.children;
  /** @param {import("./walks.js").Direction} way */
  const filesAt = (way) =>
    symbols.flatMap((symbol) => edgesOf(symbol, way).map((edge) => farEnd(edge, way).file));
  const used = new Set(filesAt("outgoing").filter((other) => other !== file));
  const users = filesAt("incoming").filter((other) => other !== file && !used.has(other));
  const bands = [
    bandOf("Used in", users),
    { heading: "", nodes: symbols, total: symbols.length, isPlain: true },
    bandOf("Uses", used),
  ];
  const { placed, decorations } = setOut(bands);
  const { left, top, right, bottom } = boxAround(placed[1].map(boxOf));
  /** @type {Pill} */
  const frame = {
    ...pillOf(file),
    form: "frame",
    x: (left + right) / 2,
    y: (top + bottom) / 2,
    width: right - left + 36,
    height: bottom - top + 44,
    note: counted(symbols.length, "symbol"),
  };
  const shapes = [frame, ...placed.flat()];
  const own = standInFor(shapes);
  /** @type {import("./shapes.js").StandIn} */
  const standIn = (node) => own(node) ?? own(node.file);
  const uses = edgesAt(symbols).filter((use) => use.source !== file);
  const exact = linksFor(uses, standIn);
  const links = exact.length <= FEW_LINKS ? exact : linksFor(uses, (node) => own(node.file));
  const caption = `${frame.note} in ${file.label}${shortfall(bands)}`;
  return { shapes, decorations, standIn, exact, links, flows: true, caption };
}

/**
 * A staircase, so that a long path still fits a screen.
 * @param {Member[]} nodes
 * @param {boolean} isOneWay Whether each node leads to the next, whatever its edges are.
 * @returns {import("./shapes.js").Drawing}
 */
export function drawnPath(nodes, isOneWay) {
  const across = Math.min(110, Math.max(viewport.width - 340, 0) / nodes.length);
  const down = Math.min(90, Math.max(viewport.height / nodes.length, 62));
  const shapes = nodes.map((node, step) => ({ ...pillOf(node), x: across * step, y: down * step }));
  const standIn = standInFor(shapes);
  const steps = nodes.slice(1).map((target, at) => ({ source: nodes[at], target }));
  const exact = linksFor(isOneWay ? steps : edgesAt(nodes), standIn);
  const links = exact.filter(
    ({ from, to }) => Math.abs(nodes.indexOf(from.node) - nodes.indexOf(to.node)) === 1,
  );
  const caption = `A path of ${counted(nodes.length - 1, "step")}`;
  return { shapes, decorations: [], standIn, exact, links, flows: false, caption };
}

/**
 * All the files of a cycle in a ring, with a shortest loop first.
 * @param {import("./model.js").Cycle} cycle
 * @returns {import("./shapes.js").Drawing}
 */
export function drawnCycle(cycle) {
  const all = [...new Set([...cycle.example, ...cycle.files])].map((file) => model.nodes[file]);
  const shown = all.filter((node, at) => at < cycle.example.length || !hiddenBy(node));
  const nodes = shown.slice(0, Math.max(cycle.example.length, viewport.width < 720 ? 8 : 20));
  // Pills are wide, so they are spaced evenly in height, down one side and up the other.
  const rows = Math.ceil(nodes.length / 2);
  const shapes = nodes.map((node, at) => {
    const [side, row] = at < rows ? [1, at] : [-1, 2 * rows - 1 - at];
    const bulge = Math.sin((Math.PI * (row + 0.5)) / rows);
    const pill = pillOf(node);
    const reach = viewport.width < 720 ? 20 + pill.width / 2 : 160 + 14 * rows * bulge;
    return { ...pill, x: side * reach, y: row * (rows > 4 ? 62 : 120) };
  });
  const standIn = standInFor(shapes);
  const exact = linksFor(edgesAt(nodes), standIn);
  const loop = loopOf(cycle);
  const links = exact.filter(
    ({ from, to }) => !loop.some(([source, target]) => from.node === source && to.node === target),
  );
  const band = { heading: "", nodes, total: shown.length };
  const caption = `A cycle among ${counted(all.length, "file")}${shortfall([band])}`;
  return { shapes, decorations: [], standIn, exact, links, flows: false, caption };
}
