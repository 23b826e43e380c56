import { offer, open } from "../aeromd.js";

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
  const checked = await workspace.invoke("aeromd_check");
  if (!checked.ok) throw new Error(checked.error.message);
  const { problems } = /** @type {{problems: {path: string, message: string}[]}} */ (checked.data);
  output.textContent = problems.map((it) => `${it.path}: ${it.message}`).join("\n") || "None";
}

editor.addEventListener("input", update);
await update();
if ("modelContext" in document) {
  const modelContext = /** @type {import("../host.js").ModelContext} */ (document.modelContext);
  await offer(workspace, modelContext, undefined, { sendOnce: true });
}
