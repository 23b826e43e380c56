import { begin, fit, reveal } from "./actions.js";
import { canvas, measureCanvas, restoreCamera } from "./camera.js";
import { setUpControls } from "./controls.js";
import { byId } from "./dom.js";
import { redraw } from "./draw.js";
import { showFilters } from "./filters.js";
import { listenToPointer } from "./gestures.js";
import { followHost } from "./host.js";
import { inspector, showInspector } from "./inspector.js";
import { listenToKeys } from "./keys.js";
import { load, model, nodeOf } from "./model.js";
import { showQuestion } from "./questions.js";
import { scene, updateScene } from "./scene.js";
import { followServer } from "./server.js";
import { showSource } from "./source.js";
import { showStage } from "./stage.js";
import { readAddress, startState } from "./state.js";

/** Brings the whole page in line with the state. */
function showPage() {
  const focused = document.activeElement;
  updateScene();
  showQuestion();
  showInspector();
  showFilters();
  showSource();
  showStage();
  measureCanvas();
  redraw();
  // The control that was used may have been made again, or be gone.
  if (focused instanceof HTMLElement && !focused.checkVisibility()) {
    (document.getElementById(focused.id) ?? (inspector.hidden ? canvas : inspector)).focus();
  }
}

const embedded = byId("data", HTMLScriptElement).text;
load(JSON.parse(embedded));
startState(showPage);
showPage();
setUpControls();
listenToPointer();
listenToKeys();
if (!restoreCamera()) begin();
new ResizeObserver(redraw).observe(canvas);

window.onpopstate = () => {
  readAddress();
  showPage();
  if (!restoreCamera()) begin();
};

/** @param {import("./model.js").Data} data */
function update(data) {
  const wasEmpty = !scene.shapes.length;
  load(data);
  showPage();
  if (wasEmpty) fit(false);
}

/** @param {string} path */
function showActive(path) {
  const file = nodeOf(path);
  if (file) reveal(file);
}

if (model.data.start.isServed) followServer(embedded, update);
if (model.data.start.isMounted) followHost(update, showActive);
