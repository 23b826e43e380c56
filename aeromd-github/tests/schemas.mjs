// Holds our GraphQL query, and the replies of the fake server, to GitHub's published descriptions.
// A sample has only the fields that AeroMD reads, so each must exist and fit, and none is required.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { buildSchema, executeSync, parse, validate } from "graphql";

/** @param {string} path */
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const { graphql, ...rest } = JSON.parse(read("replies.json"));

const schema = buildSchema(read("../../node_modules/@octokit/graphql-schema/schema.graphql"), {
  assumeValid: true,
});
const document = parse(read("../src/client/capture.graphql"));
assert.deepEqual(validate(schema, document), []);
// Run over the sample, the query must give the sample back.
const answer = executeSync({
  schema,
  document,
  rootValue: graphql.data,
  variableValues: {
    owner: "a",
    name: "b",
    issueStates: ["OPEN"],
    pullStates: null,
    issues: 50,
    pulls: 30,
  },
  typeResolver: (value) => (value.source ? "CrossReferencedEvent" : value.login ? "User" : "Issue"),
});
assert.deepEqual(JSON.parse(JSON.stringify(answer)), graphql);

/**
 * @typedef {{$ref?: string, type?: string, nullable?: boolean, enum?: unknown[], items?: Schema,
 *   properties?: Record<string, Schema>, oneOf?: Schema[], anyOf?: Schema[]}} Schema
 */
const api = JSON.parse(read("../../node_modules/@octokit/openapi/generated/api.github.com.json"));

/** @type {(value: unknown, schema: Schema | undefined) => boolean} */
function fits(value, schema) {
  if (!schema) return false;
  if (value === null && schema.nullable) return true;
  if (schema.$ref) return fits(value, api.components.schemas[schema.$ref.split("/")[3]]);
  const choices = schema.oneOf ?? schema.anyOf;
  if (choices) return choices.some((choice) => fits(value, choice));
  if (value === null || schema.enum?.includes(value) === false) return false;
  if (Array.isArray(value)) return value.every((item) => fits(item, schema.items));
  if (typeof value !== "object")
    return schema.type === (Number.isInteger(value) ? "integer" : typeof value);
  return Object.entries(value).every(([name, field]) => fits(field, schema.properties?.[name]));
}

const operations = Object.values(api.paths).flatMap(Object.values);
for (const [id, sample] of Object.entries(rest)) {
  const { responses } = operations.find((operation) => operation.operationId === id);
  const described = responses[200].content["application/json"].schema;
  assert.ok(fits(sample, described), id);
  assert.ok(!fits(JSON.parse(JSON.stringify(sample).replace(/"(\w+)":/, '"$1_":')), described), id);
}
