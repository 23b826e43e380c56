// Where the user is. All of it is kept in the address, so that Back, reload and bookmarks work.
import { model, nodeOf } from "./model.js";
import { currentReading } from "./reading.js";

function firstState() {
  return {
    question: "overview",
    /** `map`, or one of the diagrams: `around`, `file`, `cycle`, `path` or `alive`. */
    drawing: "map",
    /** The node that a diagram is about. */
    subject: "",
    depth: 1,
    selected: "",
    /** If an edge is selected, it leads from `selected` to this. */
    target: "",
    from: "",
    to: "",
    /** The one code of problem to show. */
    code: "",
    /** The path and the line of the problem that was chosen last. */
    problem: "",
    /** Whether to draw only what the question marks. */
    only: false,
    /** @type {string[]} Kinds and roles. */
    hidden: [],
    /** Whether folders are open until they are closed, whatever the layout says. */
    all: false,
    /** @type {string[]} The folders that the user has opened. */
    opened: [],
    /** @type {string[]} */
    closed: [],
    layout: model.data.start.layout,
    motion: "balanced",
    source: "",
    line: 0,
    /** The centre and the scale. */
    camera: "",
  };
}

/** @typedef {ReturnType<typeof firstState>} State */

/** @type {State} */
export let state;

/** @type {() => void} */
let showState = () => {};

/** @param {() => void} show Called after every change. */
export function startState(show) {
  showState = show;
  readAddress();
}

export function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.entries(firstState()).map(([key, first]) => {
    const text = given.get(key);
    if (text === null) return [key, first];
    if (Array.isArray(first)) return [key, given.getAll(key)];
    if (typeof first === "number") return [key, Number(text) || first];
    return [key, typeof first === "boolean" ? text === "true" : text];
  });
  state = Object.fromEntries(entries);
  if (!Object.hasOwn(model.data.layouts, state.layout)) state.layout = model.data.start.layout;
}

/** @param {"pushState" | "replaceState"} how */
export function writeAddress(how) {
  // A frame's steps would become those of its host's Back button.
  if (model.data.start.isMounted) return;
  const [first, written] = [new Map(Object.entries(firstState())), new URLSearchParams()];
  for (const [key, value] of Object.entries(state)) {
    if (value !== first.get(key)) [value].flat().forEach((it) => written.append(key, `${it}`));
  }
  history[how](
    how === "replaceState" ? currentReading() : null,
    "",
    `#${`${written}`.replaceAll("%2F", "/")}`,
  );
}

/**
 * Takes one step that Back undoes.
 * @param {Partial<State>} patch
 * @param {() => Partial<State>} [follow] Gives the rest of the step, with the patch in force.
 */
export function change(patch, follow) {
  const before = state;
  state = { ...before, ...patch };
  const next = { ...state, ...follow?.() };
  state = before;
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  // The camera's last move may not have been written yet.
  writeAddress("replaceState");
  state = next;
  writeAddress("pushState");
  showState();
}

/** @param {import("./model.js").GraphNode} node */
export function isOpen({ id, number, isFolder, parent }) {
  if (!isFolder || !parent) return isFolder;
  const startsOpen = state.all || model.data.layouts[state.layout].open.includes(number);
  return !state.closed.includes(id) && (startsOpen || state.opened.includes(id));
}

/**
 * The change that opens the folders among some nodes.
 * @param {import("./model.js").GraphNode[]} nodes
 */
export function opening(nodes) {
  const ids = new Set(nodes.filter((it) => it.isFolder && it.parent).map((it) => it.id));
  const closed = state.closed.filter((id) => !ids.has(id));
  return { opened: [...new Set([...state.opened, ...ids])], closed };
}

/** @param {import("./model.js").GraphNode} folder */
export const closing = ({ id }) => ({
  opened: state.opened.filter((other) => other !== id),
  closed: [...state.closed, id],
});

export const selectedNode = () => nodeOf(state.selected);

/**
 * The kind or the role by which the filters hide a node.
 * @param {import("./model.js").GraphNode} node
 */
export const hiddenBy = (node) =>
  state.hidden.find((name) => name === node.kind || node.roles.includes(name)) ?? null;
