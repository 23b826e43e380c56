// The drawing that the state asks for, and what in it has the focus.
import { drawnCycle, drawnFile, drawnPath, drawnSurroundings } from "./diagrams.js";
import { drawnMap } from "./map.js";
import { marksFor } from "./marks.js";
import { model, nodeOf } from "./model.js";
import { linksFor } from "./shapes.js";
import { hiddenBy, selectedNode, state } from "./state.js";
import { leavesOf, pathBetween, wayFromEntry } from "./walks.js";

export const DEEPEST = 5;

/** @type {ReturnType<typeof buildScene>} */
export let scene;

/** What passes too quickly to be kept in the address. */
export const glance = {
  /** @type {import("./shapes.js").Shape | null} */
  shape: null,
  /** @type {import("./shapes.js").Link | null} */
  link: null,
  /** @type {Set<import("./shapes.js").Shape | null> | null} Those that fit what is being typed. */
  matches: null,
};

/** @type {Map<string, import("./model.js").Point>} Where nodes were dragged to, by layout and id. */
const dragged = new Map();

/** Builds the scene again, if the state asks for another. */
export function updateScene() {
  const selected = selectedNode()?.file;
  const spared = selected && leavesOf(selected).every(hiddenBy) ? selected : null;
  const { question, drawing, subject, depth, from, to, code, only, hidden } = state;
  const asked = [question, drawing, subject, depth, from, to, code, only, hidden, spared?.id];
  const key = JSON.stringify([asked, state.all, state.opened, state.closed, state.layout]);
  if (scene?.key === key && scene.model === model) return;
  scene = buildScene(key, spared);
  Object.assign(glance, { shape: null, link: null, matches: null });
}

/**
 * @param {string} key
 * @param {import("./model.js").GraphNode | null} spared
 */
function buildScene(key, spared) {
  const marks = marksFor(state.question);
  const diagram = askedDiagram();
  const drawing = diagram ?? drawnMap(marks, spared);
  if (!diagram) {
    for (const shape of drawing.shapes.filter((it) => it.form !== "frame")) {
      Object.assign(shape, dragged.get(`${state.layout} ${shape.node.id}`));
    }
  }
  const edges = marks.edges.map(([source, target]) => ({ source, target }));
  const marked = linksFor(edges, drawing.standIn).map((link) => ({ ...link, isMarked: true }));
  // The most used are named first, where there is no room for every name.
  const byUse = [...drawing.shapes].sort((a, b) => b.node.incoming.length - a.node.incoming.length);
  return { ...drawing, key, model, marks, marked, byUse, isMap: !diagram };
}

/** There is none for the map, nor if its subject has gone from the disk. */
function askedDiagram() {
  const subject = nodeOf(state.subject);
  if (state.drawing === "path") {
    const nodes = askedPath()?.nodes;
    return nodes?.length ? drawnPath(nodes, false) : null;
  }
  if (!subject || subject.isFolder) return null;
  if (state.drawing === "alive") {
    const nodes = wayFromEntry(subject).way.map((step) => step.node);
    return drawnPath(nodes.length ? nodes : [subject], true);
  }
  if (state.drawing === "around") return drawnSurroundings(subject, Math.min(state.depth, DEEPEST));
  if (state.drawing === "file" && subject.children.length) return drawnFile(subject);
  const cycle = model.data.cycles.find((it) => it.files.includes(subject.number));
  return state.drawing === "cycle" && cycle ? drawnCycle(cycle) : null;
}

export function askedPath() {
  const [from, to] = [nodeOf(state.from), nodeOf(state.to)];
  return from && to && pathBetween(from, to);
}

/**
 * @param {import("./shapes.js").Shape} shape
 * @param {number} right
 * @param {number} down
 */
export function drag(shape, right, down) {
  const place = { x: shape.x + right, y: shape.y + down };
  Object.assign(shape, place);
  if (scene.isMap) dragged.set(`${state.layout} ${shape.node.id}`, place);
}

/** @param {string} id */
export function shapeOf(id) {
  const node = nodeOf(id);
  return node && scene.standIn(node);
}

/**
 * The shape under the pointer or else the selected one, with its links and all that they touch.
 * For a selected edge, its link and its ends.
 */
export function currentFocus() {
  const [selected, target] = [shapeOf(state.selected), shapeOf(state.target)];
  if (!glance.shape && selected && target && selected !== target) {
    const links = [{ from: selected, to: target, count: 1, isMarked: true }];
    const lit = scene.shapes.filter(
      ({ node }) => selected.node.holds(node) || target.node.holds(node),
    );
    return { shape: selected, links, lit: new Set(lit) };
  }
  const shape = glance.shape ?? selected;
  if (!shape || shape.form === "frame" || glance.matches) return null;
  const links = scene.exact.filter(({ from, to }) => from === shape || to === shape);
  // All of a local graph is about its centre.
  const isCentre = state.drawing === "around" && shape.node.id === state.subject;
  const lit = isCentre ? scene.shapes : [shape, ...links.flatMap(({ from, to }) => [from, to])];
  return { shape, links, lit: new Set(lit) };
}
