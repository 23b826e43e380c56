// Paints the scene: frames, then links, then cards and dots. `captions.js` then adds the texts.
import { advance, canvas, measureCanvas, toScreen, viewport } from "./camera.js";
import { writeCaptions } from "./captions.js";
import { byId, figure } from "./dom.js";
import { clamp, isInView, outlineOf, radiusOf, zoomOf } from "./geometry.js";
import { routeOf } from "./routes.js";
import { currentFocus, glance, scene, shapeOf } from "./scene.js";
import { state } from "./state.js";

/**
 * @typedef {import("./shapes.js").Shape} Painted
 * @typedef {import("./shapes.js").Link} PaintedLink
 * @typedef {ReturnType<typeof startPainting>} Painting
 */

const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const COLORS = /** @type {const} */ ([
  "paper",
  "panel",
  "ink",
  "faint",
  "line",
  "accent",
  "backlink",
  "problem",
  "warning",
]);
const FADED = 0.22;
/** More links than this are a fog, and slow to paint. */
const MOST_LINKS = 500;
/** Below this zoom, a folder's parts run together, and its tint stands for them. */
const LEAST_ZOOM = 0.035;

/** @type {Painting | null} What is on the canvas, for the pointer to find things in. */
export let painting = null;
let isScheduled = false;

export function redraw() {
  if (isScheduled) return;
  isScheduled = true;
  canvas.ariaBusy = "true";
  requestAnimationFrame((now) => {
    isScheduled = false;
    measureCanvas();
    const isMoving = advance(now);
    paint(isMoving);
    if (isMoving) redraw();
    else canvas.ariaBusy = "false";
  });
}

function startPainting() {
  const style = getComputedStyle(canvas);
  const entries = COLORS.map((name) => [name, style.getPropertyValue(`--${name}`)]);
  /** @type {Record<typeof COLORS[number], string>} */
  const colors = Object.fromEntries(entries);
  const [width, height] = [viewport.width, viewport.height].map((it) => it * devicePixelRatio);
  if (canvas.width !== Math.round(width)) canvas.width = Math.round(width);
  if (canvas.height !== Math.round(height)) canvas.height = Math.round(height);
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  Object.assign(pen, { globalAlpha: 1, fillStyle: colors.paper });
  pen.fillRect(0, 0, viewport.width + 1, viewport.height + 1);

  const focus = currentFocus();
  const lit = glance.matches ?? focus?.lit;
  const fadesUnmarked = scene.isMap && scene.marks.isAnswer;
  /** @param {Painted} shape */
  const isLit = (shape) => (lit ? lit.has(shape) : scene.marks.nodes.has(shape.node));
  const isChoosy = Boolean(lit) || fadesUnmarked;
  /** @param {Painted} shape */
  const isDistinct = (shape) =>
    zoomOf(shape) > LEAST_ZOOM || shape === focus?.shape || (!lit && isLit(shape));
  return {
    pen,
    colors,
    focus,
    isChoosy,
    /** @param {Painted} shape */
    opacityOf: (shape) => (!isChoosy || isLit(shape) ? 1 : FADED),
    /** The shapes in view, most used first. */
    shapes: scene.byUse.filter((shape) => isDistinct(shape) && isInView(outlineOf(shape))),
    /** @type {{link: PaintedLink, curve: import("./geometry.js").Curve}[]} */
    curves: [],
    /** @type {{shape: Painted, box: import("./shapes.js").Box}[]} */
    names: [],
  };
}

/** @param {boolean} isMoving */
function paint(isMoving) {
  const now = (painting = startPainting());
  const { colors, focus, shapes } = now;
  shapes.filter((it) => it.form === "frame").forEach((frame) => paintFrame(now, frame));
  if (!isMoving) paintRings(now);

  const unpainted = paintLinks(now, scene.links, () => colors.faint, now.isChoosy ? 0.25 : 1);
  paintLinks(now, scene.marked, () => colors[scene.marks.edgeTone], 2.5);
  /** @param {PaintedLink} link */
  const direction = (link) => (link.from === focus?.shape ? colors.accent : colors.backlink);
  const unpaintedOwn = paintLinks(now, focus?.links ?? [], direction, 2);
  if (glance.link) paintLinks(now, [glance.link], () => colors.ink, 2);

  for (const shape of shapes)
    if (shape.form === "card" || shape.form === "pill") paintCard(now, shape);
  for (const shape of shapes) if (shape.form === "dot") paintDot(now, shape);
  writeCaptions(now, isMoving);

  const left = focus ? unpaintedOwn : unpainted;
  const note = left ? `${figure(left)} lighter edges in view are not drawn; zoom in` : "";
  const thinned = byId("thinned", HTMLElement);
  if (thinned.textContent !== note) thinned.textContent = note;
}

/**
 * Starts a path around a shape. Far outside the canvas, coordinates lose their precision.
 * @param {Painted} shape
 */
function traceOutline(shape) {
  const box = outlineOf(shape);
  const [left, right] = [box.left, box.right].map((x) => clamp(x, -40, viewport.width + 40));
  const [top, bottom] = [box.top, box.bottom].map((y) => clamp(y, -40, viewport.height + 40));
  pen.beginPath();
  pen.roundRect(left, top, right - left, bottom - top, Math.min(9, (bottom - top) / 5));
  return box;
}

/**
 * @param {Painting} now
 * @param {Painted} shape
 */
function strokeOutline({ colors }, shape) {
  const isSelected = shape === shapeOf(state.selected) || shape === glance.shape;
  pen.strokeStyle = isSelected ? colors.accent : (shape.blend?.[0][0] ?? colors.line);
  pen.lineWidth = isSelected ? 2 : 1;
  pen.setLineDash(shape.node.isAside && !isSelected ? [4, 3] : []);
  pen.stroke();
  pen.setLineDash([]);
}

/**
 * @param {Painting} now
 * @param {Painted} frame
 */
function paintFrame(now, frame) {
  const box = traceOutline(frame);
  // The frames around the whole view would only darken it.
  if (box.left > 0 || box.top > 0 || box.right < viewport.width || box.bottom < viewport.height) {
    const isBlur = zoomOf(scene.standIn(frame.node.children[0]) ?? frame) <= LEAST_ZOOM;
    pen.globalAlpha = isBlur ? 0.45 : 0.05;
    pen.fillStyle = frame.blend?.[0][0] ?? frame.node.color;
    pen.fill();
  }
  pen.globalAlpha = 0.6;
  strokeOutline(now, frame);
}

/** @param {Painting} now */
function paintRings({ colors }) {
  Object.assign(pen, { globalAlpha: 1, strokeStyle: colors.line, lineWidth: 1 });
  for (const ring of scene.decorations) {
    const [{ x, y }, radius] = [toScreen(ring), (ring.radius ?? 0) * zoomOf(ring)];
    if (radius < 8 || radius > 4 * viewport.width) continue;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.stroke();
  }
}

/**
 * Paints the heaviest links that stand out or have an end in view, and says how many more there are.
 * @param {Painting} now
 * @param {PaintedLink[]} links
 * @param {(link: PaintedLink) => string} colorOf
 * @param {number} emphasis
 */
function paintLinks(now, links, colorOf, emphasis) {
  const inView = new Set(now.shapes);
  const near = links.filter(({ from, to }) => emphasis > 1 || inView.has(from) || inView.has(to));
  const painted = near.slice(0, MOST_LINKS);
  const opacity =
    clamp(3.4 / Math.sqrt(painted.length), 0.13, scene.isMap ? 0.55 : 0.85) * emphasis;
  const isCrowd = painted.length > 150;
  for (const link of painted) {
    const share = Math.sqrt(link.count / painted[0].count);
    const weight = Math.min(Math.log10(link.count), 3 * share) + (link.isMarked ? 1 : 0);
    const color = colorOf(link);
    Object.assign(pen, {
      globalAlpha: Math.min(opacity * (1 + weight / 3), 0.95),
      strokeStyle: color,
      fillStyle: color,
      // A line of one pixel is many times quicker to paint than any other.
      lineWidth: isCrowd && weight < 2 ? 1 / devicePixelRatio : Math.min(1 + weight * 1.1, 5),
    });
    const isNear = zoomOf(link.to) > 0.2;
    const [route, head] = [routeOf(link), isNear || !isCrowd ? 6 + 1.5 * Math.min(weight, 4) : 0];
    for (const curve of route) {
      paintArrow(curve, curve === route.at(-1) ? head : 0);
      now.curves.push({ link, curve });
    }
  }
  return near.length - painted.length;
}

/**
 * @param {import("./geometry.js").Curve} curve
 * @param {number} head The length of its head.
 */
function paintArrow([start, first, second, end], head) {
  const back = Math.atan2(second.y - end.y, second.x - end.x);
  /** @type {(length: number, turn: number) => [number, number]} */
  const behind = (length, turn) => [
    end.x + length * Math.cos(back + turn),
    end.y + length * Math.sin(back + turn),
  ];
  const hasHead = head > 0 && Math.hypot(end.x - start.x, end.y - start.y) > 2 * head;
  pen.beginPath();
  pen.moveTo(start.x, start.y);
  pen.bezierCurveTo(first.x, first.y, second.x, second.y, ...behind(hasHead ? head * 0.9 : 0, 0));
  pen.stroke();
  if (!hasHead) return;
  pen.beginPath();
  pen.moveTo(end.x, end.y);
  pen.lineTo(...behind(head, 0.42));
  pen.lineTo(...behind(head, -0.42));
  pen.fill();
}

/**
 * @param {Painting} now
 * @param {Painted} card
 */
function paintCard(now, card) {
  const { left, top, right, bottom } = traceOutline(card);
  const opacity = now.opacityOf(card) ** (card.blend ? 1 : 0.5);
  const mark = scene.marks.nodes.get(card.node);
  Object.assign(pen, {
    globalAlpha: card.blend ? 0.94 : 1,
    fillStyle: now.colors[card.blend ? "paper" : "panel"],
  });
  pen.fill();
  if (card.blend) {
    pen.globalAlpha =
      opacity * (mark?.heat ? 0.12 + 0.4 * mark.heat : card.node.isAside ? 0.04 : 0.15);
    pen.fillStyle = mark?.heat ? now.colors[mark.tone] : card.blend[0][0];
    pen.fill();
  }
  pen.globalAlpha = opacity;
  strokeOutline(now, card);

  if (!card.blend) {
    const zoom = Math.min(zoomOf(card), 1.3);
    const centre = { x: left + 13 * zoom, y: (top + bottom) / 2 };
    paintDisc(centre, 4 * zoom, card.node.color);
    if (mark) paintRing(centre, 7 * zoom, now.colors[mark.tone]);
  } else if (bottom - top > 30) {
    let from = left + 9;
    for (const [color, share] of card.blend) {
      pen.fillStyle = color;
      pen.fillRect(from, bottom - 8, share * (right - left - 18), 3);
      from += share * (right - left - 18);
    }
  }
}

/**
 * @param {Painting} now
 * @param {Painted} dot
 */
function paintDot(now, dot) {
  const [centre, radius, opacity] = [toScreen(dot), radiusOf(dot), now.opacityOf(dot)];
  const mark = scene.marks.nodes.get(dot.node);
  if (mark?.heat) {
    pen.globalAlpha = 0.4 * opacity;
    paintDisc(centre, radius + 3 + 18 * mark.heat, now.colors[mark.tone]);
  }
  pen.globalAlpha = opacity * (dot.node.isAside ? 0.55 : 1);
  paintDisc(centre, radius, dot.node.color);
  pen.globalAlpha = opacity;
  if (mark && !mark.heat) paintRing(centre, radius + 2.5, now.colors[mark.tone]);
  if (dot.node.id === state.selected) paintRing(centre, radius + (mark ? 5.5 : 3), now.colors.ink);
}

/** @type {(centre: import("./model.js").Point, radius: number, color: string) => void} */
function paintDisc({ x, y }, radius, color) {
  pen.fillStyle = color;
  // At this size a square looks the same, and thousands of them are quick.
  if (radius < 2) return pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** @type {(centre: import("./model.js").Point, radius: number, color: string) => void} */
function paintRing({ x, y }, radius, color) {
  Object.assign(pen, { strokeStyle: color, lineWidth: 2 });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
}
