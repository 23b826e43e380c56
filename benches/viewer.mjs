// Times the viewer in Chromium without a GPU: viewer.mjs AEROMD CHECKOUT [--reach] [VIEW OPTION...]
// With `--reach`, it also looks for every file, by search and by opening folders.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { launch } from "../examples/cli/tests/clients/browser.mjs";

const [aeromd, checkout, ...rest] = process.argv.slice(2);
const [ROUNDS, FRAMES] = [5, 90];

/** @param {string[]} command */
const run = (...command) =>
  execFileSync(aeromd, ["-C", checkout, ...command], {
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: "pipe",
  });

/** Runs in the page: pans by a key in each frame, and gives the frames a second. @param {number} frames */
async function panRate(frames) {
  const canvas = document.querySelector("canvas");
  const started = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < frames; frame++) {
    const key = frame % 4 < 2 ? "ArrowLeft" : "ArrowRight";
    canvas?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await new Promise(requestAnimationFrame);
  }
  return (1000 * frames) / (performance.now() - started);
}

/** Runs in the page: the paths that come first when they are searched for. @param {string[]} paths */
function foundBySearch(paths) {
  const box = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  return paths.filter((path) => {
    box.value = path;
    box.dispatchEvent(new Event("input"));
    const name = document.querySelector("[role=option] .name");
    return (
      `${name?.querySelector("small")?.textContent ?? ""}${name?.firstChild?.textContent}` === path
    );
  });
}

/** Runs in the page: opens each folder from the list of its parent, and gives the files listed. */
function foundInFolders() {
  /** @type {(panel: string) => string[]} */
  const listed = (panel) => {
    const contents = document.querySelector(`${panel} [aria-label=Contents]`);
    const more = /** @type {HTMLElement} */ (contents?.querySelector(".more"));
    while (!more.hidden) more.click();
    const folder = document.querySelector(`${panel} .path`)?.textContent ?? "";
    const rows = /** @type {HTMLElement[]} */ ([...(contents?.querySelectorAll(".row") ?? [])]);
    return rows.flatMap((row) => {
      if (!row.querySelector(".folder")) return folder + row.textContent;
      row.click();
      return listed("#inspector");
    });
  };
  return listed("#answer");
}

const folder = mkdtempSync(join(tmpdir(), "aeromd-viewer-"));
const [file, started] = [join(folder, "page.html"), performance.now()];
run("view", "-o", file, ...rest.filter((option) => option !== "--reach"));
const seconds = (performance.now() - started) / 1000;
console.log(`written in ${seconds.toFixed(1)} s, ${(statSync(file).size / 1e6).toFixed(1)} MB`);

const browser = await launch();
/**
 * A page that has drawn, with the milliseconds that took. On a busy machine the CPU time of its
 * main thread, which also rasterises the canvas, says more than the clock.
 * @param {string} place
 */
async function opened(place) {
  const page = await browser.newPage({
    viewport: { width: 1440, height: 900 },
    reducedMotion: "reduce",
  });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpu = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return 1000 * (metrics.find((metric) => metric.name === "TaskDuration")?.value ?? NaN);
  };
  await page.goto(`${pathToFileURL(file)}#${place}`);
  await page.waitForFunction(() => document.querySelector("canvas")?.ariaBusy === "false");
  return { page, cpu, ready: await page.evaluate(() => performance.now()), spent: await cpu() };
}

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1].toFixed(0);
const loads = [];
for (let round = 0; round < ROUNDS; round++) {
  const load = await opened("");
  loads.push(load);
  await load.page.close();
}
console.log(
  `ready in ${median(loads.map((it) => it.ready))} ms, with ${median(loads.map((it) => it.spent))} ms of CPU`,
);

/** @type {{nodes: {id: string}[], edges: {target: string}[]}} */
const graph = JSON.parse(run("graph", "--format", "json"));
const users = new Map(graph.nodes.map((node) => [node.id, 0]));
graph.edges.forEach(({ target }) => users.set(target, (users.get(target) ?? 0) + 1));
const hub = encodeURIComponent([...users].sort((a, b) => b[1] - a[1])[0][0]);
for (const [name, place] of Object.entries({
  "the main parts": "",
  "every folder open": "all=true",
  "the most linked file, with every folder open": `all=true&selected=${hub}`,
})) {
  const { page, cpu, spent } = await opened(place);
  const rate = await page.evaluate(panRate, FRAMES);
  const each = ((await cpu()) - spent) / FRAMES;
  console.log(
    `${rate.toFixed(0)} frames a second, with ${each.toFixed(0)} ms of CPU each: ${name}`,
  );
  await page.close();
}
console.log(`load ${loadavg()[0].toFixed(1)}`);

if (rest.includes("--reach")) {
  const [{ page }, paths] = [await opened(""), [...users.keys()]];
  const listed = new Set(await page.evaluate(foundInFolders));
  console.log(`${paths.filter((it) => listed.has(it)).length} of ${paths.length} found in folders`);
  console.log(
    `${(await page.evaluate(foundBySearch, paths)).length} of ${paths.length} found by search`,
  );
}
await browser.close();
rmSync(folder, { recursive: true });
