// The rules for all of the project's JavaScript. `make lint` runs eslint from the top folder.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  { files: ["debug/fronts/web/**"], languageOptions: { globals: globals.browser } },
];
