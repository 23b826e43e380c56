// Shapes and links as they lie on the canvas, in pixels.
import { camera, toScreen, viewport } from "./camera.js";

/**
 * @typedef {import("./model.js").Point} Pixel
 * @typedef {import("./shapes.js").Shape} Figure
 * @typedef {[start: Pixel, Pixel, Pixel, end: Pixel]} Curve A cubic Bézier curve.
 */

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** How large a shape is drawn, where 1 is the size that its name was given room for. @param {{unit: number}} shape */
export const zoomOf = (shape) => shape.unit * camera.scale;

/** A file's dot grows with the number of its users. @param {Figure} shape */
export function radiusOf(shape) {
  const natural = Math.min(3.6 + 0.8 * Math.sqrt(shape.node.incoming.length), 10);
  return Math.max(natural * Math.min(zoomOf(shape), 1.3) ** 0.7, 1);
}

/**
 * @param {Figure} shape
 * @returns {import("./shapes.js").Box}
 */
export function outlineOf(shape) {
  const { x, y } = toScreen(shape);
  const radius = shape.form === "dot" ? radiusOf(shape) : 0;
  const across = radius || (shape.width * camera.scale) / 2;
  const up = radius || (shape.height * camera.scale) / 2;
  return { left: x - across, top: y - up, right: x + across, bottom: y + up };
}

/** @param {import("./shapes.js").Box} box */
export const isInView = ({ left, top, right, bottom }) =>
  right > 0 && bottom > 0 && left < viewport.width && top < viewport.height;

/** @type {(box: import("./shapes.js").Box, point: Pixel, margin?: number) => boolean} */
export const contains = ({ left, top, right, bottom }, { x, y }, margin = 0) =>
  x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;

/**
 * @param {Curve} curve
 * @param {number} share
 */
export function pointOn([a, b, c, d], share) {
  const rest = 1 - share;
  /** @param {"x" | "y"} axis */
  const along = (axis) =>
    rest ** 3 * a[axis] +
    3 * rest * share * (rest * b[axis] + share * c[axis]) +
    share ** 3 * d[axis];
  return { x: along("x"), y: along("y") };
}

/**
 * @param {Curve} curve
 * @param {Pixel} point
 */
export function distanceTo(curve, point) {
  const PIECES = 12;
  let nearest = Infinity;
  for (let piece = 0; piece < PIECES; piece++) {
    const [a, b] = [pointOn(curve, piece / PIECES), pointOn(curve, (piece + 1) / PIECES)];
    const [across, down] = [b.x - a.x, b.y - a.y];
    const along = ((point.x - a.x) * across + (point.y - a.y) * down) / (across ** 2 + down ** 2);
    const share = clamp(along || 0, 0, 1);
    const gap = Math.hypot(a.x + across * share - point.x, a.y + down * share - point.y);
    nearest = Math.min(nearest, gap);
  }
  return nearest;
}
