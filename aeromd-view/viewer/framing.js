// Points the camera, and chooses the folders to open, so that an answer can be read.
import {
  advance,
  camera,
  frameBox,
  goTo,
  measureCanvas,
  scaleToFit,
  toScreen,
  viewport,
} from "./camera.js";
import { redraw } from "./draw.js";
import { contains, zoomOf } from "./geometry.js";
import { model } from "./model.js";
import { scene, shapeOf } from "./scene.js";
import { boxAround, boxOf } from "./shapes.js";
import { state } from "./state.js";

/**
 * @typedef {import("./model.js").GraphNode} Framed
 * @typedef {{box: import("./shapes.js").Box, unit: number}} Room A unit is that of its name.
 */

/** The zooms between which names read well. */
export const READABLE = 0.7;
const CLOSEST = 1.35;
export const CRAMPED = 0.45;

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
 * @param {Framed | null} folder
 * @param {boolean} glides
 */
export function frameFolder(folder, glides) {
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
export function bringIntoView(glides) {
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
 * Where a part lies on the map, once the folders around it are open.
 * @param {Framed} node
 * @returns {Room}
 */
function roomOnMap(node) {
  const { frames } = model.data.layouts[state.layout];
  let [x, y, unit] = [0, 0, 1];
  for (const folder of node.ancestors.slice(1)) {
    const [right, down, , , scale] = frames[folder.number];
    [x, y, unit] = [x + right * unit, y + down * unit, unit * scale];
  }
  const [right, down, width, height, scale] = frames[node.number];
  const [left, top] = [x + (right - width / 2) * unit, y + (down - height / 2) * unit];
  const box = { left, top, right: left + width * unit, bottom: top + height * unit };
  return { box, unit: node.isFolder ? unit : unit * scale };
}

/**
 * The parts that stand for some files, when all are in view: each file, or where its name would be
 * too small, a folder around it.
 * @param {Framed[]} files At least one.
 */
function readableParts(files) {
  const common = files[0].ancestors
    .reverse()
    .find((folder) => files.every((it) => folder.holds(it)));
  let parts = files;
  for (;;) {
    const rooms = parts.map(roomOnMap);
    const scale = scaleToFit(boxAround(rooms.map((room) => room.box)));
    const small = parts.filter(
      (it, at) =>
        it.parent !== common && rooms[at].unit * scale < (it.isFolder ? READABLE : CRAMPED),
    );
    if (!small.length) return parts;
    // The deepest go first, since that may leave room for the rest.
    const depth = small.reduce((most, it) => Math.max(most, it.ancestors.length), 0);
    const folders = new Set(
      small.filter((it) => it.ancestors.length === depth).flatMap((it) => it.parent ?? []),
    );
    const all = new Set([...parts, ...folders]);
    parts = [...all].filter((part) => !part.ancestors.some((folder) => all.has(folder)));
  }
}

/**
 * The parts that show a question's answer. A change is shown where it is, and with what it reaches
 * if that leaves it readable.
 * @param {import("./marks.js").Marks} marks
 */
function answeringParts(marks) {
  const files = marks.isAnswer ? [...marks.nodes.keys()].filter((node) => node.isFile) : [];
  if (!files.length) return [];
  measureCanvas();
  const all = readableParts(files);
  const main = files.filter((file) => !marks.hasReach || marks.nodes.get(file)?.tone !== "accent");
  const shown = new Set(all);
  return main.length === files.length || main.every((it) => shown.has(it))
    ? all
    : readableParts(main);
}

/**
 * The change of state that opens and closes folders so that some marks can be read.
 * @param {import("./marks.js").Marks} marks
 */
export function foldersFor(marks) {
  const parts = answeringParts(marks);
  const opened = new Set(parts.flatMap((it) => it.ancestors.slice(1)).map((it) => it.id));
  const starting = new Set(model.data.layouts[state.layout].open);
  const closed = parts.filter((it) => starting.has(it.number)).map((it) => it.id);
  return { all: false, opened: [...opened], closed };
}

/**
 * Shows what the question marks, or else everything.
 * @param {boolean} glides
 */
export function frameAnswer(glides) {
  const rooms = scene.isMap ? answeringParts(scene.marks).map(roomOnMap) : [];
  if (!rooms.length) return fit(glides);
  advance(Infinity);
  const largest = rooms.reduce((most, room) => Math.max(most, room.unit), 0);
  const { left, top, right, bottom } = boxAround(rooms.map((room) => room.box));
  // Rings, badges and the names of frames stand outside the boxes.
  const margin = 16 * largest;
  const box = {
    left: left - margin,
    top: top - margin,
    right: right + margin,
    bottom: bottom + margin,
  };
  frameBox(box, CLOSEST / largest, glides);
  redraw();
}
