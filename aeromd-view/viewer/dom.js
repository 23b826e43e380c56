// Makes and finds elements. All text goes in as text.

/** @typedef {Node | string | false | null | undefined} Content What is absent is left out. */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Content[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, children = []) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  return fill(element, children);
}

/**
 * Replaces what an element holds.
 * @template {HTMLElement} T
 * @param {T} element
 * @param {Content[]} children
 */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} text
 * @param {() => void} action
 * @param {Partial<HTMLButtonElement>} properties
 */
export const button = (text, action, properties = {}) =>
  make("button", { onclick: () => action(), ...properties }, [text]);

/** @param {string} color */
export function swatch(color) {
  const dot = make("span", { className: "swatch" });
  dot.style.background = color;
  return dot;
}

/** With commas. `toLocaleString` is too slow to call in every frame. @param {number} count */
export const figure = (count) => `${count}`.replace(/\B(?=(\d{3})+$)/g, ",");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A sentence of the library's, whose `code` is between backticks.
 * @param {string} text
 */
export const prose = (text) =>
  text.split("`").map((piece, turn) => (turn % 2 ? make("code", {}, [piece]) : piece));
