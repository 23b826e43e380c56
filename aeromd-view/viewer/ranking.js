// Finds nodes by name. The closest name comes first, however little its node is used.
import { model } from "./model.js";
import { hiddenBy } from "./state.js";

/** @typedef {{path: string, name: string, stem: string}} Spelling */

/** @type {WeakMap<import("./model.js").GraphNode[], Spelling[]>} */
const spellings = new WeakMap();

/** @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** @param {import("./model.js").GraphNode} node */
function spell(node) {
  const name = plain(node.label);
  const stem = name.replace(node.isFile ? /\.[^.]*$/ : /^.*[./]/, "");
  return {
    path: plain(node.work ? [node.id, node.work.details[0]].join(" ") : node.id),
    name,
    stem,
  };
}

/**
 * Every node that fits a query, best first. Hidden ones are among them.
 * @param {string} query
 */
export function search(query) {
  const [typed, wanted] = [query.trim(), plain(query.trim())];
  if (!wanted) return [];
  const words = wanted.split(/\s+/);
  const spelled = spellings.get(model.nodes) ?? model.nodes.map(spell);
  spellings.set(model.nodes, spelled);

  const found = [];
  for (const node of model.nodes) {
    const { path, name, stem } = spelled[node.number];
    if (!node.parent || node.isRun || !words.every((word) => path.includes(word))) continue;
    // A file's name alone does not find all its symbols.
    const isNamed = words.some((word) => name.includes(word.slice(word.indexOf("#") + 1)));
    if (node.symbol && path !== wanted && !isNamed) continue;
    const closeness = [
      node.id === typed && !node.symbol,
      node.label === typed && node.isFile,
      path === wanted || (name === wanted && node.isFile),
      node.label === typed || (stem === wanted && node.isFile),
      name === wanted || stem === wanted || path.endsWith(`/${wanted}`),
      name.startsWith(wanted) || stem.startsWith(wanted),
      words.every((word) => name.includes(word)),
      true,
    ].indexOf(true);
    const demerits = [hiddenBy(node), node.symbol, node.isAside].map((it) => Number(Boolean(it)));
    found.push({ node, order: [closeness, ...demerits, -node.incoming.length, path.length] });
  }
  found.sort((a, b) => a.order.reduce((sign, value, at) => sign || value - b.order[at], 0));
  return found.map((it) => it.node);
}
