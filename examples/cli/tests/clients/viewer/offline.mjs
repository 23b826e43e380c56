// Works the pages that `tests/cli/view.rs` wrote: offline.mjs SHOP PUBLISHED CHANGED EMPTY SINGLE
import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Viewer } from "./driver.mjs";

const HOSTILE = "<img src=x onerror=alert(1)>.md";
const [shop, published, changed, empty, single] = process.argv
  .slice(2)
  .map((it) => pathToFileURL(it).href);

/** @type {Record<string, (viewer: Viewer) => Promise<void>>} */
const WIDE = {
  async "folders, files and symbols open in turn"(viewer) {
    await viewer.shows(["shop", "notes", "tests", "cart.py", "home.md"], ["test_cart.py"]);
    await viewer.click("tests", 2);
    await viewer.shows(["test_cart.py"]);
    await viewer.click("tests", 2);
    await viewer.click("cart.py", 2);
    await viewer.shows(["Cart", "Cart.total", "tax.py", "test_cart.py"], ["notes"]);
    await viewer.click("Cart.total", 2);
    await viewer.shows(["Cart.total", "rate", "test_total"], ["Cart"]);
    assert.deepEqual(await viewer.rows("Callers"), [
      "price shop/cart.py through Base.total",
      "test_total tests/test_cart.py call",
    ]);
    assert.deepEqual(await viewer.rows("Callees"), ["rate shop/tax.py call"]);
    assert.match(
      (await viewer.rows("Doubts")).join(),
      /^shop\/cart\.py:5 def price.*other\.total\(\)$/,
    );
    await viewer.press("Up a level");

    assert.match(await viewer.status(), /symbols in cart\.py/);
    await viewer.press("Up a level");
    assert.equal(await viewer.selected(), "shop/cart.py");
    await viewer.within("View", () => viewer.press("Open all folders"));
    await viewer.shows(["test_cart.py"]);
    await viewer.within("View", () => viewer.press("Main parts"));
    await viewer.shows(["notes", "tests"], ["test_cart.py"]);
  },

  async "a folded note is found, with its backlinks and its problems"(viewer) {
    await viewer.find("n217");
    await viewer.shows(["n217.md"]);
    assert.deepEqual(await viewer.rows("Backlinks"), ["home.md wiki"]);
    assert.match((await viewer.rows("Problems"))[0], /nowhere does not exist.*\[\[nowhere\]\]/);
  },

  async "an exact name beats a busier one, and the arrows choose"(viewer) {
    await viewer.find("index.md");
    assert.equal(await viewer.selected(), "notes/a/index.md");
    await viewer.find("HUB");
    assert.equal(await viewer.selected(), "notes/hub.md");
    await viewer.page.keyboard.type("/index.md");
    await viewer.page.keyboard.press("ArrowDown");
    await viewer.page.keyboard.press("Enter");
    assert.equal(await viewer.selected(), "notes/b/index.md");
    await viewer.page.keyboard.type("/zzz");
    await viewer.page.getByText("No file, folder or symbol has that name.").waitFor();
  },

  async "a hub lists every link with its folder"(viewer) {
    assert.equal((await viewer.rows("Most used"))[0], "hub-of-index.md by 322");
    await viewer.find("hub-of");
    await viewer.press("Show all 322");
    const rows = await viewer.rows("Backlinks");
    assert.equal(new Set(rows).size, 322);
    assert.deepEqual(rows.slice(0, 2), ["index.md notes/a/ wiki", "index.md notes/b/ wiki"]);
  },

  async "kinds and tests can be hidden, and search says so"(viewer) {
    await viewer.within(/^Filters/, () => viewer.press("Put these aside"));
    await viewer.shows(["shop"], ["tests"]);
    await viewer.within(/^Filters/, () => viewer.press("Only Python"));
    await viewer.shows(["cart.py"], ["tests", "notes", "home.md"]);
    assert.match(await viewer.status(), /^4 of 3\d\d files/);
    await viewer.page.keyboard.type("/home");
    assert.match(await viewer.page.getByRole("option").first().innerText(), /hidden with Markdown/);
    await viewer.page.keyboard.press("Enter");
    await viewer.shows(["home.md"]);
    await viewer.press("Show them");
    await viewer.within(/^Filters/, () =>
      viewer.page.getByLabel("Python", { exact: true }).uncheck(),
    );
    await viewer.page.keyboard.press("Escape");
    await viewer.press("Fit");
    await viewer.shows(["notes"], ["cart.py"]);
    await viewer.within(/^Filters/, () => viewer.press("Show all"));
    assert.match(await viewer.status(), /^3\d\d files/);
  },

  async "problems are marked, listed and filtered"(viewer) {
    await viewer.press(/^Problems/);
    await viewer.page.getByLabel("Kind of problem").selectOption("missing");
    assert.equal(await viewer.answer.locator("li").count(), 2);
    await viewer.shows(["home.md"], ["cart.py"]);
    await viewer.page.getByLabel("Draw only these files").check();
    assert.match(await viewer.status(), /^2 of /);
    await viewer.answer.getByRole("button", { name: /nowhere/ }).click();
    assert.equal(await viewer.selected(), "notes/n217.md");
  },

  async "cycles, layer rules and hotspots are drawn"(viewer) {
    await viewer.press(/^Cycles/);
    await viewer.shows(["cart.py", "tax.py"], ["base.py"]);
    await viewer.answer.getByRole("button", { name: /cart\.py → tax\.py → cart\.py/ }).click();
    assert.deepEqual(await viewer.texts(), ["cart.py", "shop/", "shop/", "tax.py"]);
    await viewer.press(/^Layer rules/);
    await viewer.answer.getByRole("button", { name: /tax\.py:1/ }).click();
    assert.match((await viewer.rows("Lines"))[0], /^shop\/tax\.py:1 from \. import cart error/);
    await viewer.press("Hotspots");
    assert.match(await viewer.answer.locator("li").first().innerText(), /^tax\.py[^]*2 commits/);
  },

  async "a path and a local graph are drawn, and an edge gives its lines"(viewer) {
    await viewer.find("home.md");
    await viewer.press("Path from");
    await viewer.page.getByLabel("To", { exact: true }).fill("tax.py");
    await viewer.page.keyboard.press("Enter");
    assert.deepEqual(await viewer.texts(), ["cart.py", "home.md", "shop/", "shop/", "tax.py"]);
    await viewer.press("Swap");
    assert.match(await viewer.answer.innerText(), /the second leads to it/);

    await viewer.find("base.py");
    await viewer.press("Local graph");
    await viewer.page.keyboard.press("Escape");
    await viewer.shows(["base.py", "cart.py"], ["tax.py"]);
    const [cart, base] = [await viewer.place("cart.py"), await viewer.place("base.py")];
    await viewer.page.mouse.click(base.x - 80, (cart.y + base.y) / 2 + 10);
    assert.deepEqual(await viewer.rows("Lines"), ["shop/cart.py:1 from .base import Base"]);
    const link = await viewer.inspector.getByRole("link").getAttribute("href");
    assert.match(link ?? "", /^vscode:\/\/file\/.+\/shop\/cart\.py:1$/);
    await viewer.press("Close the inspector");
    await viewer.page.getByLabel("Depth").selectOption("2");
    await viewer.shows(["base.py", "cart.py", "tax.py", "home.md"]);
  },

  async "a change is drawn with what it breaks and reaches"(viewer) {
    await viewer.start(changed);
    await viewer.shows(["tax.py", "cart.py", "tests"], ["base.py", "notes"]);
    assert.match((await viewer.rows("Broken"))[0], /shop\/tax\.py:1$/);
    assert.deepEqual(await viewer.rows("Changed symbols"), ["rate shop/tax.py modified"]);
    assert.match(
      (await viewer.rows("Tests that it reaches"))[0],
      /^test_cart\.py tests\/ · reaches rate/,
    );
    await viewer.assertAccessible();
  },

  async "each layout and motion ends with every main part named"(viewer) {
    await viewer.page.emulateMedia({ reducedMotion: "no-preference" });
    const pictures = new Set();
    const choices = {
      radial: "calm",
      hierarchical: "lively",
      grouped: "balanced",
      network: "lively",
    };
    for (const [layout, motion] of Object.entries(choices)) {
      await viewer.within("View", async () => {
        await viewer.page.getByLabel("Motion").selectOption(motion);
        await viewer.page.getByLabel("Layout").selectOption(layout);
      });
      await viewer.shows(["shop", "notes", "tests", "cart.py", "tax.py", "home.md"]);
      pictures.add(JSON.stringify(await viewer.labels()));
    }
    assert.equal(pictures.size, 4);
    await viewer.page.emulateMedia({ reducedMotion: "reduce" });
  },

  async "hover lights neighbours, a drag moves, and every fit undoes every move"(viewer) {
    const { page, canvas } = viewer;
    const [base, tax] = [await viewer.place("base.py"), await viewer.place("tax.py")];
    await page.mouse.move(base.x, base.y);
    await viewer.shows(["base.py", "cart.py"], ["tax.py", "home.md"]);
    await page.mouse.down();
    await page.mouse.move(base.x, base.y + 12, { steps: 3 });
    await page.mouse.up();
    await page.mouse.move(0, 0);
    assert.deepEqual(
      [await viewer.place("base.py"), await viewer.place("tax.py")],
      [{ ...base, y: base.y + 12 }, tax],
    );

    await viewer.click("cart.py");
    const corner = { x: 8, y: (await viewer.box()).y + 8 };
    const dragAll = async () => {
      await page.mouse.move(corner.x, corner.y);
      await page.mouse.down();
      await page.mouse.move(corner.x + 30, corner.y);
      await page.mouse.up();
    };
    const fits = [
      () => viewer.press("Fit"),
      () => canvas.press("0"),
      () => page.mouse.dblclick(corner.x, corner.y),
    ];
    const moves = [
      () => viewer.press("Zoom out"),
      dragAll,
      () => page.mouse.wheel(0, 60).then(() => page.screenshot()),
      ...["+", "-", "ArrowLeft", "ArrowDown"].map((key) => () => canvas.press(key)),
      () => viewer.press("Zoom in"),
    ];
    await fits[0]();

    const [picture, panel] = [await viewer.box(), await viewer.inspector.boundingBox()];
    assert.ok(panel && picture.x + picture.width <= panel.x);
    const where = () => viewer.place("home.md");
    const home = await where();
    for (const [turn, move] of moves.entries()) {
      const before = JSON.stringify(await viewer.labels());
      await move();
      assert.notEqual(JSON.stringify(await viewer.labels()), before, `move ${turn}`);
      await fits[turn % fits.length]();
      assert.deepEqual(await where(), home, `fit ${turn}`);
    }
  },

  async "the keys are listed, and reach everything"(viewer) {
    const { keyboard } = viewer.page;
    await keyboard.press("?");
    await viewer.page.getByText("Go up a level").waitFor();
    await keyboard.press("Escape");
    await keyboard.type("nnp");
    assert.equal(await viewer.selected(), "notes/");
    await keyboard.press("Enter");
    await viewer.page.getByRole("button", { name: "Close folder" }).waitFor();
    await keyboard.press("u");
    await viewer.page.getByRole("button", { name: "Open folder" }).waitFor();
    await keyboard.type("2i");
    await keyboard.press("ArrowDown");
    await keyboard.press("Enter");
    assert.equal(await viewer.selected(), "notes/n217.md");
    await keyboard.press("l");
    assert.match(await viewer.status(), /around n217\.md/);
  },

  async "Back and reload return to the same place"(viewer) {
    await viewer.find("n217");
    await viewer.canvas.press("ArrowLeft");
    const place = await viewer.place("n217.md");
    await viewer.find("Cart.total");
    await viewer.page.goBack();
    assert.deepEqual(await viewer.place("n217.md"), place);
    await viewer.page.reload();
    assert.deepEqual(
      [await viewer.place("n217.md"), await viewer.selected()],
      [place, "notes/n217.md"],
    );
    await viewer.page.goForward();
    assert.equal(await viewer.selected(), "shop/cart.py#Cart.total");
    await viewer.start(
      `${shop}#layout=constructor&drawing=file&subject=gone&question=x&depth=-1&camera=0_0_0`,
    );
    await viewer.shows(["shop"]);
  },

  async "names and lines stay text, and links are spelled safely"(viewer) {
    await viewer.find("onerror");
    assert.equal(await viewer.selected(), HOSTILE);
    const link = await viewer.page.getByRole("link", { name: "Open file" }).getAttribute("href");
    assert.ok(link?.endsWith(`/${encodeURIComponent(HOSTILE)}`));
    await viewer.inspector.getByRole("button", { name: /^wiki/ }).click();
    assert.match((await viewer.rows("Lines"))[0], /<\/script><img onerror=x>/);
    assert.equal(await viewer.page.locator("img").count(), 0);
    await viewer.start(published);
    await viewer.find("Cart.total");
    const address = await viewer.page.getByRole("link", { name: "Open file" }).getAttribute("href");
    assert.equal(address, "https://example.invalid/blob/main/shop/cart.py#L4");
  },

  async "axe finds no fault, in light or dark"(viewer) {
    await viewer.assertAccessible();
    await viewer.press(/^Problems/);
    await viewer.find("tax.py");
    await viewer.page.keyboard.type("/n1");
    await viewer.assertAccessible();
    await viewer.page.keyboard.press("Escape");
    await viewer.within("View", () => viewer.press("Light or dark"));
    const background = await viewer.page.evaluate(
      () => getComputedStyle(document.body).backgroundColor,
    );
    assert.equal(background, "rgb(13, 17, 23)");
    await viewer.within(/^Filters/, () => viewer.assertAccessible());
  },

  async "an empty repository and a single file have their pages"(viewer) {
    await viewer.start(empty);
    await viewer.page.getByText("There is no page or code here").waitFor();
    await viewer.page.keyboard.type("12345678n0u");
    await viewer.start(single);
    assert.deepEqual([await viewer.texts(), await viewer.selected()], [["a.md"], "a.md"]);
  },
};

await test("a wide window", (context) =>
  Viewer.session({}, async (viewer) => {
    for (const [name, steps] of Object.entries(WIDE)) {
      await viewer.start(shop);
      await context.test(name, () => steps(viewer));
    }
  }));

await test("a phone leaves most of its screen to the drawing, and pinches", () =>
  Viewer.session({ viewport: { width: 390, height: 780 }, hasTouch: true }, async (viewer) => {
    const { page } = viewer;
    await viewer.start(shop);
    const { x, y } = await viewer.place("shop");
    await page.touchscreen.tap(x, y);
    assert.equal(await viewer.selected(), "shop/");
    const box = await viewer.box();
    assert.ok(box.width === 390 && box.height > 340);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    await viewer.assertAccessible();

    const touches = await page.context().newCDPSession(page);
    /** @type {(type: "touchStart" | "touchMove" | "touchEnd", xs: number[]) => Promise<unknown>} */
    const touch = (type, xs) =>
      touches.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: xs.map((x) => ({ x, y: 300 })),
      });

    const zoomed = () =>
      Number(new URLSearchParams(page.url().split("#")[1]).get("camera")?.split("_")[2]);
    const [before, address] = [zoomed(), page.url()];
    await touch("touchStart", [170, 220]);
    await touch("touchMove", [145, 245]);
    await touch("touchEnd", []);
    await page.waitForURL((url) => url.href !== address);
    assert.equal((zoomed() / before).toFixed(2), "2.00");

    await viewer.press("Enlarge the panel");
    assert.ok((await viewer.box()).height < 200);
  }));
