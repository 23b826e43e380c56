// Chooses the texts of a frame, in order of importance, since each may leave no room for the next.
import { toScreen, viewport } from "./camera.js";
import { figure } from "./dom.js";
import { clamp, isInView, outlineOf, radiusOf, zoomOf } from "./geometry.js";
import { Labels } from "./labels.js";
import { scene } from "./scene.js";
import { state } from "./state.js";

/**
 * @typedef {import("./shapes.js").Shape} Named
 * @typedef {import("./draw.js").Painting & {labels: Labels}} Writing
 */

/** A dot that is drawn smaller than this is named only if it stands out. */
const LEAST_NAMED_ZOOM = 0.3;
const MOST_SIGNPOSTS = 30;

/**
 * @param {import("./draw.js").Painting} painting
 * @param {boolean} isMoving
 */
export function writeCaptions(painting, isMoving) {
  const now = { ...painting, labels: new Labels(painting.pen) };
  const { shapes, focus } = now;
  /** @param {Named["form"][]} forms */
  const all = (...forms) => shapes.filter((shape) => forms.includes(shape.form));
  all("dot").forEach((dot) => now.labels.noteDot(toScreen(dot)));

  if (focus?.shape.form === "dot") nameDot(now, focus.shape, true);
  const byWidth = [...all("frame", "card", "pill")].sort((a, b) => b.width - a.width);
  for (const shape of byWidth) {
    if (shape.form === "frame") nameFrame(now, shape);
    else if (shape.form === "card") nameCard(now, shape);
    else namePill(now, shape);
  }
  all("card").forEach((card) => writeBadge(now, card));
  if (!isMoving) writeHeadings(now);

  const dots = all("dot").filter((dot) => dot !== focus?.shape);
  const lit = now.isChoosy ? dots.filter((dot) => now.opacityOf(dot) === 1) : dots.slice(0, 8);
  lit.forEach((dot) => nameDot(now, dot, true));
  if (focus && !isMoving) writeSignposts(now, focus);
  const named = new Set(lit);
  for (const dot of dots) {
    if (!named.has(dot) && zoomOf(dot) > LEAST_NAMED_ZOOM) nameDot(now, dot, false);
  }
}

/**
 * On the right of its dot, or else on the left.
 * @param {Writing} now
 * @param {Named} dot
 * @param {boolean} standsOut
 */
function nameDot(now, dot, standsOut) {
  const { x, y } = toScreen(dot);
  const hasRing = scene.marks.nodes.has(dot.node) || dot.node.id === state.selected;
  const gap = radiusOf(dot) + (hasRing ? 8 : 4);
  const style = {
    size: clamp(12 * zoomOf(dot), 10, 14),
    color: now.colors.ink,
    isBold: dot === now.focus?.shape,
    backdrop: standsOut && now.isChoosy ? now.colors.paper : undefined,
    // Outlines are slow to paint, so a crowd goes without.
    halo: now.shapes.length < 300 ? now.colors.paper : undefined,
    room: Math.max(250 * Math.min(zoomOf(dot), 2), 200),
    spares: !standsOut,
  };
  now.pen.globalAlpha = now.opacityOf(dot) ** 0.7;
  const box =
    now.labels.write(dot.node.label, { x: x + gap, y }, style) ??
    (standsOut && now.labels.write(dot.node.label, { x: x - gap, y }, { ...style, align: 1 }));
  if (box) now.names.push({ shape: dot, box });
}

/**
 * On its upper edge, as long as that is in view. The breadcrumbs name the frames around the view.
 * @param {Writing} now
 * @param {Named} frame
 */
function nameFrame({ pen, colors, labels, names }, frame) {
  const { left, top, right } = outlineOf(frame);
  const x = Math.max(left, 0) + Math.min(14, (right - left) / 12);
  const room = Math.min(right, viewport.width) - x - 4;
  if (room < 40) return;
  pen.globalAlpha = 1;
  const style = { size: room > 260 ? 14 : 11, color: colors.ink, backdrop: colors.paper, room };
  const box = labels.write(frame.node.label, { x, y: top }, { ...style, isBold: true });
  if (!box) return;
  names.push({ shape: frame, box });
  if (box.right + 110 > right) return;
  labels.write(
    frame.note,
    { x: box.right + 5, y: top },
    { ...style, size: 11, color: colors.faint },
  );
}

/**
 * @param {Writing} now
 * @param {Named} card
 */
function nameCard({ pen, colors, labels, opacityOf }, card) {
  const { left, top, right, bottom } = outlineOf(card);
  const [from, to] = [Math.max(left, 0), Math.min(right, viewport.width)];
  const y = (Math.max(top, 0) + Math.min(bottom, viewport.height)) / 2;
  if (right - left < 24) return;
  const size = clamp(13 * zoomOf(card), 10, 22);
  // Type does not shrink as far as the card, so it may use some of the gap between cards.
  const room = to - from + (zoomOf(card) < 0.75 ? 12 : -4);
  const style = { size, color: colors.ink, isBold: zoomOf(card) >= 0.75, align: 0.5, room };
  const { label } = card.node;
  const isLong = labels.widthOf(label, style) > to - from - 4 && bottom - top > 2 * size + 8;
  const lines = isLong ? inTwoLines(label) : [label];
  const step = size * 1.2 + 1;
  const hasNote = bottom - top > (lines.length + 1) * step + 10;
  const [x, first] = [(from + to) / 2, y - 2 - (step * (lines.length - (hasNote ? 0 : 1))) / 2];
  pen.globalAlpha = opacityOf(card) ** 0.7;
  lines.forEach((line, row) => labels.write(line, { x, y: first + row * step }, style));
  const small = { ...style, size: Math.max(size * 0.8, 10), color: colors.faint, isBold: false };
  if (hasNote) labels.write(card.note, { x, y: first + lines.length * step }, small);
}

/**
 * Breaks a name at the gap between words that is nearest to its middle.
 * @param {string} name
 */
function inTwoLines(name) {
  const gaps = [...name.matchAll(/[ /_-](?=.)/g)].map((gap) => gap.index + 1);
  const [at] = gaps.sort((a, b) => Math.abs(2 * a - name.length) - Math.abs(2 * b - name.length));
  return at ? [name.slice(0, at).trimEnd(), name.slice(at)] : [name];
}

/**
 * @param {Writing} now
 * @param {Named} pill
 */
function namePill({ pen, colors, labels, opacityOf }, pill) {
  const [{ left, right }, { y }, zoom] = [outlineOf(pill), toScreen(pill), zoomOf(pill)];
  const x = Math.max(left + 25 * Math.min(zoom, 1.3), 2);
  const room = Math.min(right, viewport.width) - x - 4;
  const size = clamp(12.5 * zoom, 9, 16);
  const hasNote = pill.note && zoom > 0.62;
  pen.globalAlpha = opacityOf(pill) ** 0.45;
  labels.write(
    pill.node.label,
    { x, y: hasNote ? y - size * 0.6 : y },
    { size, color: colors.ink, room },
  );
  const small = { size: Math.max(size * 0.82, 8.5), color: colors.faint, room };
  if (hasNote) labels.write(pill.note, { x, y: y + size * 0.62 }, small);
}

/**
 * How many marks a closed folder holds, so that none is lost in it.
 * @param {Writing} now
 * @param {Named} card
 */
function writeBadge({ pen, colors, labels, opacityOf }, card) {
  const mark = scene.marks.nodes.get(card.node);
  if (!mark) return;
  const { top, right } = outlineOf(card);
  pen.globalAlpha = opacityOf(card);
  const style = {
    size: 11,
    color: colors.paper,
    backdrop: colors[mark.tone],
    isBold: true,
    align: 1,
  };
  if (labels.write(` ${figure(mark.count)} `, { x: right - 4, y: top }, style)) return;
  pen.fillStyle = colors[mark.tone];
  pen.fillRect(right - 6, top - 3, 6, 6);
}

/** @param {Writing} now */
function writeHeadings({ pen, colors, labels }) {
  pen.globalAlpha = 1;
  for (const heading of scene.decorations) {
    if (!heading.text || (scene.isMap && zoomOf(heading) < LEAST_NAMED_ZOOM)) continue;
    labels.write(heading.text, toScreen(heading), { size: 12, color: colors.faint, isBold: true });
  }
}

/**
 * Names what the focus is joined to out of view, at the edge of the canvas in that direction.
 * @param {Writing} now
 * @param {NonNullable<Writing["focus"]>} focus
 */
function writeSignposts({ pen, colors, labels, names }, focus) {
  if (!isInView(outlineOf(focus.shape))) return;
  const start = toScreen(focus.shape);
  const ends = focus.links.map(({ from, to }) =>
    from === focus.shape
      ? { shape: to, color: colors.accent }
      : { shape: from, color: colors.backlink },
  );
  pen.globalAlpha = 1;
  const away = ends.filter(({ shape }) => !isInView(outlineOf(shape)));
  for (const { shape, color } of away.slice(0, MOST_SIGNPOSTS)) {
    const end = toScreen(shape);
    const [across, down] = [end.x - start.x, end.y - start.y];
    const share = Math.min(
      Math.abs(((across > 0 ? viewport.width - 6 : 6) - start.x) / across),
      Math.abs(((down > 0 ? viewport.height - 11 : 11) - start.y) / down),
    );
    const at = { x: start.x + across * share, y: start.y + down * share };
    const style = {
      size: 11,
      color,
      backdrop: colors.paper,
      align: at.x / viewport.width,
      room: 200,
    };
    const box = labels.write(shape.node.label, at, style);
    if (box) names.push({ shape, box });
  }
}
