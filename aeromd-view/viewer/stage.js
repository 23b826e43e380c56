// What surrounds the canvas: the breadcrumbs, the controls of the drawing and the status line.
import { goUp, open } from "./actions.js";
import { button, byId, fill, make, prose } from "./dom.js";
import { model, nodeOf } from "./model.js";
import { DEEPEST, scene } from "./scene.js";
import { selectedNode, state } from "./state.js";

/** @type {Record<string, string>} */
const DIAGRAMS = {
  around: "Local graph",
  file: "Symbols",
  cycle: "Cycle",
  path: "Path",
  alive: "Why it is alive",
};

export function showStage() {
  const here = (scene.isMap ? selectedNode() : nodeOf(state.subject)) ?? model.top;
  const crumbs = [...here.ancestors, here].map((node) =>
    make("li", {}, [
      node.isFolder || node !== here
        ? button(node.label, () => open(node), { className: "quiet" })
        : node.label,
    ]),
  );
  const diagram = !scene.isMap && make("li", {}, [make("b", {}, [DIAGRAMS[state.drawing]])]);
  const trail = fill(byId("crumbs", HTMLElement), [...crumbs, diagram]);
  trail.scrollLeft = trail.scrollWidth;
  byId("up", HTMLButtonElement).onclick = goUp;

  document.body.dataset.drawing = scene.isMap ? "map" : state.drawing;
  byId("layout", HTMLSelectElement).value = state.layout;
  byId("arranging", HTMLFieldSetElement).disabled = !scene.isMap;
  byId("arranging-note", HTMLElement).hidden = scene.isMap;
  byId("motion", HTMLSelectElement).value = state.motion;
  byId("depth", HTMLSelectElement).value = `${Math.min(state.depth, DEEPEST)}`;
  byId("status", HTMLElement).textContent = scene.caption;

  const isEmpty = model.parts.length === 1;
  const why = isEmpty
    ? ["There is no page or code here that AeroMD reads.", ...model.data.notes].join(" ")
    : "The filters hide everything.";
  fill(byId("empty", HTMLElement), prose(why)).hidden = scene.shapes.length > 0;
  document.title = [here.parent && here.label, model.top.label, "AeroMD"]
    .filter(Boolean)
    .join(" · ");
  byId("title", HTMLElement).textContent = model.top.label;
}
