import { describe, expect, test } from "vitest";
import { conform, schemaOf, type Table } from "../../src/table/index.ts";
import { cellsOf, columnFile, contents, day, read, refusal } from "./support.ts";

describe("numbers", () => {
  test.each([
    [
      ["1e3", "-2.5E-2", "+4", ".5", "6."],
      [1000, -0.025, 4, 0.5, 6],
    ],
    [
      ['"1,234.5"', "12", '"12,34,567"'],
      [1234.5, 12, 1234567],
    ],
    [
      ['"1,234"', "950"],
      [1234, 950],
    ],
    [
      ['"1,5"', '"1.234,25"', "1.234"],
      [1.5, 1234.25, 1234],
    ],
    [
      ["1 234.5", "1'000", "2\u00a0000"],
      [1234.5, 1000, 2000],
    ],
    [
      ["$5", "-$6.50", "$-7", "($8)", "$ (9)", "10"],
      [5, -6.5, -7, -8, -9, 10],
    ],
    [
      ['"5,50 €"', "6 €"],
      [5.5, 6],
    ],
    [
      ["12.3%", "7 %", "0"],
      [0.123, 0.07, 0],
    ],
    [
      ["−1.5", "2-", "(3)", "１２"],
      [-1.5, -2, -3, 12],
    ],
    [
      ["12 kg", "3.5kg"],
      [12, 3.5],
    ],
    [
      ["36 months", "60 months"],
      [36, 60],
    ],
    [
      ["$1.2M", "$3k", "7.5k"],
      [1.2e6, 3000, 7500],
    ],
    [
      ["120mmHg", "95mmHg"],
      [120, 95],
    ],
    [
      ['="1.5"', "'2.5"],
      [1.5, 2.5],
    ],
    [
      ["Inf", "-inf", "1"],
      [Infinity, -Infinity, 1],
    ],
    [
      ["007.5", "08"],
      [7.5, 8],
    ],
  ])("%j", async (cells, expected) => {
    expect(await cellsOf(cells)).toEqual(expected);
  });

  test.each(["?", "n/a", "#DIV/0!", "", "NA", '"NA"', "NaN", "null", "None", "-", ".", "#N/A", "\\N", "Err:502"])(
    "%j among numbers is missing",
    async (cell) => expect(await cellsOf(["1", cell, "3"])).toEqual([1, null, 3]),
  );

  test("one stray word is refused with its place and both ways out", async () => {
    const file = "Title\nid,price\n1,10\n\n2,about 12\n3,14\n";
    expect((await refusal(read(file))).message).toBe(
      'data.csv, row 5, column "price": "about 12" is not a number, as others in the column are. Correct it, ' +
        'read it as missing with { missing: ["about 12"] } (--missing "about 12"), or read the column as text with ' +
        '{ types: { "price": "category" } } (--types price=category).',
    );
    expect((await read(file, { missing: ["about 12"] })).column("price")).toEqual([10, null, 14]);
    expect((await read(file, { types: { price: "category" } })).column("price")).toEqual(["10", "about 12", "14"]);
    expect((await read(file, { drop: ["price"] })).names).toEqual(["id"]);
  });

  test.each([
    [["about 12", "1", "2"], /row 2.*"about 12"/],
    [["1", "x"], /"x"/],
    [["<0.5", "<0.5", "<0.5", "0.7", "0.9"], /"<0.5"/],
    [["1", "2", "5 million"], /"5 million"/],
    [["12", "14", "15 kg"], /"15 kg"/],
    [["12", "14%"], /"14%"/],
    [["$5", "€6"], /"€6" is not in "\$"/],
    [["5 kg", "6 lb"], /"6 lb" is not in "kg"/],
    [["1.5", '"2,5"'], /"2,5" has another decimal mark than "1.5"/],
    [["1", "2", "2024-01-05"], /"2024-01-05" is not a number/],
  ])("%j is refused", async (cells, message) => {
    expect((await refusal(cellsOf(cells))).message).toMatch(message);
  });

  test("1.234 and 1,234 between semicolons are settled by another column, or by the option", async () => {
    for (const cell of ["1.234", "1,234"]) {
      const error = await refusal(cellsOf([cell, "5"], {}, ";"));
      expect([error.code, error.message]).toEqual(["ambiguous-data", expect.stringMatching(/row 2.*--decimal \./)]);
    }
    expect(await cellsOf(["1.234"], { decimal: "," }, ";")).toEqual([1234]);
    expect(await cellsOf(["1,234"], { decimal: "," }, ";")).toEqual([1.234]);
    expect(contents(await read("a;b;c\n1.234;1,234;0,5\n"))).toEqual({ a: [1234], b: [1.234], c: [0.5] });
    expect(contents(await read("a;b\n1.234;0.5\n"))).toEqual({ a: [1.234], b: [0.5] });
    expect((await refusal(cellsOf(["1.5"], { decimal: "," }))).message).toMatch(
      /"1.5" is not a number with the decimal mark ","/,
    );
  });

  test("a number named as missing is matched however it is written", async () => {
    expect(await cellsOf(["-999", "-999.0", "1"], { missing: ["-999"] })).toEqual([null, null, 1]);
  });
});

describe("text", () => {
  test.each([
    [["007", "7", "12"]],
    [["9007199254740993", "9007199254740992", "5"]],
    [["A1", "B2", "C3", "1.10", "12E4", "-0.0", "D4"]],
    [["1 Main", "2 Oak"]],
    [["None", "Gas", "-", "Na"]],
    [["US", "NA", "DE"]],
    [["T", "F"]],
    [["4th", "5th"]],
    [["1B", "2B"]],
    [["1.2.10", "1.3.11"]],
    [["__proto__", "constructor"]],
  ])("%j stays as it is", async (cells) => expect(await cellsOf(cells)).toEqual(cells));

  test("many codes with some all digits are text", async () => {
    const tickets = Array.from({ length: 100 }, (_, row) => (row % 4 === 0 ? `PC ${row}` : String(1000 + row)));
    expect(await cellsOf(tickets)).toEqual(tickets);
  });

  test("a quoted NA is a label, and a bare one is missing", async () => {
    expect((await read('"land","y"\n"US",1\n"NA",2\nNA,3\n')).column("land")).toEqual(["US", "NA", null]);
    expect(await cellsOf(["Peru", '"NA"', "NA", "?"])).toEqual(["Peru", "NA", null, null]);
    expect((await read('"g","y"\n"fixed","1"\n"NA","2"\n')).column("g")).toEqual(["fixed", null]);
  });

  test("Unicode form and surrounding space make no new level", async () => {
    expect(await cellsOf(["Zo\u00eb", "Zoe\u0308", '" Zoë\u00a0"', "Zoë\u200b"])).toEqual(new Array(4).fill("Zoë"));
  });

  test("nor do full-width letters, doubled spaces or a full stop", async () => {
    expect(await cellsOf(["New York", "New York", "Ｎｅｗ Ｙｏｒｋ", "New  York", "New York."])).toEqual(
      new Array(5).fill("New York"),
    );
  });

  test("words that differ in case take the commonest spelling, with a note", async () => {
    const table = await read(columnFile(["Yes", "yes", "yes", "NO", "No", "No"]));
    expect(table.column("x")).toEqual(["yes", "yes", "yes", "No", "No", "No"]);
    expect(table.notes).toEqual([expect.stringMatching(/"Yes" as "yes", "NO" as "No".*--letter-case keep/)]);
  });

  test.each([[["Aa", "aa"]], [["AaBb", "aabb"]]])("the codes %j are ambiguous", async (cells) => {
    expect((await refusal(cellsOf(cells))).message).toMatch(/row 3.*only in letter case.*--letter-case merge/);
    expect(await cellsOf(cells, { letterCase: "keep" })).toEqual(cells);
    expect(await cellsOf(cells, { letterCase: "merge" })).toEqual([cells[0], cells[0]]);
  });

  test("true and false in any case are booleans", async () => {
    expect(await cellsOf(["TRUE", "false", "True", "NA"])).toEqual([true, false, true, null]);
    expect(await cellsOf(["1", "0", "yes", "F"], { types: { x: "boolean" } })).toEqual([true, false, true, false]);
  });
});

describe("dates", () => {
  test.each([
    "2024-01-31",
    "2024/1/31",
    "2024.01.31",
    "31/01/2024",
    "1/31/2024",
    "31.1.2024",
    "31-01-24",
    "31 Jan 2024",
    "31-Jan-24",
    "31JAN2024",
    '"January 31st, 2024"',
    '"Wed, 31 Jan 2024 00:00:00 GMT"',
    "2024年1月31日",
    "2024-01-31T01:00+01:00",
    "1/31/2024 12:00 AM",
  ])("%s", async (cell) => expect(await cellsOf([cell])).toEqual([day("2024-01-31")]));

  test("a day and month of one digit", async () => expect(await cellsOf(["2024-1-2"])).toEqual([day("2024-01-02")]));

  test("times are fractions of a day, in UTC", async () => {
    const table = await read(columnFile(["1970-01-02 18:00", "1970-01-01T06:00:00.000Z"]));
    expect(table.stored("x")).toEqual({ type: "date", values: Float64Array.of(1.75, 0.25) });
  });

  test("day and month are never guessed", async () => {
    const error = await refusal(cellsOf(["01/01/2024", "01/02/2024"]));
    expect(error.message).toMatch(/row 3, column "x": "01\/02\/2024".*--date-order dmy.*--date-order mdy/);
    expect(await cellsOf(["01/02/2024"], { dateOrder: "mdy" })).toEqual([day("2024-01-02")]);
    expect(await cellsOf(["01/02/03"], { dateOrder: "ymd" })).toEqual([day("2001-02-03")]);
    expect(await cellsOf(["01/02/2024", "13/02/2024"])).toEqual([day("2024-02-01"), day("2024-02-13")]);
  });

  test.each([
    [["13/01/2024", "01/13/2024"], /"01\/13\/2024" is not a date in the same order/],
    [["2024-01-05", "2024-02-30", "2024-03-01"], /"2024-02-30" is not a date/],
    [["2024-01-05", "soon", "2024-03-01"], /"soon" is not a date/],
  ])("%j is refused", async (cells, message) => expect((await refusal(cellsOf(cells))).message).toMatch(message));
});

describe("a file to predict is read as the training file was", () => {
  const schema = (table: Table) => [schemaOf("x", table.stored("x"))];
  const again = async (training: string[], cells: string[], options = {}) =>
    cellsOf(cells, { schema: schema(await read(columnFile(training), options)) });

  test.each([
    [
      ["A1", "007", "1.50", "B2"],
      ["007", "1.50", "7"],
      ["007", "1.50", "7"],
    ],
    [
      ["1", "2"],
      ["007", ""],
      [7, null],
    ],
    [["US", "NA"], ["NA"], ["NA"]],
    [
      ["Peru", "NA"],
      ["US", "NA"],
      ["US", null],
    ],
    [["13/02/2024"], ["01/02/2024"], [day("2024-02-01")]],
    [["13/02/2024"], ["02/13/2024"], [day("2024-02-13")]],
    [['"1,5"'], ['"1,234"'], [1.234]],
    [['"1,5"'], ["1.234"], [1.234]],
    [["5 kg"], ["6 kg", "7"], [6, 7]],
    [["true"], ["1", "FALSE"], [true, false]],
  ])("%j, then %j", async (training, cells, expected) => expect(await again(training, cells)).toEqual(expected));

  test("with its spellings of missing, in objects too", async () => {
    expect(await again(["1", "-999"], ["-999"], { missing: ["-999"] })).toEqual([null]);
    const trained = schema(await read(columnFile(["1"]), { missing: ["-999"] }));
    expect(conform([{ x: -999 }], trained)[0]).toMatchObject({ values: Float64Array.of(NaN) });
  });

  test.each([
    [["1"], ["high"], /"high" is not a number, as this column was in training/],
    [["5 kg"], ["6 lb"], /"6 lb" is not in "kg"/],
    [["2024-01-05"], ["45296"], /"45296" is not a date/],
  ])("%j, then %j is refused", async (training, cells, message) =>
    expect((await refusal(again(training, cells))).message).toMatch(message),
  );

  test("only the model's columns are read, in any letter case", async () => {
    const table = await read("junk,AGE\n1,30\nx,40\n2,50\n", { schema: [{ name: "age", type: "number" }] });
    expect(contents(table)).toEqual({ age: [30, 40, 50] });
    const error = await refusal(read("agee\n1\n", { schema: [{ name: "age", type: "number" }] }));
    expect(error.message).toBe('No column "age" in data.csv. Did you mean "agee"?');
  });
});
