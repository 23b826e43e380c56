// The reader's place in the side panel, which Back and a live update keep.

/**
 * @typedef {{panel: string, text: string, turn: number}} Focus A control, among those with its text.
 * @typedef {{scroll: number, lengths: Record<string, number>}} Place The rows that each list shows.
 * @typedef {{places: Record<string, Place>, focus: Focus | null}} Reading
 */

/** @type {WeakMap<Element, (length: number) => void>} Makes a list show at least so many rows. */
export const lengtheners = new WeakMap();

const panels = () => [...document.querySelectorAll(".panel")];

/** @param {Element} list */
const titleOfList = (list) => list.closest("section")?.ariaLabel ?? "";

/** @param {Element} panel */
const listsIn = (panel) => [...panel.querySelectorAll("ul")].filter((it) => lengtheners.has(it));

/** @type {(panel: Element, text: string) => Element[]} */
const controlsWith = (panel, text) =>
  [...panel.querySelectorAll("button, a, summary")].filter((it) => it.textContent === text);

/** @returns {Reading} */
export function currentReading() {
  const places = panels().map((panel) => {
    const lengths = listsIn(panel).map((list) => [titleOfList(list), list.childElementCount]);
    return [panel.id, { scroll: panel.scrollTop, lengths: Object.fromEntries(lengths) }];
  });
  const focused = document.activeElement;
  const [panel, text] = [focused?.closest(".panel"), focused?.textContent ?? ""];
  const turn = panel && focused ? controlsWith(panel, text).indexOf(focused) : -1;
  const focus = panel && turn >= 0 ? { panel: panel.id, text, turn } : null;
  return { places: Object.fromEntries(places), focus };
}

/**
 * @param {Reading} reading
 * @param {Element} panel
 */
export function resumeReading({ places, focus }, panel) {
  const { scroll, lengths } = places[panel.id];
  for (const list of listsIn(panel)) lengtheners.get(list)?.(lengths[titleOfList(list)] ?? 0);
  panel.scrollTop = scroll;
  const control = focus?.panel === panel.id && controlsWith(panel, focus.text)[focus.turn];
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}
