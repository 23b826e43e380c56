// The whole repository, with each folder open or closed in the place that the library gave it.
import { counted, figure } from "./dom.js";
import { model } from "./model.js";
import { linksFor, merged } from "./shapes.js";
import { hiddenBy, isOpen, state } from "./state.js";

/** @typedef {import("./shapes.js").Shape} Placed */

const FEW_PARTS = 12;
/** A link is light below this share of the heaviest. */
const LIGHT_SHARE = 0.06;

/**
 * @param {import("./marks.js").Marks} marks
 * @param {import("./model.js").GraphNode | null} spared Drawn whatever the filters say.
 * @returns {import("./shapes.js").Drawing}
 */
export function drawnMap(marks, spared) {
  const contents = countContents(marks, spared);
  const { frames, guides } = model.data.layouts[state.layout];
  /** @type {Placed[]} */
  const shapes = [];
  /** @type {import("./shapes.js").Decoration[]} */
  const decorations = [];
  /** @type {Map<import("./model.js").GraphNode, Placed>} */
  const standIns = new Map();

  /** @type {(node: import("./model.js").GraphNode, shape: Placed) => void} */
  const foldInto = (node, shape) => {
    if (contents[node.number].size) standIns.set(node, shape);
    if (node.isFolder) node.children.forEach((child) => foldInto(child, shape));
  };
  /** @type {(folder: import("./model.js").GraphNode, origin: import("./model.js").Point, unit: number) => void} */
  const place = (folder, origin, unit) => {
    for (const { at, ...guide } of guides[folder.number] ?? []) {
      decorations.push({ ...guide, x: origin.x + at.x * unit, y: origin.y + at.y * unit, unit });
    }
    for (const node of folder.children.filter((it) => contents[it.number].size)) {
      const [right, down, width, height, scale] = frames[node.number];
      /** @type {Placed} */
      const shape = {
        node,
        form: isOpen(node) ? "frame" : node.isFolder ? "card" : "dot",
        x: origin.x + (node.isFolder ? right : right - (width - height) / 2) * unit,
        y: origin.y + down * unit,
        width: width * unit,
        height: height * unit,
        unit: node.isFolder ? unit : unit * scale,
        note: "",
        ...(node.isFolder && summary(node, contents[node.number])),
      };
      shapes.push(shape);
      if (shape.form === "frame") {
        standIns.set(node, shape);
        place(node, shape, unit * scale);
      } else {
        foldInto(node, shape);
      }
    }
  };
  place(model.top, { x: 0, y: 0 }, 1);

  /** @type {import("./shapes.js").StandIn} */
  const standIn = (node) => standIns.get(node.file) ?? null;
  const exact = linksFor(model.edges, standIn);
  // Edges between the runs of an index say only how the names happen to be spelled.
  const telling = exact.filter(
    ({ from, to }) => !from.node.isRun || from.node.parent !== to.node.parent,
  );
  const links = merged(telling, ({ from, to, count }) => {
    const isLight = count < exact[0].count * LIGHT_SHARE;
    const [source, target] = [seenFrom(to, from, isLight), seenFrom(from, to, isLight)];
    return { from: standIn(source), to: standIn(target), count };
  });
  const all = model.parts.filter((node) => !node.isFolder).length;
  const shown = total(contents[0]);
  const edges = model.edges.filter((it) => standIns.has(it.source) && standIns.has(it.target));
  const some = shown < all ? `${figure(shown)} of ` : "";
  const noun = model.parts.some((node) => node.work) ? "node" : "file";
  const caption = `${some}${counted(all, noun)} · ${counted(edges.length, "edge")}`;
  return { shapes, decorations, standIn, exact, links, flows: false, caption };
}

/**
 * For each part, how many nodes of each colour it shows.
 * @param {import("./marks.js").Marks} marks
 * @param {import("./model.js").GraphNode | null} spared
 */
function countContents(marks, spared) {
  /** @type {Map<string, number>[]} */
  const contents = model.parts.map(() => new Map());
  for (const node of model.parts.filter((it) => !it.isFolder)) {
    const isFiltered = hiddenBy(node) || (state.only && marks.isAnswer && !marks.nodes.has(node));
    if (isFiltered && !spared?.holds(node)) continue;
    for (let at = /** @type {typeof node.parent} */ (node); at; at = at.parent) {
      contents[at.number].set(node.color, (contents[at.number].get(node.color) ?? 0) + 1);
    }
  }
  return contents;
}

/** @param {Map<string, number>} colors */
const total = (colors) => [...colors.values()].reduce((sum, count) => sum + count, 0);

/**
 * @param {import("./model.js").GraphNode} folder
 * @param {Map<string, number>} colors
 */
function summary(folder, colors) {
  const count = total(colors);
  /** @type {[string, number][]} */
  const blend = [...colors].map(([color, own]) => [color, own / count]);
  const note = counted(count, folder.id.startsWith("/work/") ? "item" : "file");
  return { note, blend: blend.sort((a, b) => b[1] - a[1]) };
}

/**
 * What a link from a viewer is drawn to. It enters a frame only if it is heavy and the parts are few.
 * @param {Placed} viewer
 * @param {Placed} shape
 * @param {boolean} isLight
 */
function seenFrom(viewer, { node }, isLight) {
  let seen = node;
  for (let folder = node.parent; folder && !folder.holds(viewer.node); folder = folder.parent) {
    if (isLight || folder.children.length > FEW_PARTS) seen = folder;
  }
  return seen;
}
