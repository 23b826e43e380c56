// Writes the texts of one frame, so that none touches another or is cut by the canvas's edge.
import { viewport } from "./camera.js";

/**
 * @typedef {object} Style
 * @property {number} size In pixels.
 * @property {string} color
 * @property {boolean} [isBold]
 * @property {string} [backdrop] A colour to put behind it.
 * @property {string} [halo] A colour around its letters, which keeps lines away from them.
 * @property {number} [align] How much of it is left of its point, from 0 to 1.
 * @property {number} [room] Past this width, its middle is left out.
 * @property {boolean} [spares] Whether it must hide no dot.
 */

const SQUARE = 4;
const [DOT, TEXT] = [1, 2];

export class Labels {
  #columns = Math.ceil(viewport.width / SQUARE) + 1;
  #squares = new Uint8Array(this.#columns * (Math.ceil(viewport.height / SQUARE) + 1));
  #pen;
  #font = "";

  /** @param {CanvasRenderingContext2D} pen */
  constructor(pen) {
    this.#pen = pen;
    pen.textBaseline = "middle";
  }

  /** @param {import("./model.js").Point} dot */
  noteDot({ x, y }) {
    if (x < 0 || y < 0 || x > viewport.width || y > viewport.height) return;
    this.#squares[Math.floor(y / SQUARE) * this.#columns + Math.floor(x / SQUARE)] ||= DOT;
  }

  /**
   * @param {string} whole
   * @param {import("./model.js").Point} at
   * @param {Style} style
   * @returns {import("./shapes.js").Box | null} Where it was written, if there was room.
   */
  write(whole, at, style) {
    const { size, color, backdrop, halo, align = 0, room = Infinity, spares } = style;
    const [top, bottom] = [at.y - size * 0.55, at.y + size * 0.55];
    const least = spares ? DOT : TEXT;
    // Measuring is slow, and most labels of a crowd fail at their first letter.
    if (!this.#isFree({ left: at.x, top, right: at.x, bottom }, least)) return null;
    const { text, width } = this.#shortened(whole, style, room);
    const box = { left: at.x - align * width, top, right: at.x + (1 - align) * width, bottom };
    if (!text || !this.#isFree(box, least)) return null;

    this.#rowsOf(box).forEach((row) => row.fill(TEXT));
    if (backdrop) {
      this.#pen.fillStyle = backdrop;
      this.#pen.fillRect(box.left - 2, top - 1, width + 4, bottom - top + 2);
    } else if (halo) {
      Object.assign(this.#pen, { strokeStyle: halo, lineWidth: 4, lineJoin: "round" });
      this.#pen.strokeText(text, box.left, at.y + 0.5);
    }
    this.#pen.fillStyle = color;
    this.#pen.fillText(text, box.left, at.y + 0.5);
    return box;
  }

  /**
   * @param {string} text
   * @param {Style} style
   */
  widthOf(text, { size, isBold }) {
    const font = `${isBold ? 600 : 400} ${Math.round(size * 2) / 2}px system-ui, sans-serif`;
    if (font !== this.#font) this.#pen.font = this.#font = font;
    return this.#pen.measureText(text).width;
  }

  /**
   * The ends of a name say most about it.
   * @param {string} whole
   * @param {Style} style
   * @param {number} room
   */
  #shortened(whole, style, room) {
    let [text, width] = [whole, this.widthOf(whole, style)];
    if (width <= room) return { text, width };
    const letters = [...whole];
    for (let kept = Math.floor((letters.length * room) / width); width > room; kept--) {
      if (kept < 4) return { text: "", width: 0 };
      const end = Math.floor(kept * 0.4);
      text = [...letters.slice(0, kept - end), "…", ...letters.slice(-end)].join("");
      width = this.widthOf(text, style);
    }
    return { text, width };
  }

  /**
   * @param {import("./shapes.js").Box} box
   * @param {number} least The least that is in the way.
   */
  #isFree(box, least) {
    const { left, top, right, bottom } = box;
    if (left < 0 || top < 0 || right > viewport.width || bottom > viewport.height) return false;
    return this.#rowsOf(box).every((row) => row.every((square) => square < least));
  }

  /** @param {import("./shapes.js").Box} box */
  #rowsOf({ left, top, right, bottom }) {
    const [first, last] = [Math.floor(left / SQUARE), Math.floor(right / SQUARE)];
    const rows = [];
    for (let row = Math.round(top / SQUARE); row < Math.round(bottom / SQUARE); row++) {
      const start = row * this.#columns;
      rows.push(this.#squares.subarray(start + first, start + last + 1));
    }
    return rows;
  }
}
