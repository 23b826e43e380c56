// A text box that finds a node. The arrow keys choose among its matches, and Enter takes one.
import { figure, fill, make } from "./dom.js";
import { search } from "./ranking.js";
import { nameOf } from "./rows.js";

const MOST_LISTED = 100;

/**
 * @param {HTMLInputElement} input Its parent gets the list.
 * @param {(node: import("./model.js").GraphNode) => void} onPick
 * @param {(matches: import("./model.js").GraphNode[] | null) => void} onMatch
 */
export function attachPicker(input, onPick, onMatch = () => {}) {
  const list = make("ul", { id: `${input.id}-matches`, role: "listbox", ariaLabel: "Matches" });
  const tally = make("p", { className: "remark", role: "status" });
  const popup = make("div", { className: "matches", hidden: true }, [list, tally]);
  // A press must not take the focus from the box, which would close the list.
  popup.onmousedown = (event) => event.preventDefault();
  Object.assign(input, { role: "combobox", ariaExpanded: "false", autocomplete: "off" });
  input.spellcheck = false;
  input.setAttribute("aria-controls", list.id);
  input.after(popup);

  /** @type {import("./model.js").GraphNode[]} */
  let matches = [];
  let current = 0;

  /** @param {number} place */
  const choose = (place) => {
    const options = [...list.children];
    current = (place + options.length) % options.length;
    options.forEach((option, at) => (option.ariaSelected = `${at === current}`));
    options[current]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", options[current]?.id ?? "");
  };
  const shut = () => {
    [popup.hidden, input.ariaExpanded, matches] = [true, "false", []];
    input.removeAttribute("aria-activedescendant");
    onMatch(null);
  };
  /** @param {import("./model.js").GraphNode} node */
  const pick = (node) => {
    shut();
    onPick(node);
  };
  const find = () => {
    if (!input.value.trim()) return shut();
    matches = search(input.value);
    const options = matches.slice(0, MOST_LISTED).map((node, at) => {
      const option = { id: `${list.id}-${at}`, role: "option", onclick: () => pick(node) };
      return make("li", option, [...nameOf(node), make("small", {}, [node.symbol?.kind])]);
    });
    fill(list, options).hidden = !options.length;
    const unlisted = matches.length - options.length;
    const more = unlisted
      ? `${figure(unlisted)} more match. Type more of the name or its folder.`
      : "";
    tally.textContent = options.length ? more : "No file, folder or symbol has that name.";
    [popup.hidden, input.ariaExpanded] = [false, "true"];
    choose(0);
    onMatch(matches);
  };

  input.oninput = find;
  input.onblur = shut;
  input.onkeydown = (event) => {
    if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    const wasShut = popup.hidden;
    if (wasShut) find();
    if (event.key === "Enter" && matches[current]) pick(matches[current]);
    else if (!wasShut) choose(current + (event.key === "ArrowUp" ? -1 : 1));
  };
}

/**
 * A box that finds a node, under its label.
 * @param {{id: string, title: string, value: string}} field
 * @param {(node: import("./model.js").GraphNode) => void} onPick
 */
export function nodeField({ id, title, value }, onPick) {
  const input = make("input", { id, value, placeholder: "A file, folder or symbol" });
  const field = make("div", { className: "picker" }, [
    make("label", { htmlFor: id }, [title]),
    input,
  ]);
  attachPicker(input, onPick);
  return field;
}
