// Reads the answers of the page that `tests/cli/view.rs` wrote of a monorepo: answers.mjs PAGE
import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Viewer } from "./driver.mjs";

const address = pathToFileURL(process.argv[2]).href;

/** @type {Record<string, (viewer: Viewer) => Promise<void>>} */
const STEPS = {
  async "overloads are one symbol, with all their callers"(viewer) {
    await viewer.find("make.ts");
    assert.deepEqual(await viewer.rows("Symbols"), [
      "make function",
      "helper function",
      "spare function",
    ]);
    await viewer.find("make.ts#make");
    assert.match(await viewer.inspector.innerText(), /Callers \(30\)/);
  },

  async "a change reaches no other project, and gives no word as a reason"(viewer) {
    await viewer.press(/^Change/);
    assert.deepEqual(await viewer.rows("Tests that it reaches"), [
      "main.test.ts apps/one/ · names start",
    ]);
    await viewer.shows(["main.ts"]);
  },

  async "those who use a file through a barrel are counted and listed"(viewer) {
    await viewer.press("Overview");
    assert.equal((await viewer.rows("Most used"))[0], "make.ts lib/src/ by 31, 1 directly");
    await viewer.find("make.ts");
    assert.equal((await viewer.rows("Used by")).length, 1);
    await viewer.press("Show all 30");
    assert.equal((await viewer.rows("Used through a barrel"))[0], "u0.ts lib/src/users/ index.ts");
  },

  async "Back keeps a long list, its scroll and its focus"(viewer) {
    await viewer.find("make.ts");
    await viewer.press("Show all 30");
    const row = viewer.inspector.getByRole("button", { name: /^u9\.ts/ });
    await row.focus();
    const scroll = () => viewer.inspector.evaluate((panel) => panel.scrollTop);
    const before = await scroll();
    await viewer.page.keyboard.press("Enter");
    assert.equal(await viewer.selected(), "lib/src/users/u9.ts");
    await viewer.page.goBack();
    await row.waitFor();
    assert.deepEqual([before > 0, await scroll()], [true, before]);
    assert.ok(await row.evaluate((it) => it === document.activeElement));
  },

  async "problems are framed, and the one that is clicked is shown"(viewer) {
    await viewer.press(/^Problems/);
    await viewer.page.getByLabel("Kind of problem").selectOption("missing");
    await viewer.shows(["deep.md"]);
    await viewer.answer.getByRole("button", { name: /gone11/ }).click();
    assert.match((await viewer.rows("Problems"))[0], /gone11/);
  },

  async "an isolated kind is in view"(viewer) {
    await viewer.press("Overview");
    await viewer.find("u9.ts");
    await viewer.page.keyboard.press("Escape");
    await viewer.within(/^Filters/, () => viewer.press("Only Markdown"));
    assert.ok((await viewer.texts()).some((text) => /^docs|^README/.test(text)));
  },

  async "cycles follow the filters"(viewer) {
    await viewer.press(/^Cycles/);
    assert.equal(await viewer.answer.locator("li").count(), 1);
    await viewer.within(/^Filters/, () => viewer.press("Put these aside"));
    assert.equal(await viewer.answer.locator("li").count(), 0);
    assert.match(await viewer.answer.innerText(), /The filters hide 1/);
  },

  async "layouts are offered only on the map"(viewer) {
    await viewer.find("make.ts#make");
    await viewer.within("View", async () =>
      assert.ok(await viewer.page.getByLabel("Layout").isDisabled()),
    );
  },

  async "no arrow runs behind a pill of a wide band"(viewer) {
    await viewer.find("make.ts#make");
    await viewer.press("Local graph");
    await viewer.press("Fit");
    const callers = (await viewer.labels()).filter((label) => /^use\d+$/.test(label.text));
    assert.equal(new Set(callers.map((label) => Math.round(label.x))).size, 2);
    const points = await viewer.arrowPoints();
    const crossed = callers.filter(({ x, y, width }) =>
      points.some((it) => it.x > x && it.x < x + width && Math.abs(it.y - y) < 4),
    );
    assert.deepEqual([points.length > 0, crossed], [true, []]);
  },

  async "gaps are folded into one line"(viewer) {
    await viewer.press("Overview");
    assert.match(await viewer.answer.innerText(), /notes? on what was not read/);
    assert.doesNotMatch(await viewer.answer.innerText(), /unparsed\.ts/);
    await viewer.answer.locator("summary").click();
    assert.match(await viewer.answer.innerText(), /unparsed\.ts/);
  },

  async "dead code is listed, and a path says why the rest is alive"(viewer) {
    await viewer.press(/^Dead code/);
    assert.ok((await viewer.rows("Dead")).includes("function spare lib/src/make.ts:5"));
    await viewer.assertAccessible();
    await viewer.page.getByLabel("Why is this alive?").fill("make.ts#helper");
    await viewer.page.keyboard.press("Enter");
    await viewer.shows(["make", "helper"]);
    assert.match((await viewer.rows("Steps")).at(-1) ?? "", /^helper lib\/src\/make\.ts · is /);
    await viewer.assertAccessible();
  },

  async "templates and styles are drawn, with the lines that name them"(viewer) {
    await viewer.find("site.css");
    await viewer.inspector.getByRole("button", { name: /the lines from index\.html/ }).click();
    assert.match((await viewer.rows("Lines"))[0], /^apps\/one\/index\.html:1 <link/);
  },
};

await test("a wide window", (context) =>
  Viewer.session({}, async (viewer) => {
    for (const [name, steps] of Object.entries(STEPS)) {
      await viewer.start(address);
      await context.test(name, () => steps(viewer));
    }
  }));

await test("every question is in sight in a narrow window", () =>
  Viewer.session({ viewport: { width: 420, height: 800 } }, async (viewer) => {
    await viewer.start(address);
    const tabs = viewer.page.getByRole("navigation").getByRole("button");
    const ends = await tabs.evaluateAll((all) => all.map((it) => it.getBoundingClientRect().right));
    assert.deepEqual([ends.length, Math.max(...ends) <= 420], [8, true]);
    await viewer.press(/^Problems/);
    await viewer.page.getByLabel("Kind of problem").selectOption("missing");
    await viewer.shows(["deep.md"]);
  }));
