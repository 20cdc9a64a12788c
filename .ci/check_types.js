// TypeScript's checkJs, on every JavaScript file but those that biome.json leaves out.
// `tsc` alone would also report on a file that is left out, as soon as another imports it.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import ts from "typescript";

/** @type {string[]} */
const patterns = JSON.parse(readFileSync("biome.json", "utf8")).files.includes;
const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.js", "*.mjs"];
const names = execFileSync("git", listing, { encoding: "utf8" }).split("\0");
const files = names.filter((name) => name && !patterns.includes(`!${name}`));

const program = ts.createProgram(files, {
  allowJs: true,
  checkJs: true,
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.NodeNext,
});
const errors = files.flatMap((name) => {
  const file = program.getSourceFile(name);
  return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
});

process.stdout.write(ts.formatDiagnostics(errors, ts.createCompilerHost({})));
console.log(`checkJs: ${errors.length} errors in ${files.length} files`);
process.exitCode = errors.length > 0 ? 1 : 0;
