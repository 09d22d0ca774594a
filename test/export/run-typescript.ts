import ts from "typescript";

/** The exports of a TypeScript module that imports nothing. */
export function load(source) {
  const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };
  const exports = {};
  new Function("exports", ts.transpileModule(source, { compilerOptions }).outputText)(exports);
  return exports;
}

/** What the strictest tsc says of some files. */
export function typeErrors(files) {
  const program = ts.createProgram(files, {
    strict: true,
    noUnusedLocals: true,
    noUnusedParameters: true,
    noUncheckedIndexedAccess: true,
    noImplicitReturns: true,
    exactOptionalPropertyTypes: true,
    erasableSyntaxOnly: true,
    allowUnreachableCode: false,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2020,
    lib: ["lib.es2020.d.ts"],
    types: [],
  });
  return ts
    .getPreEmitDiagnostics(program)
    .map(({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
}
