// The pane that shows a file's text, while the page is served.
import { byId } from "./dom.js";
import { model } from "./model.js";
import { askServer } from "./server.js";
import { state } from "./state.js";

/** What the pane shows, or has asked for. */
let wanted = { path: "", line: 0, model: {} };

export async function showSource() {
  const { source: path, line } = state;
  const pane = byId("source", HTMLElement);
  pane.hidden = !path || !model.data.start.isServed;
  const hasMoved = path !== wanted.path || line !== wanted.line;
  if (!hasMoved && model === wanted.model) return;
  const asked = (wanted = { path, line, model });
  if (pane.hidden) return;

  const { text, trouble } = await askServer(`source/${encodeURIComponent(path)}`);
  if (asked !== wanted) return;
  // The next change of state asks again.
  if (trouble) wanted = { ...wanted, model: {} };
  const lines = (trouble || text).replace(/\r?\n$/, "").split(/\r\n|\r|\n/);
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
