import { begin, reveal } from "./actions.js";
import { canvas, measureCanvas, restoreCamera } from "./camera.js";
import { setUpControls } from "./controls.js";
import { byId } from "./dom.js";
import { redraw } from "./draw.js";
import { showFilters } from "./filters.js";
import { fit } from "./framing.js";
import { listenToPointer } from "./gestures.js";
import { followHost } from "./host.js";
import { inspector, showInspector } from "./inspector.js";
import { listenToKeys } from "./keys.js";
import { load, model, nodeOf } from "./model.js";
import { showQuestion } from "./questions.js";
import { currentReading, resumeReading } from "./reading.js";
import { scene, updateScene } from "./scene.js";
import { followServer } from "./server.js";
import { showSource } from "./source.js";
import { showStage } from "./stage.js";
import { readAddress, startState, state } from "./state.js";

/** What each panel is about. While that stays, so does the reader's place in it. */
let subjects = ["", ""];

/**
 * Brings the whole page in line with the state.
 * @param {import("./reading.js").Reading | null} [earlier] Where the reader was, before Back.
 */
function showPage(earlier) {
  const [focused, reading, before] = [
    document.activeElement,
    earlier ?? currentReading(),
    subjects,
  ];
  updateScene();
  showQuestion();
  showInspector();
  showFilters();
  showSource();
  showStage();
  subjects = [
    JSON.stringify([state.question, state.code]),
    JSON.stringify([state.selected, state.target, state.problem]),
  ];
  [byId("answer", HTMLElement), inspector].forEach((panel, at) => {
    if (earlier || subjects[at] === before[at]) resumeReading(reading, panel);
    else panel.scrollTop = 0;
  });
  measureCanvas();
  redraw();
  // The control that was used may have been made again, or be gone.
  const isLost = document.activeElement === focused || document.activeElement === document.body;
  if (isLost && focused instanceof HTMLElement && !focused.checkVisibility()) {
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

window.onpopstate = (event) => {
  readAddress();
  showPage(event.state);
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

if (model.data.start.isServed) followServer(embedded, update, () => showSource(true));
if (model.data.start.isMounted) followHost(update, showActive);
