// Validates its argument against the SARIF 2.1.0 schema, as Microsoft publishes it.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import process from "node:process";

const require = createRequire(import.meta.url);
const Ajv = require("ajv");
const ajv = new Ajv({ schemaId: "auto" });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
const validate = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));
assert.ok(validate(JSON.parse(process.argv[2])), JSON.stringify(validate.errors));
assert.ok(!validate({ version: "2.1.0", runs: [{}] }));
