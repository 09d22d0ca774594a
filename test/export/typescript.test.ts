import fc from "fast-check";
import { expect, test } from "vitest";
import { exportModel } from "../../src/export/index.ts";
import { linear, lumpRare, tree } from "../../src/index.ts";
import { scratchFolder } from "../support/command.ts";
import { expectAgreement, fitCase } from "./agreement.ts";
import { cases, largeCases, mixed } from "./cases.ts";
import { load, typeErrors } from "./run-typescript.ts";

const file = scratchFolder();
const all = Object.entries({ ...cases, ...largeCases });
const fits = new Map(all.map(([name, given]) => [name, () => fitCase(given)]));
const fitted = new Map();
const fitOnce = (name) => fitted.get(name) ?? fitted.set(name, fits.get(name)()).get(name);

test.each([...fits.keys()])("%s predicts as the model does", async (name) => {
  const { model, rows } = await fitOnce(name);
  const { predict } = load(exportModel(model, { to: "ts" }));
  expectAgreement(
    model,
    rows,
    rows.map((row) => [predict(row)]),
    false,
  );
  if (model.task === "regression" || name in largeCases) return;
  const exported = load(exportModel(model, { to: "ts", probabilities: true }));
  const results = rows.map((row) => [
    exported.predict(row),
    ...model.classes.map((label) => exported.probabilities(row)?.[label] ?? null),
  ]);
  expectAgreement(model, rows, results, true);
});

test("every exported module passes a strict tsc", async () => {
  const files = [];
  for (const name of fits.keys()) {
    const { model } = await fitOnce(name);
    const variants = [
      {},
      ...(model.task === "regression" || name in largeCases ? [] : [{ probabilities: true, unseen: "error" }]),
    ];
    for (const options of variants) {
      files.push(file(`${files.length} ${name.replace(/\W/g, "_")}.ts`, exportModel(model, { to: "ts", ...options })));
    }
  }
  expect(typeErrors(files)).toEqual([]);
});

test("a cell of the wrong type, or none, is an error that names its column", async () => {
  const { predict } = load(exportModel(await linear("y ~ x + flag + day + city").fit(mixed), { to: "ts" }));
  const row = { x: 1, flag: true, day: new Date(0), city: "Lyon" };
  for (const [name, cell] of [
    ["x", "1"],
    ["x", undefined],
    ["flag", "false"],
    ["day", "31/03/2024"],
    ["day", "2023-02-30"],
    ["city", {}],
  ]) {
    expect(() => predict({ ...row, [name]: cell })).toThrow(`Column "${name}" must be`);
  }
});

test("dates may be ISO text, and text is tidied", async () => {
  const model = await linear("y ~ day + city").fit(mixed);
  const days = ["2022-01-20", "2022-01-20T10:30", "2022-01-20 10:30:15.5", "2022-01-20T10:30:00+02:00"];
  const rows = days.flatMap((day) => ["Zu\u0308rich", "\tLyon\u200b", "Aa"].map((city) => ({ day, city })));
  const { predict } = load(exportModel(model, { to: "ts" }));
  expectAgreement(
    model,
    rows,
    rows.map((row) => [predict(row)]),
    false,
  );
});

test("an unseen level is refused where the model refuses it", async () => {
  const strict = await tree("y ~ x + city", { unseen: "error" }).fit(mixed);
  const row = { x: 1, city: "Atlantis" };
  const { predict } = load(exportModel(strict, { to: "ts" }));
  expect(() => predict(row)).toThrow('not seen this level of "city": "Atlantis"');
  expect(predict({ x: 1, city: null })).toBe(strict.predict([{ x: 1, city: null }])[0]);
  expect(load(exportModel(strict, { to: "ts", unseen: "note" })).predict(row)).toBe(
    strict.predict([row], { unseen: "note" })[0],
  );
  const lumped = await tree("y ~ x + city", { unseen: "error", steps: [lumpRare({ minShare: 0.13 })] }).fit(mixed);
  expect(load(exportModel(lumped, { to: "ts" })).predict(row)).toBe(lumped.predict([row])[0]);
});

test("any text in a name, a level or a class stays text", async () => {
  const unit = fc.constantFrom(..."\"'`\\\n\r\u2028*/{}$<>;- aZé", "\ud800");
  const text = fc.string({ unit, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(text, text, text, async (name, level, label) => {
      const column = `c${name}c`;
      const rows = Array.from({ length: 40 }, (_, at) => ({
        [column]: at % 2 ? `l${level}l` : "other",
        y: at % 2 ? `k${label}k` : "rest",
      }));
      const model = await tree({ response: "y" }).fit(rows);
      const { predict } = load(exportModel(model, { to: "ts", probabilities: true, unseen: "error" }));
      expect(rows.map(predict)).toEqual(rows.map(({ y }) => y));
    }),
    { seed: 1, numRuns: 40 },
  );
});
