// Serves the repository in the current folder, changes it, and stops the server: served.mjs AEROMD
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { Viewer } from "./driver.mjs";

async function serve() {
  const child = spawn(process.argv[2], ["view", "--serve"], {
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
