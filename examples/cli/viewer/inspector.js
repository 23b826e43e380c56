// The panel that describes the selected node. All text goes in as text.
import { canvas, pan, toScreen } from "./camera.js";
import { redraw } from "./draw.js";
import { byId, data, isVisible, state } from "./model.js";

const inspector = byId("inspector", HTMLElement);

/**
 * @param {string} tag
 * @param {Partial<HTMLAnchorElement>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, children = []) {
  const element = Object.assign(document.createElement(tag), properties);
  children.forEach((child) => element.append(child));
  return element;
}

/**
 * A list entry that selects a node.
 * @param {import("./model.js").GraphNode} node
 * @param {string} text
 * @param {string} note
 */
export function nodeEntry(node, text, note) {
  const onclick = () => {
    select(node);
    inspector.focus();
  };
  return make("li", {}, [
    make("button", { className: "node", title: node.id, onclick }, [text]),
    make("small", {}, [note]),
  ]);
}

/** @param {import("./model.js").GraphNode | null} node */
export function select(node) {
  state.selected = node && isVisible(node) ? node : null;
  inspector.hidden = !node;
  if (node) {
    describe(node);
    reveal(node);
  }
  redraw();
}

/** @param {import("./model.js").GraphNode} node */
function describe(node) {
  /** @type {(title: string, entries: HTMLElement[]) => HTMLElement} */
  const section = (title, entries) =>
    make("section", { ariaLabel: title }, [
      make("h2", { className: title.toLowerCase() }, [`${title} (${entries.length})`]),
      make("ul", {}, entries),
    ]);
  /** @param {import("./model.js").Link} link */
  const linkEntry = (link) => nodeEntry(link.node, link.node.id, link.kinds);
  /** @param {string} text */
  const textEntry = (text) => make("li", {}, [text]);
  const close = () => {
    select(null);
    canvas.focus();
  };

  const kind = data.kinds.find(({ name }) => name === node.kind)?.title;
  const isCut = !node.files && node.degree > node.links.length + node.backlinks.length;
  const facts = [
    node.files ? `${node.files} folded files` : kind,
    isCut && `${node.degree} edges, not all shown`,
  ];
  const openText = node.url?.startsWith("https:") ? "Open on GitHub" : "Open";
  inspector.replaceChildren(
    make("h2", {}, [node.id, make("button", { ariaLabel: "Close", onclick: close }, ["×"])]),
    make("p", {}, [
      `${facts.filter(Boolean).join(" · ")} `,
      ...(node.url
        ? [make("a", { href: node.url, target: "_blank", rel: "noreferrer" }, [openText])]
        : []),
    ]),
    ...(node.details ? [section("Details", node.details.map(textEntry))] : []),
    ...(node.problems.length ? [section("Problems", node.problems.map(textEntry))] : []),
    section("Links", node.links.map(linkEntry)),
    section("Backlinks", node.backlinks.map(linkEntry)),
  );
  inspector.scrollTop = 0;
}

/**
 * Pans a node into view if it is off the canvas or under the panel.
 * @param {import("./model.js").GraphNode} node
 */
function reveal(node) {
  pan(0, 0);
  const { x, y } = toScreen(node);
  const [width, height] = [canvas.clientWidth - inspector.offsetWidth, canvas.clientHeight];
  if (x < 0 || x > width || y < 0 || y > height) pan(width / 2 - x, height / 2 - y);
}
