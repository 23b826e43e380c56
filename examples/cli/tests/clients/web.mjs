// Loads `examples/web` with the bindings in a folder, edits a file, and calls tools through WebMCP.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import process from "node:process";
import { launch } from "./browser.mjs";

const [site, bindings, script] = process.argv.slice(2);
/** @type {Record<string, string>} */
const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const server = createServer(({ url = "" }, response) => {
  const type = types[extname(url)];
  const folder = url.startsWith("/pkg/") ? bindings : site;
  if (!type) response.writeHead(404).end();
  else response.setHeader("content-type", type).end(readFileSync(`${folder}/${basename(url)}`));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

const browser = await launch();
const page = await browser.newPage();
await page.goto(`http://127.0.0.1:${port}/index.html`);
await page.getByText("did you mean `#Refunds`?").waitFor();
await page.locator("textarea").fill("[cart](shop/cart.py) [[billing#Refunds]]");
await page.getByText("None").waitFor();

const envelopes = await page.evaluate(async ({ files, edit, calls }) => {
  /** @type {typeof import("../../../web/aeromd.js")} */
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
