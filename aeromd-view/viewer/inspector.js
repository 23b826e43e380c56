// The panel that describes the selected node or edge.
import { askPath, askWhyAlive, close, open, select, showDiagram } from "./actions.js";
import { canvas } from "./camera.js";
import { button, byId, counted, figure, fill, make } from "./dom.js";
import { openInHost } from "./host.js";
import { addressOf, model, nodeOf } from "./model.js";
import { edgeButton, nodeRow, outsideLink, problemRow, problemText } from "./rows.js";
import { quotation, remark, section, titleOf } from "./rows.js";
import { scene } from "./scene.js";
import { change, hiddenBy, isOpen, selectedNode, state } from "./state.js";
import { edgesBetween, edgesOf, farEnd, leavesOf } from "./walks.js";

/**
 * @typedef {import("./model.js").GraphNode} Inspected
 * @typedef {import("./model.js").Edge} InspectedEdge
 */

export const inspector = byId("inspector", HTMLElement);

export function showInspector() {
  const [node, target] = [selectedNode(), nodeOf(state.target)];
  inspector.hidden = !node;
  fill(inspector, !node ? [] : target ? describeEdge(node, target) : describeNode(node));
}

/** @param {string} text */
function heading(text) {
  const dismiss = () => {
    select(null);
    canvas.focus();
  };
  const closer = button("×", dismiss, { ariaLabel: "Close the inspector", className: "quiet" });
  return make("div", { className: "heading" }, [make("h2", {}, [text]), closer]);
}

/**
 * @param {Inspected} source
 * @param {Inspected} target
 */
function describeEdge(source, target) {
  const edges = edgesBetween(source, target);
  edges.sort((a, b) => Number(a.source.isAside) - Number(b.source.isAside));
  const lines = edges.flatMap((edge) => edge.lines.map((line) => ({ edge, line })));
  /** @param {typeof lines[number]} it */
  const lineRow = ({ edge, line }) => {
    const { file } = edge.source;
    const problems = file.problems.filter(
      (it) => it.line === line && it.target === edge.target.number,
    );
    return make("li", { className: "lines" }, [
      quotation(file, line),
      edge.target !== target && make("small", {}, [`to ${edge.target.id}`]),
      ...problems.map(problemText),
    ]);
  };
  const kinds = new Set(edges.flatMap((edge) => edge.kinds.split(", ")));
  return [
    heading(`${source.label} → ${target.label}`),
    remark(edges.length ? [...kinds].join(", ") : "Nothing leads from one to the other."),
    make("ul", {}, [nodeRow(source, "from"), nodeRow(target, "to")]),
    section("Lines", lines, lineRow, { first: 40 }),
  ];
}

/** @param {Inspected} node */
function describeNode(node) {
  const hidden = hiddenBy(node);
  const facts = [
    node.symbol?.kind ??
      (node.isFolder ? counted(leavesOf(node).length, "file") : titleOf(node.kind)),
    ...node.roles,
    node.isRun && "a run of names",
  ];
  const unhide = () => change({ hidden: state.hidden.filter((name) => name !== hidden) });
  return [
    heading(node.label),
    make("p", { className: "path" }, [
      node.isRun || node.id.startsWith("/") ? node.place : node.id,
    ]),
    remark(facts.filter(Boolean).join(" · ")),
    hidden &&
      make("p", { className: "notice" }, [
        `The filters hide it with ${titleOf(hidden)}. `,
        button("Show them", unhide, { className: "link" }),
      ]),
    make("div", { className: "actions" }, actionsOn(node)),
    ...(node.isFolder
      ? folderSections(node)
      : node.symbol
        ? symbolSections(node)
        : fileSections(node)),
  ];
}

/** @param {Inspected} node */
function actionsOn(node) {
  const [address, { isServed, isMounted }] = [addressOf(node), model.data.start];
  const source = { source: node.file.id, line: node.symbol?.line ?? 0 };
  const isShownOpen = scene.isMap && isOpen(node);
  return [
    node.isFolder && !isShownOpen && button("Open folder", () => open(node)),
    isShownOpen && button("Close folder", () => close(node)),
    node.isFile && node.children.length > 0 && button("Symbols", () => open(node)),
    !node.isFolder && button("Local graph", () => showDiagram("around", node)),
    isServed && node.file.isFile && button("Source", () => change(source)),
    isMounted &&
      node.file.isFile &&
      button("Open file", () => openInHost(source.source, source.line)),
    model.data.dead.steps[node.number] && button("Why is this alive?", () => askWhyAlive(node)),
    button("Path from", () => askPath({ from: node.id })),
    button("Path to", () => askPath({ to: node.id })),
    address && outsideLink(node.work ? "Open on GitHub" : "Open file", address),
  ];
}

/**
 * The other ends of some edges, without those that the filters hide.
 * @param {string} title
 * @param {InspectedEdge[]} edges
 * @param {import("./walks.js").Direction} direction
 * @param {(edge: InspectedEdge) => string} noteOf
 */
function edgeSection(title, edges, direction, noteOf = (edge) => edge.kinds) {
  /** @param {InspectedEdge} edge */
  const isAside = (edge) => Number(farEnd(edge, direction).isAside);
  const shown = edges.filter((edge) => !hiddenBy(farEnd(edge, direction)));
  shown.sort((a, b) => isAside(a) - isAside(b));
  /** @param {InspectedEdge} edge */
  const rowOf = (edge) =>
    nodeRow(farEnd(edge, direction), edgeButton(noteOf(edge), edge.source, edge.target));
  const hidden = edges.length - shown.length;
  return [
    section(title, shown, rowOf, { tone: direction }),
    hidden > 0 && remark(`${title}: the filters hide ${figure(hidden)}.`),
  ];
}

/** @param {Inspected} file */
function fileSections(file) {
  const isCode = [...file.incoming, ...file.outgoing].some((it) => /import|require/.test(it.kinds));
  const [users, used] =
    isCode || file.children.length ? ["Used by", "Uses"] : ["Backlinks", "Links"];
  /** @param {import("./model.js").Problem} problem */
  const isChosen = (problem) => `${problem.path}:${problem.line}` === state.problem;
  const chosen = file.problems.filter(isChosen);
  const problems = [...chosen, ...file.problems.filter((it) => !isChosen(it))];
  /** @param {import("./model.js").Problem} problem */
  const ownProblemRow = (problem) =>
    make("li", { className: "lines", ariaCurrent: `${isChosen(problem)}` }, [
      problemText(problem),
      quotation(file, problem.line),
    ]);
  /** @param {Inspected["indirect"][number]} use */
  const indirectRow = ({ user, barrel }) => nodeRow(user, edgeButton(barrel.label, user, barrel));
  const indirect = file.indirect.filter(({ user }) => !hiddenBy(user));
  return [
    section("Details", file.work?.details ?? [], (text) => make("li", {}, [text])),
    section("Problems", problems, ownProblemRow, {
      first: Math.max(chosen.length, 5),
      tone: "problem",
    }),
    ...edgeSection(users, file.incoming, "incoming"),
    section("Used through a barrel", indirect, indirectRow, { tone: "incoming" }),
    ...edgeSection(used, file.outgoing, "outgoing"),
    file.incoming.length + file.outgoing.length === 0 && remark("No edge leads to it or from it."),
    section("Symbols", file.children, symbolRow),
  ];
}

/** @param {Inspected} node */
const symbolRow = (node) => nodeRow(node, node.symbol?.kind, "");

/** @param {Inspected} node */
function symbolSections(node) {
  /** @param {InspectedEdge} edge */
  const sortOf = ({ kinds }) =>
    /call|construction|decorator|jsx/.test(kinds) ? "call" : kinds === "override" ? kinds : "other";
  /** @type {(edges: InspectedEdge[], sort: string) => InspectedEdge[]} */
  const only = (edges, sort) => edges.filter((edge) => sortOf(edge) === sort);
  const bases = node.outgoing.filter((edge) => edge.kinds.includes("override"));
  const throughBases = bases.flatMap((base) => only(base.target.incoming, "call"));
  const callers = [
    ...only(node.incoming, "call"),
    ...throughBases.filter((it) => it.source !== node),
  ];
  /** @param {InspectedEdge} edge */
  const how = (edge) => (edge.target === node ? edge.kinds : `through ${edge.target.label}`);
  const members = node.file.children.filter((other) => other.label.startsWith(`${node.label}.`));
  const doubts = model.data.doubts[node.symbol?.doubts ?? -1] ?? [];
  /** @param {[file: number, line: number]} place */
  const doubtRow = ([file, line]) =>
    make("li", { className: "lines" }, [quotation(model.nodes[file], line)]);
  return [
    ...edgeSection("Callers", callers, "incoming", how),
    ...edgeSection("Callees", only(node.outgoing, "call"), "outgoing"),
    ...edgeSection("Overridden by", only(node.incoming, "override"), "incoming"),
    ...edgeSection("Overrides", bases, "outgoing"),
    ...edgeSection("Otherwise used by", only(node.incoming, "other"), "incoming"),
    ...edgeSection("Otherwise uses", only(node.outgoing, "other"), "outgoing"),
    section("Members", members, symbolRow),
    node.incoming.length === 0 && remark("No use of it is known."),
    section(
      "Doubts",
      doubts.filter(([file]) => !hiddenBy(model.nodes[file])),
      doubtRow,
      { first: 5, tone: "warning" },
    ),
    doubts.length > 0 &&
      remark(
        "These use its name, and may mean it. `aeromd refs` also searches strings and templates.",
      ),
  ];
}

/** @param {Inspected} folder */
function folderSections(folder) {
  /** @type {(title: string, direction: import("./walks.js").Direction) => import("./dom.js").Content} */
  const neighbors = (title, direction) => {
    /** @type {Map<Inspected, number>} */
    const counts = new Map();
    for (const edge of edgesOf(folder, direction)) {
      const other = scene.standIn(farEnd(edge, direction))?.node;
      if (other) counts.set(other, (counts.get(other) ?? 0) + 1);
    }
    /** @param {[Inspected, number]} entry */
    const rowOf = ([other, count]) => {
      const [source, target] = direction === "outgoing" ? [folder, other] : [other, folder];
      return nodeRow(other, edgeButton(counted(count, "edge"), source, target));
    };
    const heaviest = [...counts].sort((a, b) => b[1] - a[1]);
    return section(title, heaviest, rowOf, { first: 5, tone: direction });
  };
  const problems = leavesOf(folder).flatMap((file) => file.problems);
  return [
    section("Contents", folder.children, partRow, { first: 15 }),
    neighbors("Used by", "incoming"),
    neighbors("Uses", "outgoing"),
    section("Problems", problems, problemRow, { first: 5, tone: "problem" }),
  ];
}

/**
 * A row of a folder's contents, which opens it if it is a folder.
 * @param {Inspected} part
 */
export const partRow = (part) =>
  part.isFolder
    ? nodeRow(part, figure(leavesOf(part).length), "", () => open(part))
    : nodeRow(part, "", "");
