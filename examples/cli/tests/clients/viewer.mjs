// Works every control of the pages that `tests/cli/view.rs` wrote: viewer.mjs FULL EMPTY SINGLE
import assert from "node:assert/strict";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { launch } from "./browser.mjs";

/** @typedef {{text: string, x: number, y: number, width: number}} Label */
const HOSTILE = "</script><img onerror=x>.md";
const [full, empty, single] = process.argv.slice(2).map((path) => pathToFileURL(path).href);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });

/** @type {string[]} */
const complaints = [];
page.on("console", (message) => complaints.push(message.text()));
page.on("pageerror", (error) => complaints.push(error.message));
page.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));

// A canvas keeps only pixels, so the texts of each frame are noted as they are drawn.
await page.addInitScript(() => {
  const prototype = CanvasRenderingContext2D.prototype;
  const { fillText, scale } = prototype;
  prototype.scale = function (x, y) {
    Reflect.set(globalThis, "labels", []);
    scale.call(this, x, y);
  };
  prototype.fillText = function (text, x, y) {
    Reflect.get(globalThis, "labels").push({ text, x, y, width: this.measureText(text).width });
    fillText.call(this, text, x, y);
  };
});

/** @returns {Promise<Label[]>} */
async function labels() {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.waitForSelector("canvas[aria-busy=false]");
  /** @type {Label[]} */
  const all = await page.evaluate(() => Reflect.get(globalThis, "labels"));
  for (const [place, a] of all.entries()) {
    const touching = all
      .slice(0, place)
      .find((b) => Math.abs(a.y - b.y) < 11 && a.x < b.x + b.width && b.x < a.x + a.width);
    assert.equal(touching, undefined, `${a.text} overlaps`);
  }
  return all;
}
const texts = async () => (await labels()).map((label) => label.text).sort();
const status = () => page.getByRole("status").innerText();

/** Where a node is on the page: just left of its label. @param {string} text */
async function place(text) {
  const [label, box] = [
    (await labels()).find((it) => it.text === text),
    await page.locator("canvas").boundingBox(),
  ];
  assert.ok(label && box, `${text} is not drawn`);
  return { x: Math.round(box.x + label.x - 7), y: Math.round(box.y + label.y) };
}

/** @type {(from: {x: number, y: number}, right: number) => Promise<void>} */
async function drag({ x, y }, right) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y, { steps: 3 });
  await page.mouse.up();
  await page.mouse.move(0, 0);
}

await page.goto(full);
assert.match(await status(), /Nodes: 6 of 6 · Edges: 4/);

// Each layout and preset puts the nodes somewhere else.
const pictures = new Set();
for (const [menu, choices] of Object.entries({
  Motion: ["calm", "lively", "balanced"],
  Layout: ["radial", "hierarchical", "grouped"],
})) {
  for (const choice of choices) {
    await page.getByLabel(menu).selectOption(choice);
    pictures.add(JSON.stringify(await labels()));
  }
}
assert.equal(pictures.size, 6);
assert.ok((await texts()).includes("script><img onerror=x>.md"));
assert.ok(await page.getByLabel("Motion").isDisabled());

// Hide, only, show all.
await page.getByRole("checkbox", { name: "Python" }).uncheck();
assert.match(await status(), /Nodes: 4 of 6 · Edges: 2/);
await page.getByRole("button", { name: "Only Python" }).click();
assert.deepEqual(await texts(), ["Python", "cart.py", "tax.py"]);
await page.getByRole("button", { name: "Show all" }).click();
assert.match(await status(), /Nodes: 6 of 6/);

// Hover names only the neighbours; a drag moves one node, or all.
const [cart, tax] = [await place("cart.py"), await place("tax.py")];
await page.mouse.move(cart.x, cart.y);
assert.deepEqual(await texts(), ["cart.py", "home.md", "tax.py"]);
await drag(cart, -40);
assert.deepEqual(
  [await place("cart.py"), await place("tax.py")],
  [{ ...cart, x: cart.x - 40 }, tax],
);
await drag({ x: 600, y: 620 }, 25);
assert.deepEqual(await place("tax.py"), { ...tax, x: tax.x + 25 });

// Every way to zoom and pan is undone by every way to fit.
const canvas = page.locator("canvas");
const fits = [
  () => page.getByRole("button", { name: "Fit" }).click(),
  () => page.mouse.dblclick(600, 620),
  () => canvas.press("0"),
];
const moves = [
  () =>
    page.mouse
      .move(600, 620)
      .then(() => page.mouse.wheel(0, 200))
      .then(() => page.screenshot()),
  () => page.getByLabel("Zoom in").click(),
  () => page.getByLabel("Zoom out").click(),
  ...["+", "-", "ArrowLeft", "ArrowDown"].map((key) => () => canvas.press(key)),
];
await fits[0]();
const fitted = await place("tax.py");
for (const [turn, move] of moves.entries()) {
  await move();
  assert.notDeepEqual(await place("tax.py"), fitted, `move ${turn}`);
  await fits[turn % fits.length]();
  assert.deepEqual(await place("tax.py"), fitted, `fit ${turn}`);
}

// The inspector, by pointer and then by keyboard alone.
const inspector = page.getByLabel("Inspector");
const home = await place("home.md");
await page.mouse.click(home.x, home.y);
assert.match(
  await inspector.innerText(),
  /Problems \(1\)\s+Line 1: `gone` does not exist\s+Links \(2\)[^]*Backlinks \(1\)/,
);
assert.match(
  (await inspector.getByRole("link").getAttribute("href")) ?? "",
  /^file:\/\/\/.*\/home\.md$/,
);
await inspector.getByRole("button", { name: HOSTILE }).first().click();
assert.ok((await inspector.innerText()).startsWith(HOSTILE));
assert.equal(await page.locator("img").count(), 0);
await inspector.getByLabel("Close").click();
assert.ok(await inspector.isHidden());

await page.mouse.move(0, 0);
await page.keyboard.type("/TAX");
assert.deepEqual(await texts(), ["tax.py"]);
await page.keyboard.press("Enter");
assert.match(await inspector.innerText(), /^tax\.py/);
await page.keyboard.press("Escape");
assert.ok(await inspector.isHidden());
await page.keyboard.press("n");
assert.match(await inspector.innerText(), /^home\.md/);

const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
await page.getByRole("button", { name: "Theme" }).click();
assert.equal(await background(), "rgb(13, 17, 23)");

await page.goto(empty);
assert.match((await texts()).join(), /There are no Markdown/);
assert.equal(await background(), "rgb(255, 255, 255)");
await page.goto(single);
assert.deepEqual(await texts(), ["No edges", "a.md"]);

assert.deepEqual(complaints, []);
await browser.close();
