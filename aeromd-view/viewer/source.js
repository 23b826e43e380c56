// The pane that shows a file's text, while the page is served.
import { byId } from "./dom.js";
import { model } from "./model.js";
import { askServer } from "./server.js";
import { state } from "./state.js";

/** What the pane shows, or has asked for. */
let wanted = { path: "", line: 0 };
let shownText = "";

/** @param {boolean} mayHaveChanged Whether to ask again for the file that is shown. */
export async function showSource(mayHaveChanged = false) {
  const { source: path, line } = state;
  const pane = byId("source", HTMLElement);
  pane.hidden = !path || !model.data.start.isServed;
  const hasMoved = path !== wanted.path || line !== wanted.line;
  if (!hasMoved && !mayHaveChanged) return;
  if (hasMoved) wanted = { path, line };
  const asked = wanted;
  if (pane.hidden) return;

  const { text, trouble } = await askServer(`source/${encodeURIComponent(path)}`);
  // To write the same text again would clear the reader's selection.
  if (asked !== wanted || (!hasMoved && shownText === (trouble || text))) return;
  shownText = trouble || text;
  const lines = shownText.replace(/\r?\n$/, "").split(/\r\n|\r|\n/);
  byId("source-path", HTMLElement).textContent = path;
  byId("source-text", HTMLElement).textContent = lines.join("\n");
  byId("source-numbers", HTMLElement).textContent = trouble
    ? ""
    : lines.map((_, at) => at + 1).join("\n");

  const mark = byId("source-line", HTMLElement);
  mark.hidden = Boolean(trouble) || line < 1 || line > lines.length;
  mark.style.setProperty("--line-number", `${line}`);
  const scroller = byId("source-body", HTMLElement);
  if (hasMoved) scroller.scrollTo(0, mark.hidden ? 0 : mark.offsetTop - scroller.clientHeight / 3);
}
