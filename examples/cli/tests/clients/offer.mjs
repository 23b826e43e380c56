// Offers one tool to a stand-in for WebMCP, with and without `sendOnce`, and prints its results.
import { offer } from "../../../web/aeromd.js";

const tool = { name: "tool", description: "", inputSchema: {} };
/** @type {any} */
const workspace = {
  tools: async () =>
    [true, false].map((readOnlyHint) => ({ ...tool, annotations: { readOnlyHint } })),
  invoke: async () => ({ data: {}, text: "{}" }),
};
/** @type {Promise<unknown>[]} */
const results = [];
/** @type {import("../../../web/host.js").ModelContext} */
const modelContext = { registerTool: (tool) => results.push(tool.execute({})) };
await offer(workspace, modelContext);
await offer(workspace, modelContext, undefined, { sendOnce: true });
console.log(JSON.stringify(await Promise.all(results)));
