// Hides kinds of node, and puts tests and the like aside.
import { reframe } from "./actions.js";
import { button, byId, figure, fill, make, swatch } from "./dom.js";
import { model } from "./model.js";
import { ROLES, titleOf } from "./rows.js";
import { state } from "./state.js";

export function showFilters() {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const node of model.parts.filter((it) => !it.isFolder)) {
    for (const name of [node.kind, ...node.roles]) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const kinds = model.data.kinds.map((kind) => kind.name);
  const roles = Object.keys(ROLES).filter((role) => counts.has(role));
  /** @param {string[]} names */
  const hiddenBut = (names) => state.hidden.filter((name) => !names.includes(name));

  /** @type {(name: string, color?: string) => import("./dom.js").Content[]} */
  const toggle = (name, color) => {
    const checked = !state.hidden.includes(name);
    const box = make("input", { id: `show-${name}`, type: "checkbox", checked });
    box.onchange = () => reframe({ hidden: checked ? [...state.hidden, name] : hiddenBut([name]) });
    const label = make("label", {}, [box, color && swatch(color), titleOf(name)]);
    return [label, make("small", {}, [figure(counts.get(name) ?? 0)])];
  };
  const kindRows = model.data.kinds.map(({ name, title, color }) => {
    const isolate = () =>
      reframe({ hidden: [...hiddenBut(kinds), ...kinds.filter((it) => it !== name)] });
    const only = button("Only", isolate, { id: `only-${name}`, ariaLabel: `Only ${title}` });
    return make("li", {}, [...toggle(name, color), only]);
  });
  const roleRows = roles.map((role) => make("li", {}, toggle(role)));
  const putAside = () => reframe({ hidden: [...hiddenBut(roles), ...roles] });
  fill(byId("filters", HTMLElement), [
    make("ul", {}, kindRows),
    roles.length > 0 && make("ul", {}, roleRows),
    make("div", { className: "actions" }, [
      button("Show all", () => reframe({ hidden: [] }), { id: "show-all" }),
      roles.length > 0 && button("Put these aside", putAside, { id: "put-aside" }),
    ]),
  ]);
  byId("hidden-count", HTMLElement).textContent = state.hidden.length
    ? `${state.hidden.length}`
    : "";
}
