import { offer, open } from "./aeromd.js";

const editor = /** @type {HTMLTextAreaElement} */ (document.querySelector("textarea"));
const output = /** @type {HTMLElement} */ (document.querySelector("pre"));
const workspace = await open({
  "README.md": editor.value,
  "docs/billing.md": "# Billing\n## Refunds\n",
  "shop/cart.py": "from . import tax\n",
  "shop/tax.py": "RATE = 0.2\n",
});

async function update() {
  await workspace.write("README.md", editor.value);
  const { text } = await workspace.invoke("aeromd_check");
  /** @type {{problems: {path: string, message: string}[]}} */
  const { problems } = JSON.parse(text);
  output.textContent = problems.map((it) => `${it.path}: ${it.message}`).join("\n") || "None";
}

editor.addEventListener("input", update);
await update();
if ("modelContext" in document) {
  const modelContext = /** @type {import("./aeromd.js").ModelContext} */ (document.modelContext);
  await offer(workspace, modelContext, undefined, { sendOnce: true });
}
