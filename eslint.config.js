import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target", "examples/web/pkg", "examples/web/types"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
