// The pointer and the keyboard, on the canvas.
import { camera, canvas, fit, pan, toScreen, zoom } from "./camera.js";
import { radiusOf, redraw } from "./draw.js";
import { select } from "./inspector.js";
import { state } from "./model.js";

/** @param {MouseEvent} event */
function nodeUnder(event) {
  let [nearest, gap] = [/** @type {typeof state.hovered} */ (null), 5];
  for (const node of state.visible) {
    const { x, y } = toScreen(node);
    const distance = Math.hypot(x - event.offsetX, y - event.offsetY) - radiusOf(node);
    if (distance < gap) [nearest, gap] = [node, distance];
  }
  return nearest;
}

export function listenToPointer() {
  /** @type {{node: typeof state.hovered, x: number, y: number, travel: number} | null} */
  let press = null;
  canvas.onpointerdown = (event) => {
    pan(0, 0);
    press = { node: nodeUnder(event), x: event.offsetX, y: event.offsetY, travel: 0 };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!press) return hover(nodeUnder(event));
    const [right, down] = [event.offsetX - press.x, event.offsetY - press.y];
    press = {
      ...press,
      x: event.offsetX,
      y: event.offsetY,
      travel: press.travel + Math.hypot(right, down),
    };
    if (press.node) {
      press.node.x += right / camera.scale;
      press.node.y += down / camera.scale;
    } else {
      pan(right, down);
    }
    redraw();
  };
  canvas.onpointerup = () => {
    if (press && press.travel < 4) select(press.node);
    press = null;
  };
  canvas.onpointercancel = () => (press = null);
  canvas.onpointerleave = () => hover(null);
  canvas.ondblclick = (event) => {
    if (!nodeUnder(event)) fit(false);
    redraw();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    zoom(Math.exp(-pixels / 500), { x: event.offsetX, y: event.offsetY });
    redraw();
  };
}

/** @param {import("./model.js").GraphNode | null} node */
function hover(node) {
  if (node === state.hovered) return;
  state.hovered = node;
  canvas.title = node?.id ?? "";
  canvas.style.cursor = node ? "pointer" : "";
  redraw();
}

export function listenToKeys() {
  /** @param {number} by */
  const step = (by) => {
    const order = [...(state.matches ?? state.visible)];
    const place = state.selected ? order.indexOf(state.selected) + by : Math.min(by, 0);
    select(order.at(place % order.length) ?? null);
  };
  /** @type {Record<string, () => void>} */
  const actions = {
    ArrowLeft: () => pan(60, 0),
    ArrowRight: () => pan(-60, 0),
    ArrowUp: () => pan(0, 60),
    ArrowDown: () => pan(0, -60),
    "+": () => zoom(1.3),
    "=": () => zoom(1.3),
    "-": () => zoom(1 / 1.3),
    0: () => fit(false),
    n: () => step(1),
    p: () => step(-1),
  };
  canvas.onkeydown = (event) => {
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
    redraw();
  };
}
