// Offers one tool to a stand-in for WebMCP, with and without `sendOnce`, and prints its results.
import { offer } from "../../../web/aeromd.js";

const workspace = {
  write: async () => ({}),
  tools: async () => [{ name: "tool", description: "", inputSchema: {} }],
  invoke: async () => ({ data: {}, text: "{}" }),
};
/** @type {Promise<unknown>[]} */
const results = [];
/** @type {import("../../../web/aeromd.js").ModelContext} */
const modelContext = { registerTool: (tool) => results.push(tool.execute({})) };
await offer(workspace, modelContext);
await offer(workspace, modelContext, undefined, { sendOnce: true });
console.log(JSON.stringify(await Promise.all(results)));
