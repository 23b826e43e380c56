// Writes the types of the tools' inputs and results. Their schemas come on standard input.
import { readFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";

/** @type {{name: string, description: string, inputSchema: object, resultSchema: {$defs?: object}}[]} */
const tools = JSON.parse(readFileSync(0, "utf8"));

/** @type {(properties: Record<string, object>, description?: string) => object} */
const record = (properties, description) => ({
  type: "object",
  description,
  properties,
  required: Object.keys(properties),
});

const entries = tools.map(({ name, description, inputSchema, resultSchema }) => {
  const data = { ...resultSchema, $defs: undefined, $schema: undefined, title: undefined };
  return [name, record({ input: { ...inputSchema, title: undefined }, data }, description)];
});
const $defs = Object.assign({}, ...tools.map((tool) => tool.resultSchema.$defs));
const schema = JSON.parse(JSON.stringify({ ...record(Object.fromEntries(entries)), $defs }));
const options = {
  additionalProperties: false,
  bannerComment: "",
  maxItems: -1,
  ignoreMinAndMaxItems: true,
};
console.log(await compile(schema, "Tools", options));
