// The toolbar, the legend and the search.
import { canvas, fit, zoom } from "./camera.js";
import { redraw } from "./draw.js";
import { make, nodeEntry, select } from "./inspector.js";
import { byId, currentLayout, data, isVisible, nodes, refilter, state } from "./model.js";

const search = byId("search", HTMLInputElement);

/** Brings the lists and the status line up to date. */
export function refresh() {
  const LISTED = 40;
  refilter(search.value);
  const listed = [...(state.matches ?? state.visible)].slice(0, LISTED);
  byId("results-heading", HTMLElement).textContent = state.matches
    ? `Matches (${state.matches.size})`
    : "Best connected";
  byId("results", HTMLElement).replaceChildren(
    ...listed.map((node) => nodeEntry(node, node.label, `${node.degree}`)),
  );

  const edges = data.edges.filter(
    ([source, target]) => isVisible(nodes[source]) && isVisible(nodes[target]),
  );
  const counts = `Nodes: ${state.visible.length} of ${nodes.length} · Edges: ${edges.length}`;
  byId("status", HTMLElement).textContent = [counts, ...data.notes].join(" · ");
  redraw();
}

export function setUpLegend() {
  /** @param {(kind: string) => boolean} isShown */
  const show = (isShown) => {
    const before = currentLayout();
    state.hidden = new Set(data.kinds.map((kind) => kind.name).filter((name) => !isShown(name)));
    boxes.forEach((box, name) => (box.checked = !state.hidden.has(name)));
    if (state.selected && !isVisible(state.selected)) select(null);
    if (currentLayout() !== before) fit(true);
    refresh();
  };
  /** @type {Map<string, HTMLInputElement>} */
  const boxes = new Map();
  for (const { name, title, color } of data.kinds) {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true });
    box.onchange = () => show((kind) => boxes.get(kind)?.checked ?? true);
    const swatch = make("span", { className: "swatch" });
    swatch.style.background = color;
    const count = make("small", {}, [`${nodes.filter((node) => node.kind === name).length}`]);
    const only = make(
      "button",
      { ariaLabel: `Only ${title}`, onclick: () => show((kind) => kind === name) },
      ["Only"],
    );
    byId("legend", HTMLElement).append(
      make("li", {}, [make("label", {}, [box, swatch, title]), count, only]),
    );
    boxes.set(name, box);
  }
  byId("show-all", HTMLButtonElement).onclick = () => show(() => true);
}

export function setUpToolbar() {
  const [layout, preset] = ["layout", "preset"].map((id) => byId(id, HTMLSelectElement));
  const rearrange = () => {
    Object.assign(state, { layout: layout.value, preset: preset.value });
    preset.disabled = layout.value !== "network";
    fit(true);
    redraw();
  };
  [layout.value, preset.value] = [state.layout, state.preset];
  layout.onchange = preset.onchange = rearrange;
  rearrange();

  const root = document.documentElement.dataset;
  root.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const buttons = {
    "zoom-in": () => zoom(1.5),
    "zoom-out": () => zoom(1 / 1.5),
    fit: () => fit(false),
    theme: () => (root.theme = root.theme === "dark" ? "light" : "dark"),
  };
  for (const [id, action] of Object.entries(buttons)) {
    byId(id, HTMLButtonElement).onclick = () => {
      action();
      redraw();
    };
  }
}

export function setUpSearch() {
  search.oninput = () => {
    select(null);
    refresh();
  };
  search.onkeydown = (event) => {
    if (event.key === "Enter") select([...(state.matches ?? [])][0] ?? null);
  };
  document.onkeydown = (event) => {
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
    } else if (event.key === "Escape") {
      search.value = "";
      select(null);
      refresh();
      canvas.focus();
    }
  };
}
