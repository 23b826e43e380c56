// What the user can do. Each changes the state, and then points the camera at the result.
import {
  advance,
  camera,
  frameBox,
  glide,
  goTo,
  scaleToFit,
  toScreen,
  viewport,
} from "./camera.js";
import { redraw } from "./draw.js";
import { contains, zoomOf } from "./geometry.js";
import { marksFor } from "./marks.js";
import { model, nodeOf } from "./model.js";
import { scene, shapeOf } from "./scene.js";
import { boxAround, boxOf } from "./shapes.js";
import { change, closing, isOpen, opening, selectedNode, state } from "./state.js";

/**
 * @typedef {import("./model.js").GraphNode} Chosen
 * @typedef {Partial<import("./state.js").State>} Patch
 */

const ON_THE_MAP = { drawing: "map", subject: "" };
/** The zooms between which names read well. */
const [READABLE, CLOSEST] = [0.7, 1.35];
const CRAMPED = 0.45;

/** @param {boolean} glides */
export function fit(glides = true) {
  advance(Infinity);
  /** @param {import("./shapes.js").Decoration} decoration */
  const roomOf = ({ x, y, unit, radius = 0, text = "" }) => {
    const [reach, width] = [Math.max(radius, 8) * unit, 8 * text.length * unit];
    return { left: x - reach, top: y - reach, right: x + reach + width, bottom: y + reach };
  };
  const boxes = [...scene.shapes.map(boxOf), ...scene.decorations.map(roomOf)];
  if (scene.shapes.length) frameBox(boxAround(boxes), CLOSEST, glides);
  redraw();
}

/**
 * Shows an open folder, with a little of what is around it.
 * @param {Chosen | null} folder
 * @param {boolean} glides
 */
function frameFolder(folder, glides) {
  const shape = folder && scene.standIn(folder);
  if (!folder || !shape) return fit(glides);
  const inner = folder.children.map((child) => scene.standIn(child)).find(Boolean) ?? shape;
  const roomy = { ...shape, width: shape.width * 1.1, height: shape.height * 1.1 };
  frameBox(boxOf(roomy), CLOSEST / inner.unit, glides);
  redraw();
}

/**
 * Makes the selected node readable, if it is not.
 * @param {boolean} glides
 */
function bringIntoView(glides) {
  const shape = shapeOf(state.selected);
  if (!shape) return;
  if (shape.form === "frame" && scene.isMap) return frameFolder(shape.node, glides);
  const canvasBox = { left: 0, top: 0, right: viewport.width, bottom: viewport.height };
  const isInside = contains(canvasBox, toScreen(shape), -20);
  if (glides && isInside && (!scene.isMap || zoomOf(shape) >= READABLE)) return;
  if (!scene.isMap) {
    goTo({ x: shape.x, y: shape.y, scale: Math.max(camera.scale, READABLE) }, glides);
    return redraw();
  }

  const siblings = (shape.node.parent?.children ?? []).flatMap((it) => scene.standIn(it) ?? []);
  if (scaleToFit(boxAround(siblings.map(boxOf))) * shape.unit >= READABLE) {
    return frameFolder(shape.node.parent, glides);
  }
  goTo(
    { x: shape.x, y: shape.y, scale: Math.max(1 / shape.unit, glides ? camera.scale : 0) },
    glides,
  );
  redraw();
}

/**
 * Selects what is already in view.
 * @param {Chosen | null} node
 * @param {Chosen} [target] With this, the edges from the node to it.
 */
export const select = (node, target) =>
  change({ selected: node?.id ?? "", target: target?.id ?? "" });

/**
 * Selects a node, and opens whatever it takes to show it.
 * @param {Chosen} node
 * @param {Patch} [more]
 */
export function reveal(node, more) {
  const chosen = { selected: node.id, target: "", ...more };
  const { isMap } = scene;
  if (!isMap && scene.standIn(node)?.node === node) {
    change(chosen);
    return bringIntoView(true);
  }
  if (state.drawing === "around" && !node.isFolder) return showDiagram("around", node, chosen);
  if (node.symbol) return showDiagram("file", node.file, chosen);
  change({ ...ON_THE_MAP, ...opening(node.ancestors), ...chosen });
  bringIntoView(isMap);
}

/**
 * Shows both ends of an edge on the map.
 * @param {Chosen} source
 * @param {Chosen} target
 */
export function revealEdge(source, target) {
  const { isMap } = scene;
  const folders = opening([...source.ancestors, ...target.ancestors]);
  change({ ...ON_THE_MAP, ...folders, selected: source.id, target: target.id });
  const ends = [source, target].flatMap((end) => scene.standIn(end) ?? []);
  if (ends.length) frameBox(boxAround(ends.map(boxOf)), READABLE / ends[0].unit, isMap);
  redraw();
}

/**
 * @param {string} drawing
 * @param {Chosen} subject
 * @param {Patch} [more]
 */
export function showDiagram(drawing, subject, more) {
  change({ drawing, subject: subject.id, selected: subject.id, target: "", ...more });
  fit(false);
  // In a small window, a part that can be read is of more use than the whole.
  const shape = shapeOf(state.selected);
  if (shape && camera.scale < CRAMPED) goTo({ x: shape.x, y: shape.y, scale: READABLE }, false);
}

/**
 * Goes one level in: to a folder's parts, a file's symbols, or else the node's surroundings.
 * @param {Chosen} node
 */
export function open(node) {
  if (!node.isFolder) return showDiagram(node.children.length ? "file" : "around", node);
  const { isMap } = scene;
  const folders = opening([...node.ancestors, node]);
  change({ ...ON_THE_MAP, ...folders, selected: node.parent ? node.id : "", target: "" });
  frameFolder(node, isMap);
}

/** @param {Chosen} folder */
export function close(folder) {
  change({ ...closing(folder), selected: folder.id, target: "" });
  frameFolder(folder.parent, true);
}

/** Goes one level out. */
export function goUp() {
  const [subject, selected] = [nodeOf(state.subject), selectedNode()];
  if (scene.isMap) {
    const folder = selected && (isOpen(selected) ? selected : selected.parent);
    return folder?.parent ? close(folder) : fit();
  }
  if (subject?.symbol) return showDiagram("file", subject.file, { selected: subject.id });
  const file = subject ?? selected?.file;
  const folders = opening(file?.ancestors ?? []);
  change({ ...ON_THE_MAP, ...folders, selected: file?.id ?? "", target: "" });
  if (file) bringIntoView(false);
  else fit(false);
}

/**
 * Changes what is drawn, and shows all of it.
 * @param {Patch} patch
 */
export function refit(patch) {
  const { isMap } = scene;
  change(patch);
  fit(isMap && scene.isMap);
}

/** @param {boolean} all Whether to open every folder, or only the main ones. */
export const resetFolders = (all) =>
  refit({ ...ON_THE_MAP, all, opened: [], closed: [], selected: "", target: "" });

/** @param {string} layout */
export function rearrange(layout) {
  advance(Infinity);
  const [before, selected] = [scene.shapes, selectedNode()];
  change({ layout, ...opening(selected?.ancestors ?? []) });
  frameFolder(selected && (isOpen(selected) ? selected : selected.parent), true);
  glide(before, scene.shapes);
}

/** @param {string} question */
export function ask(question) {
  const FEW = 12;
  const marks = [...marksFor(question).nodes].filter(([node]) => node.isFile);
  // A change is shown where it is. What it reaches may stay in closed folders.
  const marked = marks
    .filter(([, { tone }]) => question !== "change" || tone !== "accent")
    .map(([node]) => node);
  const isFew = question !== "overview" && question !== "path" && marked.length <= FEW;
  const folders = opening(isFew ? marked.flatMap((node) => node.ancestors) : []);
  const drawing = question === "path" ? "path" : "map";
  refit({ question, drawing, subject: "", selected: "", target: "", ...folders });
}

/** @param {{from: string} | {to: string} | {from: string, to: string}} ends */
export const askPath = (ends) =>
  refit({ question: "path", drawing: "path", subject: "", selected: "", target: "", ...ends });

/**
 * Selects the next shape, or the one before.
 * @param {1 | -1} by
 */
export function step(by) {
  const [current, { isAnswer, nodes }] = [shapeOf(state.selected), scene.marks];
  const order = scene.shapes.filter(
    (shape) =>
      shape === current || (shape.form !== "frame" && (!isAnswer || nodes.has(shape.node))),
  );
  const next = order.at((current ? order.indexOf(current) + by : Math.min(by, 0)) % order.length);
  if (next) reveal(next.node);
}

/** Points the camera when the page opens with no place in its address. */
export function begin() {
  const [isFresh, active] = [!location.hash, nodeOf(model.data.start.active ?? "")];
  fit(false);
  const frames = scene.shapes.filter((shape) => shape.form === "frame");
  const [widest] = frames.sort((a, b) => b.width - a.width);
  if (isFresh && widest && camera.scale < CRAMPED) frameFolder(widest.node, false);
  if (isFresh && model.data.change) ask("change");
  if (isFresh && active) reveal(active);
  else if (scene.isMap) bringIntoView(false);
  advance(Infinity);
}
