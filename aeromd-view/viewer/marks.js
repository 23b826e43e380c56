// What the current question points out. A folder carries the marks of all that it holds.
import { model, nodeOf } from "./model.js";
import { hiddenBy, state } from "./state.js";

/**
 * @typedef {import("./model.js").GraphNode} Marked
 * @typedef {"problem" | "warning" | "accent"} Tone
 * @typedef {{count: number, tone: Tone, heat: number}} Mark
 */

/** @type {Tone[]} A folder counts only the first that it holds. */
const TONES = ["problem", "warning", "accent"];

export class Marks {
  /** @type {Map<Marked, Mark>} */
  nodes = new Map();
  /** @type {[Marked, Marked][]} */
  edges = [];
  /** @type {Tone} */
  edgeTone = "problem";
  /** Whether all else fades. */
  isAnswer = true;
  /** Whether the accent marks only what the other marks lead to. */
  hasReach = false;

  /**
   * @param {Marked | null | undefined} node
   * @param {Tone} tone
   * @param {number} heat From 0 to 1.
   */
  add(node, tone, heat = 0) {
    if (!node || hiddenBy(node)) return;
    for (const holder of [...node.ancestors, node]) {
      const old = this.nodes.get(holder);
      if (!old || TONES.indexOf(tone) < TONES.indexOf(old.tone)) {
        this.nodes.set(holder, { count: 1, tone, heat });
      } else if (tone === old.tone) {
        this.nodes.set(holder, { count: old.count + 1, tone, heat: Math.max(heat, old.heat) });
      }
    }
  }

  /** @param {import("./model.js").Problem[]} problems */
  addProblems(problems) {
    for (const { path, severity } of problems) this.add(nodeOf(path), toneOf(severity));
  }
}

/** @type {(severity: string) => Tone} */
export const toneOf = (severity) =>
  severity === "error" ? "problem" : severity === "warning" ? "warning" : "accent";

/** @param {string} code Empty for all. */
export const problemsOf = (code) => model.data.problems.filter((it) => !code || it.code === code);

/** The code of problem that the user chose, as long as there is such a problem. */
export const chosenCode = () => (problemsOf(state.code).length ? state.code : "");

/** The cycles whose shortest loop the filters leave whole. */
export const shownCycles = () =>
  model.data.cycles.filter(({ example }) => !example.some((file) => hiddenBy(model.nodes[file])));

/** @param {import("./model.js").Cycle} cycle */
export const loopOf = ({ example }) =>
  example.map(
    (file, at) =>
      /** @type {[Marked, Marked]} */ (
        [file, example[(at + 1) % example.length]].map((end) => model.nodes[end])
      ),
  );

/**
 * @param {Marks} marks
 * @param {import("./model.js").Change} change
 */
function markChange(marks, { files, symbols, broken, code, tests, documents }) {
  const changed = new Set(files.flatMap((file) => nodeOf(file.path) ?? []));
  const reached = new Set([...code, ...tests, ...documents].flatMap((it) => nodeOf(it.path) ?? []));
  marks.addProblems(broken);
  changed.forEach((file) => marks.add(file, "warning", 0.5));
  [...reached].filter((file) => !changed.has(file)).forEach((file) => marks.add(file, "accent"));
  for (const symbol of symbols.flatMap(({ node }) => model.nodes[node ?? -1] ?? [])) {
    marks.nodes.set(symbol, { count: 1, tone: "warning", heat: 0 });
  }
  const edges = [...changed]
    .flatMap((file) => file.incoming)
    .filter((it) => reached.has(it.source));
  marks.edges = edges.map((edge) => [edge.source, edge.target]);
  marks.edgeTone = "accent";
  marks.hasReach = true;
}

/** @param {string} question */
export function marksFor(question) {
  const marks = new Marks();
  const { problems, dead, history, change } = model.data;
  if (question === "problems") {
    marks.addProblems(problemsOf(chosenCode()));
  } else if (question === "layers") {
    marks.addProblems(problemsOf("layer"));
    for (const { path, target } of problemsOf("layer")) {
      const source = nodeOf(path);
      if (source && target !== null) marks.edges.push([source, model.nodes[target]]);
    }
  } else if (question === "cycles") {
    const cycles = shownCycles();
    cycles.flatMap((it) => it.files).forEach((file) => marks.add(model.nodes[file], "problem"));
    marks.edges = cycles.flatMap(loopOf);
  } else if (question === "dead") {
    const items = [...dead.items, ...dead.unusedExports, ...dead.undeclared];
    for (const { node } of items.filter((it) => !it.doubt))
      marks.add(model.nodes[node ?? -1], "warning");
  } else if (question === "hotspots") {
    for (const { path, priority } of history.hotspots) {
      marks.add(nodeOf(path), "warning", priority / history.hotspots[0].priority);
    }
  } else if (question === "change" && change) {
    markChange(marks, change);
  } else {
    marks.addProblems(problems.filter((problem) => problem.severity !== "note"));
    marks.isAnswer = false;
  }
  marks.isAnswer &&= marks.nodes.size > 0;
  return marks;
}
