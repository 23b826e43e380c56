// Paints the canvas.
import { advance, camera, canvas, toScreen } from "./camera.js";
import { currentLayout, data, isVisible, nodes, state } from "./model.js";

/** @typedef {import("./model.js").GraphNode} Drawn */

const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const groups = new Map(data.groups.map((group) => [group.name, group]));
const DIMMED = 0.13;
let isScheduled = false;

/** @param {string} name */
const themed = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);

/** @param {Drawn} node */
export const radiusOf = (node) => Math.max(node.radius * Math.sqrt(Math.min(camera.scale, 2)), 1.5);

export function redraw() {
  if (isScheduled) return;
  isScheduled = true;
  canvas.ariaBusy = "true";
  requestAnimationFrame((now) => {
    isScheduled = false;
    const isMoving = advance(now);
    paint(isMoving);
    if (isMoving) redraw();
    else canvas.ariaBusy = "false";
  });
}

/** @param {boolean} isMoving */
function paint(isMoving) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const focus = state.hovered ?? state.selected;
  const neighbors = focus && [...focus.links, ...focus.backlinks].map((link) => link.node);
  const lit = neighbors ? new Set([focus, ...neighbors]) : state.matches;
  const guides = isMoving || !state.visible.length ? [] : currentLayout().guides;

  paintRegions(lit ? 0.05 : 0.17);
  guides.forEach(paintShape);
  paintEdges(lit !== null);
  if (focus) paintArrows(focus);
  paintNodes(lit);
  paintTexts(guides, focus, lit);
}

/**
 * A wash of colour behind the nodes of each group.
 * @param {number} opacity
 */
function paintRegions(opacity) {
  const radius = Math.max(20 * camera.scale, 6);
  pen.globalAlpha = opacity;
  for (const { name, hue } of data.groups) {
    pen.beginPath();
    for (const { x, y } of state.visible.filter((node) => node.group === name).map(toScreen)) {
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    }
    pen.fillStyle = `hsl(${hue} 70% 55%)`;
    pen.fill();
  }
}

/** @param {import("./model.js").Guide} guide */
function paintShape(guide) {
  const { x, y } = toScreen(guide.at);
  pen.beginPath();
  if (guide.shape === "ring") pen.arc(x, y, guide.radius * camera.scale, 0, 2 * Math.PI);
  if (guide.shape === "cycle")
    pen.roundRect(x, y, guide.size.x * camera.scale, guide.size.y * camera.scale, 4);
  Object.assign(pen, { globalAlpha: 0.7, strokeStyle: themed("faint") });
  pen.setLineDash([3, 3]);
  pen.stroke();
  pen.setLineDash([]);
}

/** @param {boolean} isDimmed */
function paintEdges(isDimmed) {
  const opacity = Math.min(Math.max(5 / Math.sqrt(data.edges.length), 0.03), 0.6);
  Object.assign(pen, {
    globalAlpha: opacity * (isDimmed ? 0.35 : 1),
    strokeStyle: themed("faint"),
    lineWidth: 1,
  });
  // One stroke each, so that a busy route grows darker.
  for (const [source, target] of data.edges) {
    if (isVisible(nodes[source]) && isVisible(nodes[target]))
      paintLine(toScreen(nodes[source]), toScreen(nodes[target]));
  }
}

/** @param {import("./model.js").Point[]} points */
function paintLine(...points) {
  pen.beginPath();
  points.forEach(({ x, y }) => pen.lineTo(x, y));
  pen.stroke();
}

/** @param {Drawn} focus */
function paintArrows(focus) {
  /** @type {(source: Drawn, target: Drawn) => void} */
  const arrow = (source, target) => {
    if (!isVisible(source) || !isVisible(target)) return;
    const [from, to] = [toScreen(source), toScreen(target)];
    const back = Math.atan2(from.y - to.y, from.x - to.x);
    /** @type {(start: import("./model.js").Point, length: number, turn?: number) => import("./model.js").Point} */
    const behind = ({ x, y }, length, turn = 0) => ({
      x: x + length * Math.cos(back + turn),
      y: y + length * Math.sin(back + turn),
    });
    const tip = behind(to, radiusOf(target) + 1);
    paintLine(from, tip);
    paintLine(behind(tip, 7, 0.4), tip, behind(tip, 7, -0.4));
  };
  Object.assign(pen, { globalAlpha: 0.7, strokeStyle: themed("backlink") });
  focus.backlinks.forEach((link) => arrow(link.node, focus));
  pen.strokeStyle = themed("accent");
  focus.links.forEach((link) => arrow(focus, link.node));
}

/** @param {Set<Drawn | null> | null} lit */
function paintNodes(lit) {
  const ink = themed("ink");
  for (const node of [...state.visible].reverse()) {
    const { x, y } = toScreen(node);
    Object.assign(pen, {
      globalAlpha: !lit || lit.has(node) ? 1 : DIMMED,
      fillStyle: node.color,
      strokeStyle: ink,
      lineWidth: 2,
    });
    pen.beginPath();
    pen.arc(x, y, radiusOf(node), 0, 2 * Math.PI);
    pen.fill();
    if (node === state.selected) pen.stroke();
  }
}

/**
 * Writes texts in order of importance, each only if it touches none before it.
 * @param {import("./model.js").Guide[]} guides
 * @param {Drawn | null} focus
 * @param {Set<Drawn | null> | null} lit
 */
function paintTexts(guides, focus, lit) {
  const ink = themed("ink");
  Object.assign(pen, {
    globalAlpha: 1,
    strokeStyle: themed("paper"),
    lineWidth: 3,
    lineJoin: "round",
    textBaseline: "middle",
  });
  /** @type {{x: number, y: number, right: number}[]} */
  const taken = [];
  // Lists are tidy enough to be read closely. Elsewhere, air lets the structure show.
  const [spacing, air] = state.layout === "grouped" || lit ? [12, 6] : [18, 14];
  /** @type {(text: string, at: import("./model.js").Point, color: string, shift?: number) => void} */
  const write = (text, at, color, shift = 0) => {
    if (!isInView(at)) return;
    const { width } = pen.measureText(text);
    const box = { x: at.x - shift * width, y: at.y, right: at.x + (1 - shift) * width + air };
    if (
      taken.some((it) => Math.abs(it.y - box.y) < spacing && it.x < box.right && box.x < it.right)
    )
      return;
    taken.push(box);
    pen.fillStyle = color;
    pen.strokeText(text, box.x, box.y);
    pen.fillText(text, box.x, box.y);
  };
  /** @param {Drawn} node */
  const label = (node) => {
    const { x, y } = toScreen(node);
    write(
      node.files ? `${node.label} (${node.files})` : node.label,
      { x: x + radiusOf(node) + 3, y },
      ink,
    );
  };

  pen.font = "bold 12px system-ui, sans-serif";
  if (!state.visible.length) {
    const text = nodes.length
      ? "Every kind of node is hidden."
      : "There are no Markdown, Python, JavaScript, TypeScript or Rust files here.";
    write(text, { x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 }, ink, 0.5);
  }
  if (focus) label(focus);
  const inUse = new Set(state.visible.map((node) => node.group));
  for (const guide of lit ? [] : guides) {
    if (guide.shape === "heading") write(guide.text, toScreen(guide.at), ink);
    const group = guide.shape === "caption" && inUse.has(guide.text) && groups.get(guide.text);
    if (group)
      write(
        group.label,
        toScreen(guide.at),
        `hsl(${group.hue} 70% ${themed("caption-lightness")})`,
        0.5,
      );
  }
  pen.font = "11px system-ui, sans-serif";
  const named = state.visible.filter((node) => node !== focus && (!lit || lit.has(node)));
  const inView = state.visible.map(toScreen).filter(isInView);
  // The best-connected are always named, and the rest once their labels hide no other node.
  for (const [rank, node] of named.entries()) {
    const at = toScreen(node);
    /** @param {import("./model.js").Point} other */
    const isHidden = ({ x, y }) =>
      Math.abs(y - at.y) < 6 && x > at.x + 1 && x < at.x + 6 * node.label.length;
    if (rank < 40 || lit || (inView.length < 1500 && isInView(at) && !inView.some(isHidden)))
      label(node);
  }
}

/** @param {import("./model.js").Point} point */
function isInView({ x, y }) {
  return (
    x > -200 && x < canvas.width / devicePixelRatio && y > 0 && y < canvas.height / devicePixelRatio
  );
}
