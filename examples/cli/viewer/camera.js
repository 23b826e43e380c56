// Which part of the layout the canvas shows, and the motion between layouts.
import { byId, currentLayout, nodes, state } from "./model.js";

export const canvas = byId("canvas", HTMLCanvasElement);

/** The canvas shows a layout's point at `point * scale + (x, y)`. */
export const camera = { x: 0, y: 0, scale: 1 };

/** @type {Record<string, {milliseconds: number, ease: (time: number) => number}>} */
const MOTIONS = {
  balanced: { milliseconds: 600, ease: (time) => 1 - (1 - time) ** 3 },
  calm: { milliseconds: 1100, ease: (time) => (1 - Math.cos(Math.PI * time)) / 2 },
  lively: { milliseconds: 900, ease: (time) => 1 - (1 - time) ** 3 * Math.cos(9 * time) },
};

/** @type {((now: number) => boolean) | null} Moves everything, and says whether it has arrived. */
let motion = null;

/** @param {import("./model.js").Point} point */
export const toScreen = ({ x, y }) => ({
  x: x * camera.scale + camera.x,
  y: y * camera.scale + camera.y,
});

/**
 * @param {number} factor
 * @param {import("./model.js").Point} around The point on the canvas that stays where it is.
 */
export function zoom(factor, around = { x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 }) {
  advance(Infinity);
  const change = Math.min(Math.max(camera.scale * factor, 0.01), 8) / camera.scale;
  camera.x = around.x - (around.x - camera.x) * change;
  camera.y = around.y - (around.y - camera.y) * change;
  camera.scale *= change;
}

/**
 * @param {number} right
 * @param {number} down
 */
export function pan(right, down) {
  advance(Infinity);
  camera.x += right;
  camera.y += down;
}

/**
 * Brings the visible nodes into view.
 * @param {boolean} rearranges Whether they first go to their places in the current layout.
 */
export function fit(rearranges) {
  const layout = currentLayout();
  if (!rearranges) advance(Infinity);
  const moves = nodes.map((node, place) => {
    const [x, y] = (rearranges && layout.points[place]) || [node.x, node.y];
    return { node, from: { x: node.x, y: node.y }, to: { x, y } };
  });
  const shown = moves.filter(({ node }) => !state.hidden.has(node.kind)).map((move) => move.to);
  const [first, last] = [
    { ...camera },
    framing(state.hidden.size && shown.length ? shown : [...shown, ...layout.bounds]),
  ];

  const { milliseconds, ease } = MOTIONS[state.layout === "network" ? state.preset : "balanced"];
  const started = matchMedia("(prefers-reduced-motion)").matches ? -Infinity : performance.now();
  motion = (now) => {
    const time = Math.min(Math.max((now - started) / milliseconds, 0), 1);
    /** @type {(from: number, to: number, share?: number) => number} */
    const mix = (from, to, share = time) => from + (to - from) * share;
    for (const { node, from, to } of moves) {
      Object.assign(node, { x: mix(from.x, to.x, ease(time)), y: mix(from.y, to.y, ease(time)) });
    }
    const smooth = MOTIONS.balanced.ease(time);
    for (const key of /** @type {const} */ (["x", "y", "scale"]))
      camera[key] = mix(first[key], last[key], smooth);
    return time === 1;
  };
}

/**
 * The camera that shows all of some points, with room for labels on the right.
 * @param {import("./model.js").Point[]} points
 */
function framing(points) {
  /** @type {(axis: "x" | "y", pick: (a: number, b: number) => number) => number} */
  const edge = (axis, pick) => points.map((point) => point[axis]).reduce((a, b) => pick(a, b));
  const [left, top] = [edge("x", Math.min), edge("y", Math.min)];
  const [width, height] = [edge("x", Math.max) - left, edge("y", Math.max) - top];
  const room = [Math.max(canvas.clientWidth - 130, 50), Math.max(canvas.clientHeight - 70, 50)];
  const scale = Math.min(room[0] / width, room[1] / height, 1.6);
  return {
    x: 25 + room[0] / 2 - (left + width / 2) * scale,
    y: 45 + room[1] / 2 - (top + height / 2) * scale,
    scale,
  };
}

/**
 * Moves on to a moment, and says whether there is further to go.
 * @param {number} now
 */
export function advance(now) {
  if (motion?.(now)) motion = null;
  return motion !== null;
}
