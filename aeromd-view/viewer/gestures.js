// The mouse and the fingers, on the canvas.
import { close, open, reveal, select } from "./actions.js";
import { advance, camera, canvas, pan, zoom } from "./camera.js";
import { painting, redraw } from "./draw.js";
import { fit } from "./framing.js";
import { contains, distanceTo, isInView, outlineOf } from "./geometry.js";
import { drag, glance, scene } from "./scene.js";

/** @typedef {import("./model.js").Point} Touched */

/** A press that travels less than this is a click. */
const SLIP = 5;
const DOUBLE_CLICK_MILLISECONDS = 450;

/** @param {MouseEvent} event */
const pointOf = (event) => ({ x: event.offsetX, y: event.offsetY });

/**
 * A shape by its body or its name, or else a link. A frame is found only by its name.
 * @param {Touched} point
 */
function thingAt(point) {
  const { shapes = [], names = [], curves = [] } = painting ?? {};
  /** @param {import("./shapes.js").Shape} shape */
  const gapTo = (shape) => {
    const { left, top, right, bottom } = outlineOf(shape);
    return Math.hypot(point.x - (left + right) / 2, point.y - (top + bottom) / 2);
  };
  const bodies = shapes.filter(
    (it) => it.form !== "frame" && contains(outlineOf(it), point, it.form === "dot" ? 4 : 0),
  );
  const shape =
    names.find(({ box }) => contains(box, point, 1))?.shape ??
    bodies.sort((a, b) => gapTo(a) - gapTo(b))[0];
  if (shape) return { shape, link: null };

  let [link, nearest] = [/** @type {typeof glance.link} */ (null), 5];
  for (const painted of curves) {
    const gap = distanceTo(painted.curve, point);
    if (gap <= nearest) [link, nearest] = [painted.link, gap];
  }
  return { shape: null, link };
}

/** @param {ReturnType<typeof thingAt>} thing */
function hover({ shape, link }) {
  // To light a signpost's node would take the signpost away.
  const lit = shape && isInView(outlineOf(shape)) ? shape : null;
  canvas.style.cursor = shape || link ? "pointer" : "";
  canvas.title = link
    ? `${link.from.node.label} → ${link.to.node.label}`
    : shape
      ? `${shape.node.place}${shape.node.symbol ? "#" : ""}${shape.node.label}`
      : "";
  if (lit === glance.shape && link?.from === glance.link?.from && link?.to === glance.link?.to)
    return;
  Object.assign(glance, { shape: lit, link });
  redraw();
}

/** @param {ReturnType<typeof thingAt>} thing */
function clickOn({ shape, link }) {
  if (link) select(link.from.node, link.to.node);
  else if (shape && !isInView(outlineOf(shape))) reveal(shape.node);
  else select(shape?.node ?? null);
}

/** @param {ReturnType<typeof thingAt>} thing */
function doubleClickOn({ shape }) {
  if (!shape) fit();
  else if (shape.form === "frame" && scene.isMap) close(shape.node);
  else open(shape.node);
}

export function listenToPointer() {
  /** @type {Map<number, Touched>} */
  const pointers = new Map();
  /** @type {{thing: ReturnType<typeof thingAt>, travel: number, drags: boolean} | null} */
  let press = null;
  /** @type {{thing: ReturnType<typeof thingAt>, at: Touched, time: number} | null} */
  let lastClick = null;

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    advance(Infinity);
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    const thing = thingAt(pointOf(event));
    // A finger always pans, and so does the mouse on what fills much of the view.
    const { shape } = thing;
    const isSmall = shape && shape.form !== "frame" && shape.height * camera.scale < 200;
    const drags = Boolean(isSmall) && event.pointerType === "mouse";
    press = pointers.size === 1 ? { thing, travel: 0, drags } : null;
  };
  canvas.onpointermove = (event) => {
    const [before, point] = [pointers.get(event.pointerId), pointOf(event)];
    if (!before) return hover(thingAt(point));
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const [right, down] = [point.x - before.x, point.y - before.y];
    pointers.set(event.pointerId, point);
    if (press) press.travel += Math.hypot(right, down);
    if (other) {
      pinch(other, before, point);
    } else if (press?.drags && press.thing.shape) {
      drag(press.thing.shape, right / camera.scale, down / camera.scale);
    } else {
      pan(right, down);
    }
    redraw();
  };
  // Browsers differ in whether two taps are a double click, so this counts clicks itself.
  canvas.onpointerup = (event) => {
    pointers.delete(event.pointerId);
    if (press && press.travel < SLIP) {
      const click = { thing: press.thing, at: pointOf(event), time: event.timeStamp };
      const first = lastClick;
      const isSecond =
        first &&
        click.time - first.time < DOUBLE_CLICK_MILLISECONDS &&
        Math.hypot(click.at.x - first.at.x, click.at.y - first.at.y) < 4 * SLIP;
      lastClick = isSecond ? null : click;
      if (isSecond) doubleClickOn(first.thing);
      else clickOn(click.thing);
    }
    press = null;
  };
  canvas.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    press = null;
  };
  canvas.onpointerleave = () => hover({ shape: null, link: null });
  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad comes as small turns of the wheel, with Control.
    const isPinch = event.ctrlKey && Math.abs(pixels) < 50;
    zoom(Math.exp(-pixels / (isPinch ? 100 : 400)), pointOf(event));
    redraw();
  };
}

/**
 * One finger moves while the other rests.
 * @param {Touched} resting
 * @param {Touched} from
 * @param {Touched} to
 */
function pinch(resting, from, to) {
  /** @param {Touched} point */
  const spread = (point) => Math.max(Math.hypot(point.x - resting.x, point.y - resting.y), 1);
  pan((to.x - from.x) / 2, (to.y - from.y) / 2);
  zoom(spread(to) / spread(from), { x: (to.x + resting.x) / 2, y: (to.y + resting.y) / 2 });
}
