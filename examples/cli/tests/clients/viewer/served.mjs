// Serves the repository in the current folder, changes it, and stops the server: served.mjs AEROMD
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { Viewer } from "./driver.mjs";

/** @param {string[]} options */
async function serve(...options) {
  const child = spawn(process.argv[2], ["view", "--serve", ...options], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.on("exit", () => child.kill());
  const [address] = await once(createInterface(child.stdout), "line");
  return { address, stop: () => (child.kill(), once(child, "exit")) };
}

await Viewer.session({}, async (viewer) => {
  const { page } = viewer;
  const server = await serve();
  await viewer.start(server.address);
  const places = () => Promise.all(["base.py", "cart.py", "notes"].map((it) => viewer.place(it)));
  const before = await places();

  writeFileSync("shop/new.py", "from . import tax");
  rmSync("shop/__init__.py");
  writeFileSync("gone.md", "# Back");
  await page.getByRole("button", { name: "gone.md" }).first().waitFor();
  await viewer.shows(["new.py"], ["__init__.py"]);
  assert.deepEqual(await places(), before);

  await viewer.find("rate");
  await viewer.press("Source");
  const source = page.getByLabel("The file's text");
  await source.getByText("def rate(): return 2").waitFor();
  assert.equal(
    await page.locator("#source-line").evaluate((it) => it.getAttribute("style")),
    "--line-number: 2;",
  );
  await viewer.assertAccessible();

  writeFileSync("shop/tax.py", "# <img src=x>\ndef rate(): return 3");
  await source.getByText("# <img src=x>").waitFor();
  assert.deepEqual(
    [await page.getByRole("alert").count(), await page.locator("img").count()],
    [0, 0],
  );
  writeFileSync("shop/tax.py", "# Only a comment differs.\ndef rate(): return 3");
  await source.getByText("# Only a comment differs.").waitFor();
  await viewer.press("Close the source");
  assert.ok(await source.isHidden());

  await server.stop();
  await page.getByRole("alert").getByText("The server has stopped").waitFor();
  let requests = 0;
  page.on("request", () => (requests += 1));
  await viewer.press("Source");
  await page.waitForTimeout(2500);
  assert.equal(requests, 0);
});

await Viewer.session({}, async (viewer) => {
  const { page, answer } = viewer;
  const server = await serve("--since", "HEAD");
  await viewer.start(server.address);
  await answer.getByText(/^[1-9] files changed/).waitFor();
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  execFileSync("git", ["add", "--all"]);
  execFileSync("git", [...identity, "commit", "--quiet", "--message", "Keep it"]);
  await answer.getByText("0 files changed").waitFor();

  writeFileSync("shop/tax.py", "from . import cart\ndef rate(): return 3");
  await viewer.press(/^Problems/);
  await page.getByLabel("Kind of problem").selectOption("missing");
  writeFileSync("nowhere.md", "[[home]]");
  await answer
    .getByRole("button", { name: /cart\.py/ })
    .first()
    .waitFor();

  await viewer.find("hub-of");
  await viewer.press("Show all 322");
  const row = viewer.inspector.getByRole("button", { name: /^n300\.md/ });
  await row.focus();
  const scroll = () => viewer.inspector.evaluate((panel) => panel.scrollTop);
  const before = await scroll();
  writeFileSync("notes/zz.md", "[[hub-of-index]]");
  await viewer.inspector.getByText("Backlinks (323)").waitFor();
  assert.deepEqual([before > 0, await scroll()], [true, before]);
  assert.ok(await row.evaluate((it) => it === document.activeElement));
  await server.stop();
});
