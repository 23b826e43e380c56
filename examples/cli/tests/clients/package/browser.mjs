// Drives the installed package in Chromium, and prints what its tools give through WebMCP.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { launch } from "../browser.mjs";

const [folder, script] = process.argv.slice(2);
const entryPoints = [fileURLToPath(new URL("editor.js", import.meta.url))];
const [bundle] = (await build({ entryPoints, bundle: true, format: "esm", write: false }))
  .outputFiles;
/** @type {Record<string, string>} */
const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
/** @type {Record<string, string>} */
const pages = { "/index.html": "<!doctype html><title></title>", "/editor.js": bundle.text };
const server = createServer(({ url = "" }, response) => {
  const type = types[extname(url)];
  if (!type) response.writeHead(404).end();
  else response.setHeader("content-type", type).end(pages[url] ?? readFileSync(folder + url));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const browser = await launch();
const page = await browser.newPage();
page.on("pageerror", (error) => console.error(error));
await page.goto(`http://127.0.0.1:${port}/index.html`);
const texts = {
  "README.md": "## Rates\n[[billing#Refund]]\n[up](#rates)\n",
  "docs/billing.md": "# Billing\n## Refunds\n",
  "shop/cart.py": "from . import tax\n",
  "shop/tax.py": "RATE = 0.2\n",
};
await page.evaluate(async (texts) => {
  const [editor, aeromd] = await Promise.all(["editor", "aeromd"].map((it) => import(`/${it}.js`)));
  await editor.start(aeromd, texts);
}, texts);

await page.locator(".cm-lintRange-error").getByText("[[billing#Refund]]").waitFor();
await page.locator(".cm-content").click();
await page.keyboard.press("Control+End");
await page.keyboard.type("[cart](shop/ca");
await page.locator(".cm-tooltip-autocomplete").getByText("cart.py").first().click();
await page.locator(".cm-content").getByText("[cart](shop/cart.py)").waitFor();

await page.keyboard.press("Control+Home");
for (let step = 0; step < 4; step++) await page.keyboard.press("ArrowRight");
await page.keyboard.press("F2");
await page.locator(".cm-panel input").fill("Taxes");
await page.keyboard.press("Enter");
await page.locator(".cm-content").getByText("[up](#taxes)").waitFor();

const viewer = page.frameLocator("iframe");
await viewer
  .locator("#inspector")
  .getByRole("button", { name: /^cart.py/ })
  .click();
// This edge is only in the editor's buffer.
await viewer
  .locator("#inspector")
  .getByRole("button", { name: /^README.md/ })
  .waitFor();
await viewer.getByRole("button", { name: "Open file" }).click();
await page.waitForFunction(() => document.title === "shop/cart.py");

const envelopes = await page.evaluate(async ({ files, edit, calls }) => {
  /** @type {typeof import("../../../../web/aeromd.js")} */
  const { open, offer } = await import(`${location.origin}/aeromd.js`);
  const workspace = await open(files);
  await workspace.write(edit.path, edit.text);
  const tools = new Map();
  await offer(workspace, { registerTool: (tool) => tools.set(tool.name, tool) });
  const named = Object.entries(calls);
  return Promise.all(named.map(([name, input]) => tools.get(name).execute(input)));
}, JSON.parse(script));
await browser.close();
server.close();
console.log(JSON.stringify(envelopes));
