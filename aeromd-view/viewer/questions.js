// The questions along the top, and the panel that answers the current one in words.
import { ask, askPath, reframe, showDiagram } from "./actions.js";
import { button, byId, counted, figure, fill, make, swatch } from "./dom.js";
import { partRow } from "./inspector.js";
import { deadCount, deadList } from "./liveness.js";
import { chosenCode, problemsOf, shownCycles } from "./marks.js";
import { model, nodeOf } from "./model.js";
import { nodeField } from "./picker.js";
import { edgeButton, gaps, growingList, hiddenCount, nodeRow } from "./rows.js";
import { passesFilters, problemRow, remark, section } from "./rows.js";
import { askedPath } from "./scene.js";
import { hiddenBy, state } from "./state.js";

/** @typedef {{title: string, count?: () => number, answer: () => import("./dom.js").Content[]}} Question */

/** @type {Record<string, Question>} */
const QUESTIONS = {
  overview: { title: "Overview", answer: overview },
  problems: { title: "Problems", count: () => problemsOf("").length, answer: problemList },
  cycles: { title: "Cycles", count: () => model.data.cycles.length, answer: cycleList },
  layers: { title: "Layer rules", count: () => problemsOf("layer").length, answer: layerList },
  dead: { title: "Dead code", count: deadCount, answer: deadList },
  hotspots: { title: "Hotspots", answer: hotspotList },
  path: { title: "Path", answer: pathSteps },
  change: {
    title: "Change",
    count: () => model.data.change?.files.length ?? 0,
    answer: changeList,
  },
};

export const questionNames = () => Object.keys(QUESTIONS);

/** What the panel shows, so that it is made again only when that changes. */
let answered = { key: "", model: {} };

export function showQuestion() {
  const { question, code, only, hidden, from, to, drawing, subject } = state;
  const key = JSON.stringify([
    question,
    code,
    only,
    hidden,
    from,
    to,
    drawing === "alive" && subject,
  ]);
  if (key === answered.key && model === answered.model) return;
  answered = { key, model };

  const current = questionNames().includes(question) ? question : "overview";
  const tabs = questionNames().map((name) => {
    const { title, count } = QUESTIONS[name];
    const tab = button(title, () => ask(name), {
      id: `ask-${name}`,
      ariaCurrent: `${name === current}`,
    });
    if (count?.()) tab.append(" ", make("small", {}, [figure(count())]));
    return tab;
  });
  fill(byId("questions", HTMLElement), tabs);
  const { title, answer } = QUESTIONS[current];
  fill(byId("answer", HTMLElement), [make("h2", {}, [title]), ...answer()]);
  document.body.dataset.question = current;
}

/** @param {[file: number, users: number]} entry */
function usedRow([file, users]) {
  const direct = users - model.nodes[file].indirect.length;
  const share = direct < users ? `, ${figure(direct)} directly` : "";
  return nodeRow(model.nodes[file], `by ${figure(users)}${share}`);
}

function overview() {
  const { kinds, mostUsed, notes } = model.data;
  const legend = kinds.map(({ name, title, color }) => {
    const count = model.parts.filter((node) => node.kind === name).length;
    return make("li", {}, [swatch(color), title, make("small", {}, [figure(count)])]);
  });
  const used = mostUsed.filter(([file]) => !hiddenBy(model.nodes[file]));
  return [
    make("ul", { className: "legend" }, legend),
    gaps(notes),
    kinds.length > 0 &&
      remark("Double-click a folder or a file to open it. Click an arrow for its lines."),
    section("Most used", used, usedRow, { first: 8 }),
    section("Contents", model.top.children, partRow, { first: 20 }),
  ];
}

function onlyMarked() {
  const box = make("input", { id: "only", type: "checkbox", checked: state.only });
  box.onchange = () => reframe({ only: box.checked });
  return make("label", {}, [box, "Draw only these files"]);
}

/** @param {import("./model.js").Problem[]} problems */
function listed(problems) {
  const order = ["error", "warning", "note"];
  const shown = problems.filter((problem) => passesFilters(problem.path));
  /** @param {import("./model.js").Problem} problem */
  const rank = ({ severity, path }) =>
    2 * order.indexOf(severity) + Number(nodeOf(path)?.isAside ?? 0);
  shown.sort((a, b) => rank(a) - rank(b));
  return [hiddenCount(problems.length - shown.length), growingList(shown, problemRow, 50)];
}

function problemList() {
  const { problems, notes } = model.data;
  if (!problems.length) return [remark("No problem was found."), gaps(notes)];
  const codes = ["", ...new Set(problems.map((problem) => problem.code))];
  const options = codes.map((code) => {
    const text = `${code || "Every kind"} (${figure(problemsOf(code).length)})`;
    return make("option", { value: code, selected: code === chosenCode() }, [text]);
  });
  const menu = make("select", { id: "code", ariaLabel: "Kind of problem" }, options);
  menu.onchange = () => reframe({ code: menu.value });
  return [
    make("div", { className: "actions" }, [menu, onlyMarked()]),
    ...listed(problemsOf(chosenCode())),
  ];
}

function layerList() {
  const problems = problemsOf("layer");
  if (problems.length) return [onlyMarked(), ...listed(problems)];
  return [
    remark(
      "No import breaks a rule. Rules are the `layers`, `forbid` and `acyclic` of `aeromd.toml`.",
    ),
  ];
}

function cycleList() {
  const cycles = shownCycles().sort((a, b) => b.files.length - a.files.length);
  const meaning = remark(
    "A cycle is files that import one another while they load. Lazy and type-only imports make none.",
  );
  if (!model.data.cycles.length) return [remark("No cycle was found."), meaning];
  /** @param {import("./model.js").Cycle} cycle */
  const cycleRow = ({ files, example }) => {
    const loop = [...example, example[0]].map((file) => model.nodes[file]);
    const draw = () => showDiagram("cycle", loop[0], { selected: "" });
    const steps = loop.map((file) => file.label).join(" → ");
    return nodeRow(loop[0], counted(files.length, "file"), `${loop[0].place} · ${steps}`, draw);
  };
  const hidden = hiddenCount(model.data.cycles.length - cycles.length);
  return [meaning, onlyMarked(), hidden, growingList(cycles, cycleRow, 50)];
}

function hotspotList() {
  const { hotspots, notes } = model.data.history;
  const rows = hotspots.flatMap(({ path, commits, churn, worst }) => {
    const file = nodeOf(path);
    if (!file || hiddenBy(file)) return [];
    const complexity = worst && `${worst[0]} has complexity ${worst[1]}`;
    const facts = [file.place, `${counted(churn, "line")} changed`, complexity];
    return [nodeRow(file, counted(commits, "commit"), facts.filter(Boolean).join(" · "))];
  });
  return [
    remark(["The files that change most, weighted by how complex they are.", ...notes].join(" ")),
    rows.length > 0 && onlyMarked(),
    make("ul", {}, rows),
  ];
}

function changeList() {
  const { change } = model.data;
  if (!change) return [remark("`aeromd view --since REV` shows a change, and what it reaches.")];
  /** What is gone, or is in a format that is not read, has no node. @type {(id: string, note: string, why?: string) => HTMLElement} */
  const rowOf = (id, note, why) => {
    const node = nodeOf(id);
    const place = [node?.place, why?.replaceAll("`", "")].filter(Boolean).join(" · ");
    if (node) return nodeRow(node, note, place);
    const name = make("span", { className: "name" }, [id, place && make("small", {}, [place])]);
    return make("li", {}, [name, make("small", { className: "note" }, [note])]);
  };
  /** @type {(title: string, files: import("./model.js").Affected[]) => import("./dom.js").Content} */
  const reach = (title, files) =>
    section(
      title,
      files.filter((it) => passesFilters(it.path)),
      (it) => rowOf(it.path, "", it.reason),
      { tone: "accent" },
    );
  return [
    remark(`${counted(change.files.length, "file")} changed since \`${change.since}\`.`),
    gaps([change.gap]),
    change.files.length > 0 && onlyMarked(),
    section("Broken", change.broken, problemRow, { tone: "problem" }),
    section("Changed files", change.files, (it) => rowOf(it.path, it.status), { tone: "warning" }),
    section(
      "Changed symbols",
      change.symbols,
      (it) => rowOf(model.nodes[it.node ?? -1]?.id ?? it.id, it.status),
      {
        tone: "warning",
      },
    ),
    reach("Code that it reaches", change.code),
    reach("Tests that it reaches", change.tests),
    reach("Documents that it reaches", change.documents),
  ];
}

function pathSteps() {
  /** @type {(end: "from" | "to", title: string) => HTMLElement} */
  const endPicker = (end, title) =>
    nodeField({ id: `path-${end}`, title, value: state[end] }, ({ id }) =>
      askPath(end === "from" ? { from: id } : { to: id }),
    );
  const { nodes, verdict } = askedPath() ?? { nodes: [], verdict: "Choose both ends." };
  const rows = nodes.map((node, step) => {
    const next = nodes[step + 1];
    const edge =
      node.outgoing.find((it) => it.target === next) ??
      node.incoming.find((it) => it.source === next);
    const text = edge && `${edge.kinds} ${edge.source === node ? "↓" : "↑"}`;
    return nodeRow(node, text && edgeButton(text, edge.source, edge.target));
  });
  const swap = button("Swap", () => askPath({ from: state.to, to: state.from }), { id: "swap" });
  return [
    endPicker("from", "From"),
    endPicker("to", "To"),
    swap,
    remark(verdict),
    make("ul", {}, rows),
  ];
}
