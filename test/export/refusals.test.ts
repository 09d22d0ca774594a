import { expect, test } from "vitest";
import { exportModel } from "../../src/export/index.ts";
import { forest, knn, linear, neuralNet, qda, svm, tree } from "../../src/index.ts";
import { fitCase } from "./agreement.ts";
import { mixed, sumOf, tooWide } from "./cases.ts";

const refusal = (code, message) =>
  expect.objectContaining({ name: "FoldwiseError", code, message: expect.stringMatching(message) });
const rowsWith = (cells) =>
  Array.from({ length: 40 }, (_, at) =>
    Object.fromEntries(Object.entries(cells).map(([name, values]) => [name, values[at % values.length]])),
  );

test.each(Object.entries({ knn, svm, neuralNet, qda }))("%s is refused by name", async (name, factory) => {
  const model = await factory("yes ~ x + z").fit(mixed.slice(0, 60), { threads: 1 });
  for (const to of ["ts", "sql"])
    expect(() => exportModel(model, { to })).toThrow(refusal("unsupported", `"${name}" cannot be exported.*forest`));
});

test("bad options are named", async () => {
  const model = await linear("y ~ x").fit(mixed);
  const attempts = [
    [undefined, "bad-option", 'needs the "to" option'],
    [{ to: "python" }, "bad-option", '"ts", "sql"'],
    [{ to: "sql", dialect: "mysql" }, "bad-option", '"postgres", "sqlite", "duckdb"'],
    [{ to: "ts", keep: ["id"] }, "bad-option", '"keep" option of export is for SQL'],
    [{ to: "ts", probabilities: true }, "unsupported", "regression of y has no probabilities"],
    [{ to: "sql", keep: ["prediction"] }, "unsupported", 'columns "prediction" and "prediction"'],
    [{ to: "sql", table: "" }, "unsupported", "needs a name"],
    [{ to: "sql", table: "a\0b" }, "unsupported", "PostgreSQL cannot hold"],
  ];
  for (const [options, code, message] of attempts)
    expect(() => exportModel(model, options)).toThrow(refusal(code, message));
  expect(() => exportModel(linear("y ~ x"), { to: "ts" })).toThrow(refusal("bad-option", "Expected a fitted model"));
});

test("names that an engine would confuse are refused for that engine only", async () => {
  const cased = await linear("y ~ a + A").fit(rowsWith({ a: [1, 2, 3], A: [1, 5], y: [1, 2, 4, 8, 9] }));
  expect(exportModel(cased, { to: "sql" })).toContain('given."A"');
  for (const dialect of ["sqlite", "duckdb"])
    expect(() => exportModel(cased, { to: "sql", dialect })).toThrow(refusal("unsupported", '"a" and "A" apart'));
  const long = await tree("y ~ x").fit(rowsWith({ x: [1, 2], y: ["a", "b"].map((end) => "é".repeat(26) + end) }));
  expect(exportModel(long, { to: "sql", dialect: "sqlite", probabilities: true })).toContain("éb");
  expect(() => exportModel(long, { to: "sql", probabilities: true })).toThrow(
    refusal("unsupported", "PostgreSQL cannot tell"),
  );
});

test("a query past an engine's limits is refused", async () => {
  const { model } = await fitCase(tooWide);
  expect(() => exportModel(model, { to: "sql" })).toThrow(
    refusal("limit-exceeded", "2,001 columns.*PostgreSQL is 1,600"),
  );
  expect(() => exportModel(model, { to: "sql", dialect: "sqlite" })).toThrow(
    refusal("limit-exceeded", "SQLite is 2,000"),
  );
  const long = await linear(`y ~ I(${sumOf(3000)})`).fit(mixed);
  expect(() => exportModel(long, { to: "sql" })).toThrow(refusal("limit-exceeded", "steps.*200"));
  const large = await forest("y ~ x + z", { trees: 1000 }).fit(mixed, { threads: 1 });
  expect(() => exportModel(large, { to: "sql", dialect: "duckdb" })).toThrow(
    refusal("limit-exceeded", "forest.*DuckDB is 200,000"),
  );
});
