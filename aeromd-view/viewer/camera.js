// Which part of the scene the canvas shows, and the motion from one scene or place to the next.
import { byId } from "./dom.js";
import { state, writeAddress } from "./state.js";

export const canvas = byId("canvas", HTMLCanvasElement);

/** The point of the scene that is in the middle of the canvas, and the pixels to a unit. */
export const camera = { x: 0, y: 0, scale: 1 };

/** The canvas, in CSS pixels. */
export const viewport = { width: 1, height: 1 };

/** @typedef {{milliseconds: number, ease: (time: number) => number}} Motion */

/** @type {Record<string, Motion>} */
const MOTIONS = {
  balanced: { milliseconds: 500, ease: (time) => 1 - (1 - time) ** 3 },
  calm: { milliseconds: 1100, ease: (time) => (1 - Math.cos(Math.PI * time)) / 2 },
  lively: { milliseconds: 900, ease: (time) => 1 - (1 - time) ** 3 * Math.cos(9 * time) },
};
const MARGIN = 26;

/** @type {Map<"camera" | "shapes", (now: number) => boolean>} Each says whether it has arrived. */
const moves = new Map();

/** @type {(() => typeof camera) | null} What stays in view when the canvas changes size. */
let framing = null;
let remembering = 0;

/** @param {import("./model.js").Point} point */
export const toScreen = ({ x, y }) => ({
  x: (x - camera.x) * camera.scale + viewport.width / 2,
  y: (y - camera.y) * camera.scale + viewport.height / 2,
});

export function measureCanvas() {
  const [width, height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
  if (width === viewport.width && height === viewport.height) return;
  Object.assign(viewport, { width, height });
  if (framing) flyTo(framing(), false);
}

/**
 * @param {number} factor
 * @param {import("./model.js").Point} around The point on the canvas that stays where it is.
 */
export function zoom(factor, around = { x: viewport.width / 2, y: viewport.height / 2 }) {
  advance(Infinity);
  const scale = Math.min(Math.max(camera.scale * factor, 1e-3), 1e9);
  const shift = 1 / camera.scale - 1 / scale;
  const x = camera.x + (around.x - viewport.width / 2) * shift;
  const y = camera.y + (around.y - viewport.height / 2) * shift;
  goTo({ x, y, scale }, false);
}

/**
 * @param {number} right
 * @param {number} down
 */
export function pan(right, down) {
  advance(Infinity);
  const { x, y, scale } = camera;
  goTo({ x: x - right / scale, y: y - down / scale, scale }, false);
}

/**
 * @param {typeof camera} goal
 * @param {boolean} glides
 */
export function goTo(goal, glides) {
  framing = null;
  flyTo(goal, glides);
}

/** @param {import("./shapes.js").Box} box */
export const scaleToFit = ({ left, top, right, bottom }) =>
  Math.min(
    Math.max(viewport.width - 2 * MARGIN, 40) / (right - left),
    Math.max(viewport.height - 2 * MARGIN, 40) / (bottom - top),
  );

/**
 * Brings a box into view.
 * @param {import("./shapes.js").Box} box
 * @param {number} closest The largest scale.
 * @param {boolean} glides
 */
export function frameBox(box, closest, glides) {
  measureCanvas();
  const centre = { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
  framing = () => ({ ...centre, scale: Math.min(scaleToFit(box), closest) });
  flyTo(framing(), glides);
}

/** Goes to the place in the address, and says whether there is one. */
export function restoreCamera() {
  const [x, y, scale] = state.camera.split("_").map(Number);
  const isValid = [x, y, scale].every(Number.isFinite) && scale > 0;
  if (isValid) goTo({ x, y, scale }, false);
  return isValid;
}

/**
 * @param {typeof camera} goal
 * @param {boolean} glides
 */
function flyTo(goal, glides) {
  state.camera = [goal.x, goal.y, goal.scale].map((it) => Number(it.toPrecision(10))).join("_");
  // Browsers refuse to change the address many times a second.
  clearTimeout(remembering);
  remembering = window.setTimeout(() => writeAddress("replaceState"), 250);

  const start = { ...camera };
  moves.delete("camera");
  if (!glides) return void Object.assign(camera, goal);
  animate("camera", MOTIONS.balanced, (share) => {
    const scale = start.scale * (goal.scale / start.scale) ** share;
    // Travelling in step with the width of the view keeps the goal in sight during a deep zoom.
    const span = 1 / goal.scale - 1 / start.scale;
    const way = Math.abs(span * scale) > 0.01 ? (1 / scale - 1 / start.scale) / span : share;
    const [x, y] = [start.x + (goal.x - start.x) * way, start.y + (goal.y - start.y) * way];
    Object.assign(camera, share === 1 ? goal : { x, y, scale });
  });
}

/**
 * Moves each shape to its place from where its node was.
 * @param {import("./shapes.js").Shape[]} before
 * @param {import("./shapes.js").Shape[]} after
 */
export function glide(before, after) {
  const was = new Map(before.map((shape) => [shape.node, shape]));
  const ways = after.map((shape) => ({
    shape,
    from: was.get(shape.node) ?? shape,
    to: { ...shape },
  }));
  const motion = Object.hasOwn(MOTIONS, state.motion) ? MOTIONS[state.motion] : MOTIONS.balanced;
  animate("shapes", motion, (share) => {
    for (const { shape, from, to } of ways) {
      for (const key of /** @type {const} */ (["x", "y", "width", "height", "unit"])) {
        const held = key === "x" || key === "y" ? share : Math.min(share, 1);
        shape[key] = to[key] + (from[key] - to[key]) * (1 - held);
      }
    }
  });
}

/**
 * @param {"camera" | "shapes"} what
 * @param {Motion} motion
 * @param {(share: number) => void} step
 */
function animate(what, { milliseconds, ease }, step) {
  const isStill = matchMedia("(prefers-reduced-motion)").matches;
  const started = isStill ? -Infinity : performance.now();
  moves.set(what, (now) => {
    const time = Math.min(Math.max((now - started) / milliseconds, 0), 1);
    step(time === 1 ? 1 : ease(time));
    return time === 1;
  });
}

/**
 * Moves on to a moment, and says whether there is further to go.
 * @param {number} now
 */
export function advance(now) {
  for (const [what, move] of moves) if (move(now)) moves.delete(what);
  return moves.size > 0;
}
