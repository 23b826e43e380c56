// The keyboard. One table both binds the keys and lists them for the user.
import { ask, goUp, open, select, showDiagram, step } from "./actions.js";
import { canvas, pan, zoom } from "./camera.js";
import { byId, fill, make } from "./dom.js";
import { redraw } from "./draw.js";
import { fit } from "./framing.js";
import { questionNames } from "./questions.js";
import { change, selectedNode, state } from "./state.js";

/** @typedef {{shown: string, does: string, keys: Record<string, () => void>, needsCanvas?: boolean}} Binding */

/** @param {(node: import("./model.js").GraphNode) => void} action */
const onSelected = (action) => () => {
  const node = selectedNode();
  if (node) action(node);
};

/** @returns {Binding[]} */
const bindings = () => [
  { shown: "/", does: "Search; then ↓, ↑ and Enter", keys: { "/": startSearch } },
  {
    shown: "N P",
    does: "Select the next node, or the one before",
    keys: { n: () => step(1), p: () => step(-1) },
  },
  {
    shown: "Enter",
    does: "Open the selected node",
    keys: { enter: onSelected(open) },
    needsCanvas: true,
  },
  { shown: "U", does: "Go up a level", keys: { u: goUp, backspace: goUp } },
  {
    shown: "L",
    does: "Draw its local graph",
    keys: { l: onSelected((node) => node.isFolder || showDiagram("around", node)) },
  },
  { shown: "I", does: "Go to the side panel; then ↓, ↑ and Enter", keys: { i: enterPanel } },
  {
    shown: `1 – ${questionNames().length}`,
    does: "Ask a question",
    keys: Object.fromEntries(questionNames().map((name, at) => [at + 1, () => ask(name)])),
  },
  {
    shown: "← ↑ → ↓",
    does: "Pan",
    needsCanvas: true,
    keys: {
      arrowleft: () => pan(60, 0),
      arrowright: () => pan(-60, 0),
      arrowup: () => pan(0, 60),
      arrowdown: () => pan(0, -60),
    },
  },
  {
    shown: "+ −",
    does: "Zoom",
    keys: { "+": () => zoom(1.3), "=": () => zoom(1.3), "-": () => zoom(1 / 1.3) },
  },
  { shown: "0", does: "Fit", keys: { 0: () => fit() } },
  {
    shown: "Esc",
    does: "Clear the search, the source or the selection",
    keys: { escape: backOut },
  },
  {
    shown: "?",
    does: "Show these keys",
    keys: { "?": () => byId("keys", HTMLElement).togglePopover() },
  },
];

function startSearch() {
  const box = byId("search", HTMLInputElement);
  box.focus();
  box.select();
}

function backOut() {
  if (document.activeElement instanceof HTMLInputElement)
    byId("search", HTMLInputElement).value = "";
  else if (state.source) change({ source: "", line: 0 });
  else select(null);
  canvas.focus();
}

/** @param {Element} panel */
const rowsIn = (panel) =>
  /** @type {HTMLElement[]} */ ([
    ...panel.querySelectorAll(".row, .more:not([hidden]), .quote > :is(a, button)"),
  ]);

function enterPanel() {
  const panel = byId(selectedNode() ? "inspector" : "answer", HTMLElement);
  (rowsIn(panel)[0] ?? panel).focus();
}

/**
 * Moves through the rows of a panel, and says whether the key was for that.
 * @param {HTMLElement} target
 * @param {string} key
 */
function moveInPanel(target, key) {
  const panel = target.closest(".panel");
  if (!panel || (key !== "arrowdown" && key !== "arrowup")) return false;
  const rows = rowsIn(panel);
  const here = rows.findIndex((row) => row === target || row === target.previousElementSibling);
  rows[here + (key === "arrowdown" ? 1 : -1)]?.focus();
  return true;
}

export function listenToKeys() {
  const listed = bindings().flatMap(({ shown, does }) => [
    make("dt", {}, [make("kbd", {}, [shown])]),
    make("dd", {}, [does]),
  ]);
  fill(byId("key-list", HTMLElement), listed);

  document.onkeydown = (event) => {
    const { target, ctrlKey, metaKey, altKey } = event;
    if (!(target instanceof HTMLElement) || ctrlKey || metaKey || altKey) return;
    const key = event.key.toLowerCase();
    const isTyping = target.matches("input:not([type=checkbox]), select");
    if (key === "escape" ? document.querySelector(":popover-open") : isTyping) return;
    if (moveInPanel(target, key)) return event.preventDefault();

    const binding = bindings().find(({ keys }) => Object.hasOwn(keys, key));
    if (!binding || (binding.needsCanvas && target !== canvas && target !== document.body)) return;
    event.preventDefault();
    binding.keys[key]();
    redraw();
  };
}
