import fc from "fast-check";
import Papa from "papaparse";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { exportModel } from "../../src/export/index.ts";
import { DIALECTS } from "../../src/export/sql/dialects.ts";
import { impute, linear, tree } from "../../src/index.ts";
import { expectAgreement, fitCase } from "../export/agreement.ts";
import { cases, largeCases, mixed } from "../export/cases.ts";
import { insertScript, runDuckdb, runSqlite, startPostgres, tableScript } from "./sql-engines.ts";

let postgres: Awaited<ReturnType<typeof startPostgres>>;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

const engines = { postgres: (script) => postgres.run(script), sqlite: runSqlite, duckdb: runDuckdb };
const all = { ...cases, ...largeCases };
const fitted = new Map();
const fitOnce = (name) => fitted.get(name) ?? fitted.set(name, fitCase(all[name])).get(name);

const numberOf = (text) => (text === "" ? null : Number(text.replace(/inf(inity)?|9\.0e\+999/i, "Infinity")));

function labelOf(text, { classes }) {
  if (text === "" || typeof classes[0] === "string") return text || null;
  return typeof classes[0] === "boolean" ? ["t", "true", "1"].includes(text) : numberOf(text);
}

describe.each(Object.keys(engines))("%s", (dialect) => {
  const run = (script) => Papa.parse(engines[dialect](script), { delimiter: ",", skipEmptyLines: true }).data;

  /** The header, and each row's prediction and probabilities in the order of `id`. */
  function predictWith(model, setUp, options = {}) {
    const [header, ...lines] = run(setUp + exportModel(model, { to: "sql", dialect, keep: ["id"], ...options }));
    const results = [];
    for (const [id, prediction, ...shares] of lines)
      results[id] = [labelOf(prediction, model), ...shares.map(numberOf)];
    return { header, results };
  }

  test.each(Object.keys(all))("%s predicts as the model does", async (name) => {
    const { model, rows } = await fitOnce(name);
    const setUp = tableScript(dialect, model.inputs, rows);
    expectAgreement(model, rows, predictWith(model, setUp).results, false);
    if (model.task === "regression" || name in largeCases) return;
    const { header, results } = predictWith(model, setUp, { probabilities: true });
    expect(header).toEqual(["id", "prediction", ...model.classes.map((label) => `probability_${label}`)]);
    expectAgreement(model, rows, results, true);
  });

  test("reads integers, decimals and plain dates, in any time zone", async () => {
    const model = await linear("y ~ I(size / exposure) + x + factor(week) + flag").fit(mixed);
    const rows = mixed.slice(0, 30).map((row) => ({ ...row, x: row.x && Number(row.x.toFixed(2)) }));
    const tuples = rows.map(
      ({ size, exposure, x, week, flag }, id) =>
        `(${id}, ${size}, ${exposure}, ${x}, '${week.toISOString().slice(0, 10)}', ${flag === null ? null : Number(flag)})`,
    );
    const setUp = `${dialect === "postgres" ? "SET TimeZone = 'Asia/Tokyo';" : ""}
      CREATE TABLE input (id INTEGER, size INTEGER, exposure BIGINT, x DECIMAL(6, 2), week DATE, flag SMALLINT);
      INSERT INTO input VALUES ${tuples.join(", ")};\n`;
    expectAgreement(model, rows, predictWith(model, setUp).results, false);
  });

  test.each(['odd "name"; --\n', "step_1", "given"])("reads the table %j", async (table) => {
    const { model, rows } = await fitOnce("linear");
    const setUp = `${tableScript(dialect, model.inputs, rows)}ALTER TABLE input RENAME TO "${table.replaceAll('"', '""')}";\n`;
    const schema = table === "given" ? ({ postgres: "public" }[dialect] ?? "main") : undefined;
    expectAgreement(model, rows, predictWith(model, setUp, { table, schema }).results, false);
  });

  test("a column that the table lacks is an error", async () => {
    const { model } = await fitOnce("aliased columns");
    expect(() => predictWith(model, "CREATE TABLE input (id INTEGER, x REAL);\n")).toThrow(/column.*\bz\b/);
  });

  test.each([
    ["x", "about 12"],
    ["flag", "perhaps"],
    ["day", "31/31/2024"],
  ])("unreadable text in %s is an error", async (name, text) => {
    const model = await linear(`y ~ ${name}`, { steps: [impute()] }).fit(mixed);
    const setUp = tableScript(dialect, [{ name, type: "category" }], [{ [name]: text }]);
    // An engine with typed columns refuses any text as a date.
    expect(() => predictWith(model, setUp)).toThrow(name === "day" && dialect !== "sqlite" ? /extract|epoch_ms/ : text);
  });

  test("an unseen level is an error where the model refuses it", async () => {
    const model = await tree("y ~ x + city", { unseen: "error" }).fit(mixed);
    expectAgreement(model, mixed, predictWith(model, tableScript(dialect, model.inputs, mixed)).results, false);
    const setUp = tableScript(dialect, model.inputs, [{ x: 1, city: "Atlantis" }]);
    expect(() => predictWith(model, setUp)).toThrow(/not seen this level of "city": Atlantis/);
  });

  test("reads every written number back as the same double", () => {
    const sizes = fc.oneof(
      fc.double({ min: 1e-30, max: 1e15, noNaN: true }),
      fc.integer({ min: 1, max: 1e9 }).map((whole) => whole / 1e5),
    );
    const values = fc.sample(sizes, { seed: 1, numRuns: 20_000 });
    const setUp = tableScript(
      dialect,
      [{ name: "x", type: "number" }],
      values.map((x) => ({ x })),
    );
    const written = values.map((value, id) => `(${id}, ${DIALECTS[dialect].number(value)})`);
    const query = `CREATE TABLE written (id INTEGER, x ${DIALECTS[dialect].double}); ${insertScript("written", written)}
      SELECT count(*) FROM input JOIN written USING (id) WHERE input.x = written.x;`;
    expect(run(setUp + query)[1]).toEqual([String(values.length)]);
  });

  if (dialect === "postgres")
    test("text means the same with old-style strings", async () => {
      const { model, rows } = await fitOnce("names full of quotes, tree");
      const setUp = `${tableScript(dialect, model.inputs, rows)}SET standard_conforming_strings = off;\n`;
      expectAgreement(model, rows, predictWith(model, setUp).results, false);
    });

  if (dialect === "sqlite")
    test("reads an imported CSV file, in which every cell is text", async () => {
      const { model } = await fitOnce("imputing and scaling");
      const rows = mixed.slice(0, 80);
      const texts = rows.map((row, at) =>
        Object.fromEntries(
          Object.entries(row).map(([name, cell]) => [
            name,
            cell?.toISOString?.() ?? String(cell ?? ["", "NA"][at % 2]),
          ]),
        ),
      );
      const setUp = tableScript(
        dialect,
        model.inputs.map(({ name }) => ({ name, type: "category" })),
        texts,
      );
      expectAgreement(model, rows, predictWith(model, setUp).results, false);
    });
});
