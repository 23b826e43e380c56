// d3-force's side of the `layout` suite, with its defaults: d3-force.mjs D3-FORCE-FOLDER GRAPH.json
import { readFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import process from "node:process";

/** @typedef {{id: string, x: number, y: number}} Placed */
const [folder, path] = process.argv.slice(2);
const d3 = await import(`${folder}/src/index.js`);
/** @type {{nodes: Placed[], edges: object[]}} */
const { nodes, edges } = JSON.parse(readFileSync(path, "utf8"));

const started = performance.now();
d3.forceSimulation(nodes)
  .force(
    "link",
    d3.forceLink(edges).id((/** @type {Placed} */ node) => node.id),
  )
  .force("charge", d3.forceManyBody())
  .force("center", d3.forceCenter())
  .stop()
  .tick(300);
const seconds = (performance.now() - started) / 1000;
process.stdout.write(
  JSON.stringify({ seconds, places: nodes.map(({ id, x, y }) => [id, [x, y]]) }),
);
