// The lists of the side panel.
import { reveal, revealEdge, select } from "./actions.js";
import { button, counted, figure, make, prose, swatch } from "./dom.js";
import { openInHost } from "./host.js";
import { toneOf } from "./marks.js";
import { addressOf, model, nodeOf } from "./model.js";
import { lengtheners } from "./reading.js";
import { change, hiddenBy } from "./state.js";

/**
 * @typedef {import("./model.js").GraphNode} Listed
 * @typedef {import("./dom.js").Content} Cell
 */

/** @type {Record<string, string>} */
export const ROLES = {
  test: "Tests",
  fixture: "Fixtures",
  generated: "Generated code",
  vendored: "Vendored code",
  example: "Examples",
};

/** @param {string} name A kind or a role. */
export const titleOf = (name) =>
  model.data.kinds.find((kind) => kind.name === name)?.title ?? ROLES[name] ?? name;

/**
 * A node's name, and under it the folder that tells it from its namesakes.
 * @param {Listed} node
 * @param {string} place
 */
export function nameOf(node, place = node.place) {
  const [icon, hidden] = [swatch(node.color), hiddenBy(node)];
  icon.classList.add(node.isFolder ? "folder" : node.symbol ? "symbol" : "file");
  return [
    icon,
    make("span", { className: "name" }, [
      node.label,
      hidden && make("em", {}, [` hidden with ${titleOf(hidden)}`]),
      place && make("small", {}, [place]),
    ]),
  ];
}

/**
 * @param {Listed} node
 * @param {Cell} note
 * @param {string} [place]
 * @param {() => void} action
 */
export const nodeRow = (node, note, place, action = () => reveal(node)) =>
  make("li", {}, [
    make("button", { className: "row", onclick: action }, nameOf(node, place)),
    typeof note === "string" ? note && make("small", { className: "note" }, [note]) : note,
  ]);

/**
 * A button that shows the lines which make an edge.
 * @param {string} text
 * @param {Listed} source
 * @param {Listed} target
 */
export const edgeButton = (text, source, target) =>
  button(text, () => select(source, target), {
    className: "note",
    ariaLabel: `${text}: the lines from ${source.label} to ${target.label}`,
    title: "Show the lines",
  });

/**
 * Where a line is, as a way to it if the page has one, and its text.
 * @param {Listed} file
 * @param {number} line
 */
export function quotation(file, line) {
  const [where, address] = [`${file.id}:${line}`, addressOf(file, line)];
  const text = model.data.quotes[file.number]?.[line];
  const { isServed, isMounted } = model.data.start;
  const show = () => (isMounted ? openInHost(file.id, line) : change({ source: file.id, line }));
  const way =
    isServed || isMounted
      ? button(where, show, { className: "link" })
      : address && outsideLink(where, address);
  return make("div", { className: "quote" }, [
    way || make("small", {}, [where]),
    text && make("code", {}, [text]),
  ]);
}

/** @type {(text: string, href: string) => HTMLAnchorElement} */
export const outsideLink = (text, href) =>
  make("a", { href, target: "_blank", rel: "noreferrer" }, [text]);

/** @param {import("./model.js").Problem} problem */
export const problemText = ({ severity, message }) =>
  make("span", {}, [
    make("b", { className: toneOf(severity) }, [`${severity}: `]),
    ...prose(message),
  ]);

/** @param {import("./model.js").Problem} problem */
export function problemRow(problem) {
  const [file, { target, code, path, line }] = [nodeOf(problem.path), problem];
  const text = make("span", { className: "name" }, [
    problemText(problem),
    make("small", {}, [`${path}:${line}`]),
  ]);
  if (!file) return make("li", {}, [text]);
  const source = model.data.start.isServed ? { source: path, line } : {};
  const onclick = () =>
    code === "layer" && target !== null
      ? revealEdge(file, model.nodes[target])
      : reveal(file, { problem: `${path}:${line}`, ...source });
  return make("li", {}, [make("button", { className: "row", onclick }, [text])]);
}

/**
 * A list that starts short, and grows until it holds every item.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} rowOf
 * @param {number} first How many to start with.
 */
export function growingList(items, rowOf, first) {
  const MOST_AT_ONCE = 3000;
  const [list, more] = [make("ul"), make("button", { className: "link more" })];
  /** @param {number} count */
  const grow = (count) => {
    const shown = list.childElementCount;
    const rows = items.slice(shown, shown + count).map((item) => rowOf(item));
    list.append(...rows);
    const left = items.length - list.childElementCount;
    more.hidden = !left;
    more.textContent =
      left > MOST_AT_ONCE
        ? `Show ${figure(MOST_AT_ONCE)} more`
        : `Show all ${figure(items.length)}`;
    return rows[0];
  };
  more.onclick = () => grow(MOST_AT_ONCE).querySelector("button")?.focus();
  grow(items.length > first + 3 ? first : items.length);
  lengtheners.set(list, (length) => grow(Math.max(length - list.childElementCount, 0)));
  return make("div", {}, [list, more]);
}

/**
 * A list under a heading, or nothing if it is empty.
 * @template T
 * @param {string} title
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} rowOf
 * @param {{first?: number, tone?: string}} options
 */
export const section = (title, items, rowOf, { first = 10, tone = "" } = {}) =>
  items.length > 0 &&
  make("section", { ariaLabel: title }, [
    make("h3", { className: tone }, [`${title} (${figure(items.length)})`]),
    growingList(items, rowOf, first),
  ]);

/** @param {string} text */
export const remark = (text) => make("p", { className: "remark" }, prose(text));

/**
 * What the page lacks, folded into one line.
 * @param {(string | null)[]} notes
 */
export function gaps(notes) {
  const present = notes.filter((note) => note !== null);
  const summary = make("summary", {}, [`${counted(present.length, "note")} on what was not read`]);
  return (
    present.length > 0 &&
    make("details", { className: "remark" }, [summary, ...present.map(remark)])
  );
}

/** @param {string} path */
export function passesFilters(path) {
  const node = nodeOf(path);
  return !node || !hiddenBy(node);
}

/** @param {number} count */
export const hiddenCount = (count) => count > 0 && remark(`The filters hide ${figure(count)}.`);
