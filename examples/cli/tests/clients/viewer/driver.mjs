// Works the viewer as a user does, and reads the canvas by the texts that are drawn on it.
import assert from "node:assert/strict";
import axe from "axe-core";
import { launch } from "../browser.mjs";

/** @typedef {{text: string, x: number, y: number, width: number, opacity: number}} Label */

/** Runs in the page. A canvas keeps only pixels, so the texts and curves of each frame are noted. */
function noteLabels() {
  const prototype = CanvasRenderingContext2D.prototype;
  const { bezierCurveTo, fillText, moveTo, setTransform } = prototype;
  let start = [0, 0];
  prototype.setTransform = function (/** @type {any[]} */ ...matrix) {
    Reflect.set(globalThis, "labels", []);
    Reflect.set(globalThis, "curves", []);
    Reflect.apply(setTransform, this, matrix);
  };
  prototype.moveTo = function (x, y) {
    start = [x, y];
    moveTo.call(this, x, y);
  };
  prototype.bezierCurveTo = function (...points) {
    Reflect.get(globalThis, "curves").push([...start, ...points]);
    bezierCurveTo.apply(this, points);
  };
  prototype.fillText = function (text, x, y) {
    const [{ width }, opacity] = [this.measureText(text), this.globalAlpha];
    Reflect.get(globalThis, "labels").push({ text, x, y, width, opacity });
    fillText.call(this, text, x, y);
  };
}

export class Viewer {
  /** @type {string[]} Errors, and requests to anywhere but the page's own address. */
  complaints = [];

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    this.canvas = page.locator("canvas");
    this.inspector = page.getByLabel("Inspector", { exact: true });
    this.answer = page.getByLabel("Answer", { exact: true });
  }

  /**
   * Runs some steps in a browser of their own.
   * @param {import("playwright-core").BrowserContextOptions} options
   * @param {(viewer: Viewer) => Promise<void>} steps
   */
  static async session(options, steps) {
    const browser = await launch();
    try {
      const viewport = { width: 1280, height: 800 };
      const page = await browser.newPage({ viewport, reducedMotion: "reduce", ...options });
      const viewer = new Viewer(page);
      page.on("pageerror", (error) => viewer.complaints.push(`${error.stack}`));
      page.on("console", (message) => {
        if (!message.text().startsWith("Failed to load")) viewer.complaints.push(message.text());
      });
      page.on("request", (request) => {
        const isOwn = request.isNavigationRequest() || request.url().startsWith("http://127.0.0.1");
        if (!isOwn) viewer.complaints.push(request.url());
      });
      await page.addInitScript(noteLabels);
      await steps(viewer);
      assert.deepEqual(viewer.complaints, []);
    } finally {
      await browser.close();
    }
  }

  /** @param {string} address */
  async start(address) {
    await this.page.goto("about:blank");
    await this.page.goto(address);
  }

  /** The texts on the canvas once it is still. None may touch another, or be cut by an edge. */
  async labels() {
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    await this.page.waitForSelector("canvas[aria-busy=false]");
    /** @type {Label[]} */
    const all = await this.page.evaluate(() => Reflect.get(globalThis, "labels"));
    const { width, height } = await this.box();
    for (const [place, a] of all.entries()) {
      const touching = all
        .slice(0, place)
        .find((b) => Math.abs(a.y - b.y) < 7 && a.x < b.x + b.width && b.x < a.x + a.width);
      assert.equal(touching, undefined, `${a.text} overlaps`);
      assert.ok(
        a.x >= 0 && a.x + a.width <= width + 1 && a.y > 4 && a.y < height - 3,
        `${a.text} is cut`,
      );
    }
    return all;
  }

  /** Points along every arrow on the canvas. */
  async arrowPoints() {
    /** @type {number[][]} */
    const curves = await this.page.evaluate(() => Reflect.get(globalThis, "curves"));
    return curves.flatMap((curve) =>
      Array.from({ length: 40 }, (_, step) => {
        const [share, rest] = [step / 40, 1 - step / 40];
        const weights = [rest ** 3, 3 * rest ** 2 * share, 3 * rest * share ** 2, share ** 3];
        const [x, y] = [0, 1].map((axis) =>
          weights.reduce((sum, weight, at) => sum + weight * curve[2 * at + axis], 0),
        );
        return { x, y };
      }),
    );
  }

  async box() {
    const box = await this.canvas.boundingBox();
    assert.ok(box);
    return box;
  }

  /** The texts that are not faded, in order. */
  async texts() {
    const lit = (await this.labels()).filter((label) => label.opacity === 1);
    return lit.map((label) => label.text.trim()).sort();
  }

  /**
   * @param {string[]} wanted
   * @param {string[]} unwanted
   */
  async shows(wanted, unwanted = []) {
    const texts = await this.texts();
    const found = [...wanted, ...unwanted].filter((text) => texts.includes(text));
    assert.deepEqual(found, wanted, `the canvas shows ${texts.join(", ")}`);
  }

  /** The start of a text, on the page. @param {string} text */
  async place(text) {
    const [label, box] = [(await this.labels()).find((it) => it.text === text), await this.box()];
    assert.ok(label, `${text} is not drawn`);
    return { x: Math.round(box.x + label.x + 3), y: Math.round(box.y + label.y) };
  }

  /** @type {(text: string, clickCount?: number) => Promise<void>} */
  async click(text, clickCount = 1) {
    const { x, y } = await this.place(text);
    await this.page.mouse.click(x, y, { clickCount });
    await this.page.mouse.move(0, 0);
  }

  /** @param {string | RegExp} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Uses a menu of the header. @type {(menu: string | RegExp, use: () => Promise<unknown>) => Promise<void>} */
  async within(menu, use) {
    await this.press(menu);
    await use();
    await this.page.keyboard.press("Escape");
  }

  /** Takes the first match, by the keyboard alone. @param {string} query */
  async find(query) {
    await this.page.keyboard.type(`/${query}`);
    await this.page.keyboard.press("Enter");
  }

  selected() {
    return this.inspector.locator(".path").innerText();
  }

  /** The rows under a heading of the side panel. @param {string} title */
  async rows(title) {
    const texts = await this.page
      .getByRole("region", { name: title, exact: true })
      .locator("li")
      .allInnerTexts();
    return texts.map((text) => text.replace(/\s+/g, " ").trim());
  }

  status() {
    return this.page.locator("#status").innerText();
  }

  async assertAccessible() {
    await this.page.evaluate(axe.source);
    /** @type {import("axe-core").AxeResults} */
    const { violations } = await this.page.evaluate("axe.run()");
    const faults = violations.map(
      ({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
    );
    assert.deepEqual(faults, []);
  }
}
