// The answers about dead code: what nothing needs, and why the rest is alive.
import { ask, askWhyAlive, reveal } from "./actions.js";
import { button, make, prose } from "./dom.js";
import { model, nodeOf } from "./model.js";
import { nodeField } from "./picker.js";
import { hiddenCount, nodeRow, passesFilters, remark, section } from "./rows.js";
import { state } from "./state.js";
import { wayFromEntry } from "./walks.js";

/** @type {Record<string, string>} */
const VERDICTS = {
  alive: "is alive. This is a shortest way to it from an entry.",
  "only-tests": "is used only by tests. This is a shortest way to it from one.",
  doubtful: "may be dead. Only a doubt leads to it.",
  dead: "is dead. Nothing leads to it from an entry.",
};

/** How many items `aeromd dead` fails on. */
export function deadCount() {
  const { items, unusedExports, undeclared } = model.data.dead;
  return [...items, ...unusedExports, ...undeclared].filter((item) => !item.doubt).length;
}

/** @param {import("./model.js").DeadItem} item */
function deadRow({ path, line, node, text, doubt }) {
  const name = make("span", { className: "name" }, [
    ...prose(text),
    make("small", {}, [`${path}:${line}`]),
    doubt && make("small", {}, prose(doubt)),
  ]);
  if (node === null) return make("li", {}, [name]);
  const onclick = () => reveal(model.nodes[node]);
  return make("li", {}, [make("button", { className: "row", onclick }, [name])]);
}

/** @param {import("./model.js").GraphNode} subject */
function whyAlive(subject) {
  const { life, way } = wayFromEntry(subject);
  const rows = way.map(({ node, reason }) =>
    nodeRow(node, "", [node.place, reason.replaceAll("`", "")].filter(Boolean).join(" · ")),
  );
  return [
    remark(`\`${subject.label}\` ${VERDICTS[life] ?? "is no symbol and no file of code."}`),
    make("section", { ariaLabel: "Steps" }, [make("ul", {}, rows)]),
    button("List the dead code", () => ask("dead"), { className: "link" }),
  ];
}

export function deadList() {
  const { items, unusedExports, undeclared, onlyTests, failure } = model.data.dead;
  if (failure) return [remark(failure)];
  const subject = state.drawing === "alive" ? nodeOf(state.subject) : null;
  const field = nodeField(
    { id: "why", title: "Why is this alive?", value: subject?.id ?? "" },
    askWhyAlive,
  );
  if (subject) return [field, ...whyAlive(subject)];

  const all = [...items, ...unusedExports, ...undeclared, ...onlyTests];
  /** @type {(title: string, list: import("./model.js").DeadItem[]) => import("./dom.js").Content} */
  const listOf = (title, list) =>
    section(
      title,
      list.filter((it) => passesFilters(it.path)),
      deadRow,
    );
  /** @param {import("./model.js").DeadItem} item */
  const isCertain = (item) => !item.doubt;
  return [
    !deadCount() && remark("Nothing is certainly dead."),
    hiddenCount(all.filter((item) => !passesFilters(item.path)).length),
    listOf("Dead", items.filter(isCertain)),
    listOf("Exported, and imported by nothing", unusedExports.filter(isCertain)),
    listOf("Imported, and declared in no manifest", undeclared.filter(isCertain)),
    listOf("Used only by tests", onlyTests.filter(isCertain)),
    field,
    listOf(
      "In doubt",
      all.filter((item) => !isCertain(item)),
    ),
  ];
}
