// Prints the ways in which a JSON text does not fit the schema in a file.
import { readFileSync } from "node:fs";
import process from "node:process";
import Ajv from "ajv";

const [schema, text] = process.argv.slice(2);
const validator = new Ajv({ allErrors: true });
validator.validate(JSON.parse(readFileSync(schema, "utf8")), JSON.parse(text));
console.log(JSON.stringify(validator.errors ?? []));
