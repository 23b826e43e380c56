// The way of each link across the canvas, which keeps clear of other shapes where it can.
import { camera, toScreen } from "./camera.js";
import { contains, outlineOf, pointOn, radiusOf } from "./geometry.js";
import { scene } from "./scene.js";
import { boxOf } from "./shapes.js";

/**
 * @typedef {import("./model.js").Point} Stop
 * @typedef {import("./shapes.js").Link} Routed
 * @typedef {import("./geometry.js").Curve} Piece
 */

/** The first keeps the two directions between a pair apart. */
const BENDS = [0.07, 0.18, -0.12, 0.3, -0.24, 0.45, -0.4];
/** Among more shapes than this, no way is clear. */
const MOST_OBSTACLES = 250;
const SAMPLES = 16;

/**
 * Where the way from a shape to a point leaves its outline.
 * @param {import("./shapes.js").Shape} shape
 * @param {Stop} towards
 */
function exitOf(shape, towards) {
  const [centre, { left, top, right, bottom }] = [toScreen(shape), outlineOf(shape)];
  const [across, down] = [towards.x - centre.x, towards.y - centre.y];
  const share =
    shape.form === "dot"
      ? (radiusOf(shape) + 2) / Math.hypot(across, down)
      : Math.min(
          (right - left + 4) / Math.abs(2 * across),
          (bottom - top + 4) / Math.abs(2 * down),
        );
  const held = Number.isFinite(share) ? share : 0;
  return { x: centre.x + across * held, y: centre.y + down * held };
}

/** @type {(start: Stop, end: Stop, bend: number) => Piece} */
function arc(start, end, bend) {
  const [across, down] = [end.x - start.x, end.y - start.y];
  /** @param {number} share */
  const handle = (share) => ({
    x: start.x + across * share + down * bend,
    y: start.y + down * share - across * bend,
  });
  return [start, handle(1 / 3), handle(2 / 3), end];
}

/**
 * The slightest bend that crosses the fewest shapes and names.
 * @param {Routed} link
 */
function clearestBend({ from, to }) {
  if (scene.shapes.length > MOST_OBSTACLES) return BENDS[0];
  const others = scene.shapes.filter((it) => it.form !== "frame");
  const boxes = others
    .filter((it) => !from.node.holds(it.node) && !to.node.holds(it.node))
    .map(boxOf);
  const crossings = BENDS.map((bend) => {
    const curve = arc(from, to, bend);
    const points = Array.from({ length: SAMPLES }, (_, at) => pointOn(curve, at / SAMPLES));
    return boxes.filter((box) => points.some((point) => contains(box, point))).length;
  });
  return BENDS[crossings.indexOf(Math.min(...crossings))];
}

/**
 * From the side of one pill to that of another. Within one band, it loops out on the right.
 * @param {Routed} link
 * @returns {Piece[]}
 */
function sideways({ from, to }) {
  const [first, last] = [from, to].map((shape) => {
    const [{ left, right }, { y }] = [outlineOf(shape), toScreen(shape)];
    const lanes = shape.lanes ?? { left: 0, right: 0 };
    return {
      left: [left, left - lanes.left * camera.scale].map((x) => ({ x, y })),
      right: [right, right + lanes.right * camera.scale].map((x) => ({ x, y })),
    };
  });
  const way = last.left[1].x > first.right[1].x ? 1 : last.right[1].x < first.left[1].x ? -1 : 0;
  const [[source, start], [target, end]] = [
    way < 0 ? first.left : first.right,
    way > 0 ? last.left : last.right,
  ];
  const out = way ? (end.x - start.x) / 2 : 14 + Math.sqrt(Math.abs(end.y - start.y)) * 2.5;
  const handles = [
    { x: start.x + out, y: start.y },
    { x: end.x + (way ? -out : out), y: end.y },
  ];
  /** @type {(a: Stop, b: Stop) => Piece[]} */
  const lane = (a, b) => (Math.abs(a.x - b.x) > 1 ? [arc(a, b, 0)] : []);
  return [...lane(source, start), [start, handles[0], handles[1], end], ...lane(end, target)];
}

/**
 * @param {Routed} link
 * @returns {Piece[]} From its start to its end.
 */
export function routeOf(link) {
  if (scene.flows) return sideways(link);
  const bend = (link.bend ??= clearestBend(link));
  const [, leaving, arriving] = arc(toScreen(link.from), toScreen(link.to), bend);
  const [start, end] = [exitOf(link.from, leaving), exitOf(link.to, arriving)];
  return [arc(start, end, bend)];
}
