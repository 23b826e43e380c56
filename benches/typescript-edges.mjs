// Prints the import edges of the current folder as the TypeScript compiler resolves them in
// bundler mode. The argument is the folder of the `typescript` package.
import { createRequire } from "node:module";
import path from "node:path";
import process from "node:process";

/** @type {typeof import("typescript")} */
const ts = createRequire(import.meta.url)(process.argv[2] ?? "typescript");
const options = {
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowJs: true,
};

/**
 * `preProcessFile` would be shorter, but it misses edges.
 * @param {import("typescript").Node} node
 * @returns {import("typescript").Node | undefined}
 */
function specifierOf(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isExternalModuleReference(node)) return node.expression;
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument))
    return node.argument.literal;
  if (!ts.isCallExpression(node)) return undefined;
  const callee = node.expression;
  const isRequire = ts.isIdentifier(callee) && callee.text === "require";
  return isRequire || callee.kind === ts.SyntaxKind.ImportKeyword ? node.arguments[0] : undefined;
}

/** @type {string[][]} */
const edges = [];
const extensions = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
for (const file of ts.sys.readDirectory(process.cwd(), extensions, ["**/node_modules"])) {
  /** @param {import("typescript").Node} node */
  const visit = (node) => {
    const specifier = specifierOf(node);
    if (specifier && ts.isStringLiteralLike(specifier)) {
      const target = ts.resolveModuleName(specifier.text, file, options, ts.sys).resolvedModule;
      if (target && !target.isExternalLibraryImport) {
        edges.push([file, target.resolvedFileName].map((end) => path.relative(".", end)));
      }
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, ts.sys.readFile(file) ?? "", ts.ScriptTarget.Latest));
}
process.stdout.write(JSON.stringify(edges));
