import { readFileSync } from "node:fs";
import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { FoldwiseError } from "../../src/common/index.ts";
import { Cells } from "../../src/table/cells/cells.ts";
import { readDate } from "../../src/table/cells/dates.ts";
import { readNumber } from "../../src/table/cells/numbers.ts";
import { columnLength, csvText, describeTable, readTable, type Table, table } from "../../src/table/index.ts";
import { scanDate } from "../../src/table/read/plain-date.ts";
import { scanNumbers } from "../../src/table/read/plain-number.ts";
import { blockOf, Scanner } from "../../src/table/read/scanner.ts";
import { contents, read } from "./support.ts";

const runs = (numRuns: number) => ({ seed: 1, numRuns });
const digits = (most: number) =>
  fc.string({ unit: fc.constantFrom(..."0123456789"), minLength: 1, maxLength: most, size: "max" });

function scanNumber(text: string, cells: Cells) {
  const scanner = new Scanner(blockOf(`${text}\n`), ";");
  scanNumbers(scanner, 0, true, [cells], 0, 0);
  return scanner.numberEnd;
}

test("the number shortcut gives the very double that Number and the full rules give", () => {
  const spelled = fc
    .tuple(
      fc.constantFrom("", "-"),
      fc.nat(),
      digits(24),
      fc.oneof(
        fc.constant(""),
        fc.integer({ min: -40, max: 40 }).map((power) => `e${power < 0 ? "" : "+"}${power}`),
      ),
    )
    .map(([sign, whole, fraction, exponent]) => `${sign}${whole}.${fraction}${exponent}`);
  const printed = fc.double({ noNaN: true, min: -1e15, max: 1e15 }).map(String);
  // Past 2⁵², a half lies halfway between two doubles.
  const ties = fc.bigInt(2n ** 52n, 2n ** 53n - 1n).map((whole) => `${whole}.5`);
  const cells = new Cells("test", 1);
  const property = fc.property(fc.oneof(spelled, printed, ties), (text) => {
    const end = scanNumber(text, cells);
    return (
      end === text.length &&
      Object.is(cells.values[0], Number(text)) &&
      Object.is(readNumber(text)?.["."], Number(text))
    );
  });
  fc.assert(property, runs(20_000));
});

test("a number of up to 15 digits keeps its spelling", () => {
  const cells = new Cells("test", 1);
  const property = fc.property(
    fc.constantFrom("", "-"),
    fc.nat(999_999),
    fc.constantFrom(".", ","),
    digits(9),
    (...parts) => {
      scanNumber(parts.join(""), cells);
      return cells.textAt(0) === parts.join("");
    },
  );
  fc.assert(property, runs(3000));
});

test("the date shortcut agrees with Date and the full rules", () => {
  const cells = new Cells("test", 1);
  const dates = fc.date({ min: new Date("0001-01-01"), max: new Date("9999-12-31"), noInvalidDate: true });
  const property = fc.property(dates, fc.constantFrom(10, 19, 23, 24), (date, length) => {
    const text = date.toISOString().slice(0, length);
    const days = Date.parse(length === 10 || length === 24 ? text : `${text}Z`) / 86_400_000;
    return (
      scanDate(blockOf(`${text}\n`), 0, length, cells, 0) && cells.values[0] === days && readDate(text)?.dmy === days
    );
  });
  fc.assert(property, runs(3000));
});

const label = fc.string({ unit: fc.constantFrom(...'ab ,;"\t\n\ré😀') }).map((middle) => `k${middle}z`);

test("whatever papaparse writes is read back", async () => {
  const rows = fc.array(fc.tuple(label, fc.integer(), label), { minLength: 1 });
  const style = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t", "|"),
    newline: fc.constantFrom("\n", "\r\n", "\r"),
    quotes: fc.boolean(),
  });
  const property = fc.asyncProperty(rows, style, async (data, config) => {
    const found = await read(Papa.unparse({ fields: ["a", "n", "b"], data }, config), { letterCase: "keep" });
    expect(found.toObjects().map(Object.values)).toEqual(data);
  });
  await fc.assert(property, runs(200));
});

test("whatever csvText writes is read back", async () => {
  const orNull = <Value>(value: fc.Arbitrary<Value>) => fc.option(value);
  const row = fc.record({
    n: fc.nat(),
    g: orNull(label),
    x: orNull(fc.double({ noNaN: true }).map((x) => x + 0)),
    ok: orNull(fc.boolean()),
  });
  const property = fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
    const original = table(rows);
    expect(contents(await read(csvText(original)))).toEqual(contents(original));
  });
  await fc.assert(property, runs(150));
});

async function expectTableOrRefusal(attempt: () => Table | Promise<Table>) {
  let found: Table;
  try {
    found = await attempt();
  } catch (error) {
    if (!(error instanceof FoldwiseError)) throw error;
    if (error.cause === undefined) expect(error.message).not.toMatch(/undefined|row NaN/);
    return;
  }
  expect(new Set(found.names).size).toBe(found.columns.length);
  expect(found.columns.map(columnLength)).toEqual(found.names.map(() => found.rowCount));
  expect(`${found}${describeTable(found)}${csvText(found)}`).toBeTruthy();
}

const cell = fc.constantFrom(
  ...'1 0 -2.5 1,5 1.234 007 1e+400 $3 4% (5) NA ? x X Total kg true 2024-01-05 01/02/03 13/1/2024 __proto__ column1 # " "" é \0'.split(
    " ",
  ),
  "",
  " ",
  "5 kg",
);

test("any text gives a table or a FoldwiseError", async () => {
  const grid = fc.tuple(fc.array(fc.array(cell, { minLength: 2, maxLength: 3 })), fc.constantFrom(",", ";", "\t", " "));
  const texts = fc.oneof(
    grid.map(([rows, separator]) => rows.map((row) => row.join(separator)).join("\n")),
    fc.array(fc.tuple(cell, cell)).map((rows) => `a;b\n${rows.map((row) => row.join(";")).join("\n")}`),
    fc.array(fc.oneof(cell, fc.constantFrom(",", ";", "\n", "\r", "sep=", "{", "["))).map((parts) => parts.join("")),
    fc.json({ maxDepth: 3 }),
  );
  const type = fc.constantFrom("number", "category", "boolean", "date");
  const options = fc.oneof(
    fc.constant({}),
    fc.record(
      { header: fc.boolean(), skip: fc.nat(2), decimal: fc.constantFrom(".", ","), types: fc.record({ a: type }) },
      { requiredKeys: [] },
    ),
  );
  await fc.assert(
    fc.asyncProperty(texts, options, (text, given) => expectTableOrRefusal(() => read(text, given))),
    runs(1500),
  );
});

test("any values give a table or a FoldwiseError", async () => {
  const value = fc.oneof(cell, fc.anything({ withDate: true, withBigInt: true, maxDepth: 1 }));
  const rows = fc.array(fc.dictionary(fc.constantFrom("a", "b", "__proto__", ""), value));
  await fc.assert(
    fc.asyncProperty(rows, (data) => expectTableOrRefusal(() => table(data))),
    runs(1000),
  );
});

test.each(["libreoffice.xlsx", "pandas.parquet", "pandas.feather", "pyarrow.arrows", "r.csv.gz"])(
  "%s with a byte altered gives a table or a FoldwiseError",
  async (file) => {
    const bytes = Uint8Array.from(readFileSync(`test/fixtures/files/${file}`));
    const property = fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), (position, byte) =>
      expectTableOrRefusal(() => readTable(bytes.with(position, byte))),
    );
    await fc.assert(property, runs(150));
  },
);
