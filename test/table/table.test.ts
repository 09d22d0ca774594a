import { tableFromArrays as flechetteTable } from "@uwdata/flechette";
import { Table as ApacheTable, Decimal, makeData, makeVector, tableFromArrays } from "apache-arrow";
import { from as arqueroTable, desc } from "arquero";
import { describe, expect, test } from "vitest";
import { conform, csvText, describeTable, fromColumns, table } from "../../src/table/index.ts";
import { contents, day, read, refusal, typesOf } from "./support.ts";

const rows = [
  { g: "b", x: 1.5, ok: true, day: day("2024-01-01") },
  { g: "a", x: null, ok: false, day: day("2024-01-02T06:00") },
  { g: null, x: -3, ok: null, day: null },
];
const sample = table(rows);

describe("table", () => {
  test("gives back the rows or columns it was built from", () => {
    expect(sample.toObjects()).toEqual(rows);
    expect(typesOf(sample)).toEqual(["category", "number", "boolean", "date"]);
    expect(contents(table({ x: Float32Array.of(1, NaN), n: [2n, undefined] }))).toEqual({ x: [1, null], n: [2, null] });
  });

  test("takes fields in any order, and absent ones as missing", () => {
    expect(contents(table([{ a: 1 }, { b: 2, a: 3 }, {}]))).toEqual({ a: [1, 3, null], b: [null, 2, null] });
  });

  test("sorts levels by code point", () => {
    expect(table({ g: ["😀", "b", "Ａ", "B", "a"] }).stored("g")).toMatchObject({
      levels: ["B", "a", "b", "Ａ", "😀"],
    });
  });

  test("keeps strings of digits as labels, but not measurements or a parser's output", () => {
    const typed = table({
      x: [1, 2],
      code: ["0", "1"],
      price: ["1.50", "2"],
      day: ["2024-01-01", ""],
      land: ["NA", "Peru"],
    });
    expect(typesOf(typed)).toEqual(["number", "category", "number", "date", "category"]);
    expect(typed.column("land")).toEqual(["NA", "Peru"]);
    expect(
      table([
        { age: "34", g: "a" },
        { age: "NA", g: "b" },
      ]).column("age"),
    ).toEqual([34, null]);
    expect(table({ zip: [10115] }, { types: { zip: "category" } }).column("zip")).toEqual(["10115"]);
  });

  test("leaves out a column of objects, with a note", () => {
    expect(table([{ x: 1, tags: ["a"] }])).toMatchObject({ names: ["x"], notes: [expect.stringContaining('"tags"')] });
  });

  test.each([
    [{ x: [1, 2], y: [1] }, /"y" has 1 value, but "x" has 2/],
    [{ x: 1 }, /put it in an array/],
    [[{ x: 1 }, null], /index 1: expected an object/],
    [[{ x: 1 }, { x: "high" }, { x: 3 }], /index 1, column "x": "high" is not a number/],
    ["cars.csv", /readTable/],
    [Promise.resolve(), /await/],
  ])("refuses %j", async (data, message) =>
    expect((await refusal(() => table(data as never))).message).toMatch(message),
  );

  test("reads Arrow and Arquero tables", () => {
    const columns = {
      g: ["b", "a", null],
      x: [1.5, null, -3],
      ok: [true, false, null],
      day: rows.map((row) => row.day),
    };
    expect(table(tableFromArrays(columns)).toObjects()).toEqual(rows);
    expect(table(flechetteTable(columns)).toObjects()).toEqual(rows);
    expect(table(arqueroTable(rows).filter("d.g != null").orderby(desc("day"))).toObjects()).toEqual([
      rows[1],
      rows[0],
    ]);
    const cents = makeData({ type: new Decimal(2, 9, 128), length: 1, data: Uint32Array.of(-1234, -1, -1, -1) });
    expect(table(new ApacheTable({ price: makeVector(cents) })).column("price")).toEqual([-12.34]);
  });

  test("prints its corner", () => {
    expect(String(sample.select("g", "x"))).toBe(
      [
        "A table of 3 rows and 2 columns",
        "g                  x",
        "<category>  <number>",
        "b                1.5",
        "a                 NA",
        "NA                -3",
      ].join("\n"),
    );
  });
});

describe("verbs", () => {
  test("take, filter, select, drop and derive", () => {
    expect(sample.take([2, 0, 0]).column("x")).toEqual([-3, 1.5, 1.5]);
    expect(sample.filter((row) => row.ok === false).toObjects()).toEqual([rows[1]]);
    expect(sample.select(["x"], "g").names).toEqual(["x", "g"]);
    expect(sample.drop("x", "g").names).toEqual(["ok", "day"]);
    const derived = sample.derive({ x: (_, index) => index, code: (row) => `${row.x}.0` });
    expect([derived.column("x"), derived.column("code")]).toEqual([
      [0, 1, 2],
      ["0.0", "1.0", "2.0"],
    ]);
    expect(sample.toObjects()).toEqual(rows);
  });

  test("refuse what is not there", async () => {
    expect((await refusal(() => sample.column("dya"))).code).toBe("unknown-column");
    expect((await refusal(() => sample.drop("days"))).message).toMatch(/Did you mean "day"/);
    for (const row of [3, -1, 0.5]) expect((await refusal(() => sample.take([row]))).code).toBe("bad-option");
  });

  test("keep track of where rows came from", () => {
    const { origin } = sample
      .take([2, 1, 0])
      .derive({ z: () => 1 })
      .filter((_, index) => index !== 1)
      .select("z");
    expect(structuredClone(origin)).toEqual({ source: table(rows).origin.source, rows: Int32Array.of(2, 0) });
    expect(table(rows.toReversed()).origin.source).not.toBe(origin.source);
    expect(fromColumns(sample.names, structuredClone(sample.columns)).origin.source).toBe(origin.source);
  });

  test("a file has one source whichever columns are read", async () => {
    const { source } = (await read("x,y\n1,2\n")).origin;
    expect((await read("x,y\n1,2\n", { columns: ["y"] })).origin.source).toBe(source);
    expect((await read("x,y\n1,3\n")).origin.source).not.toBe(source);
  });
});

describe("conform", () => {
  const schema = [
    { name: "x", type: "number" },
    { name: "g", type: "category" },
  ] as const;
  const conformed = (data: Parameters<typeof conform>[0]) => fromColumns(["x", "g"], conform(data, schema)).toObjects();

  test("gives the training types, the same alone as in a batch or a table", () => {
    const given = [
      { g: " a", x: 1, junk: {} },
      { G: 7, X: "2.5" },
      { g: "NA", x: NaN },
      { g: true, x: "" },
    ];
    const expected = [
      { x: 1, g: "a" },
      { x: 2.5, g: "7" },
      { x: null, g: null },
      { x: null, g: "true" },
    ];
    expect(conformed(given)).toEqual(expected);
    expect(given.flatMap((row) => conformed([row]))).toEqual(expected);
    expect(conformed(table({ G: [7], X: [true] }))).toEqual([{ x: 1, g: "7" }]);
    expect(conformed([])).toEqual([]);
  });

  test.each([
    [[{ x: 1 }], /No column "g" in the rows/],
    [[{ x: "high", g: "a" }], /column "x": "high" is not a number, as this column was in training/],
    [[{ x: [1], g: "a" }], /column "x"/],
  ])("refuses %j", async (data, message) => expect((await refusal(() => conformed(data))).message).toMatch(message));

  test("matches letter case only where that is unambiguous", async () => {
    expect((await refusal(() => conform([{ AGE: 1, Age: 2 }], [{ name: "age", type: "number" }]))).code).toBe(
      "ambiguous-data",
    );
    const both = [
      { name: "a", type: "number" },
      { name: "A", type: "number" },
    ] as const;
    expect((await refusal(() => conform([{ a: 1 }], both))).code).toBe("unknown-column");
  });

  test("finds nothing in what every object inherits", async () => {
    expect((await refusal(() => conform([{}], [{ name: "constructor", type: "category" }]))).code).toBe(
      "unknown-column",
    );
    expect(conform(JSON.parse('[{"__proto__":2}]'), [{ name: "__proto__", type: "number" }])).toMatchObject([
      { values: Float64Array.of(2) },
    ]);
  });
});

describe("describeTable", () => {
  const description = describeTable(
    table({ x: [0, 1, 10, null, Infinity], g: ["b", "a", "b", null, null], day: new Array(5).fill(day("2024-03-01")) }),
  );

  test("is plain data", () => {
    expect(JSON.parse(JSON.stringify(description)).columns).toEqual([
      {
        name: "x",
        type: "number",
        missing: 1,
        distinct: 4,
        min: 0,
        median: 1,
        mean: expect.closeTo(11 / 3, 12),
        max: 10,
        infinite: 1,
        histogram: [1, 1, 0, 0, 0, 0, 0, 0, 0, 1],
      },
      {
        name: "g",
        type: "category",
        missing: 2,
        distinct: 2,
        commonest: [
          { level: "b", count: 2 },
          { level: "a", count: 1 },
        ],
      },
      expect.objectContaining({ type: "date", min: "2024-03-01", distinct: 1 }),
    ]);
  });

  test("prints a line for each column, and the notes", async () => {
    expect(String(description)).toMatch(
      /^x +number +1 +4 +██ {7}█ +0 to 10, median 1, 1 infinite\ng +category +2 +2 +█▄ +b \(2\), a \(1\)$/m,
    );
    expect(String(describeTable(await read("x,y\n?,1\n")))).toMatch(/empty.*Note: Column "x"/s);
  });
});

describe("csvText", () => {
  test("writes each type", () => {
    expect(csvText(sample)).toBe("g,x,ok,day\nb,1.5,true,2024-01-01\na,,false,2024-01-02T06:00:00Z\n,-3,,\n");
    expect(csvText(table({ x: [null, 1] }), { header: false })).toBe('""\n1\n');
  });

  test("leaves strings as they are", () => {
    expect(
      csvText([
        { a: "1.10", b: "Yes" },
        { a: "None", b: "yes" },
      ]),
    ).toBe('a,b\n1.10,Yes\n"None",yes\n');
  });

  test.each([
    ["=1+1", "'=1+1"],
    ["+A1", "'+A1"],
    ["-2+3", "'-2+3"],
    ["@SUM(A1)", "'@SUM(A1)"],
    ['=HYPERLINK("a","b")', `"'=HYPERLINK(""a"",""b"")"`],
    ["a;=1+1", `"a;'=1+1"`],
    ["a-b", "a-b"],
    ["NA", '"NA"'],
  ])("writes %s so that it stays text", (text, field) => {
    expect(csvText([{ [text]: text }])).toBe(`${field}\n${field}\n`);
  });
});
