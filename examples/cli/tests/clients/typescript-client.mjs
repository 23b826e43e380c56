// Drives a server with the official TypeScript MCP client: typescript-client.mjs CALLS COMMAND...
// CALLS is a JSON object of tool names and inputs. Prints the tools listed and each call's result.
import process from "node:process";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [calls = "{}", command = "aeromd", ...args] = process.argv.slice(2);
const client = new Client({ name: "aeromd-tests", version: "1" });
await client.connect(new StdioClientTransport({ command, args }));

const { tools } = await client.listTools();
/** @type {Record<string, unknown>} */
const envelopes = {};
/** @type {Record<string, unknown>} */
const texts = {};
for (const [name, input] of Object.entries(JSON.parse(calls))) {
  const { structuredContent, content } = await client.callTool({ name, arguments: input });
  envelopes[name] = structuredContent;
  texts[name] = Array.isArray(content) ? content[0]?.text : undefined;
}
await client.close();
process.stdout.write(JSON.stringify({ tools: tools.map((tool) => tool.name), envelopes, texts }));
