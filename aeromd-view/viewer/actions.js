// What the user can do. Each changes the state, and then points the camera at the result.
import { advance, camera, frameBox, glide, goTo } from "./camera.js";
import { redraw } from "./draw.js";
import {
  bringIntoView,
  CRAMPED,
  fit,
  foldersFor,
  frameAnswer,
  frameFolder,
  READABLE,
} from "./framing.js";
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
  const shape = shapeOf(state.selected || state.subject);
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

/**
 * Changes the question or what it covers, and shows its answer afresh.
 * @param {Patch} patch
 */
export function reframe(patch) {
  const { isMap } = scene;
  // Which folders to open follows from the new state.
  change(patch, () => (state.drawing === "around" ? {} : foldersFor(marksFor(state.question))));
  frameAnswer(isMap && scene.isMap);
}

/** @param {string} question */
export function ask(question) {
  const drawing = question === "path" ? "path" : "map";
  reframe({ question, drawing, subject: "", selected: "", target: "" });
}

/** @param {Chosen} node */
export const askWhyAlive = (node) => showDiagram("alive", node, { question: "dead", selected: "" });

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
