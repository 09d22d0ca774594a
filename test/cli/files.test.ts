// Each form in which people have a table, through `train` and `predict` both.
import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { foldwise, scratchFolder } from "../support/command.ts";

const file = scratchFolder();
const folder = "test/fixtures/files";
const cleanPath = `${folder}/clean.csv`;
const model = file("model.foldwise");
const succeeded = async (...args) => {
  const { code, stdout, stderr } = await foldwise(...args);
  expect({ code, stderr: code === 0 ? "" : stderr }).toEqual({ code: 0, stderr: "" });
  return stdout;
};
const train = (path, formula, ...flags) => ["train", path, formula, "--model", "linear", "--out", model, ...flags];
const predictions = async (path, ...flags) =>
  (await succeeded("predict", model, path, ...flags)).trimEnd().split("\n").slice(1);

// Town names with no comma let each form below be made by simple replacement.
const clean = readFileSync(cleanPath, "utf8").replaceAll('"New York, NY"', "Paris");
const [header, ...lines] = clean.trimEnd().split("\n");
const body = `${lines.join("\n")}\n`;
const withCells = (column, write, separator = ",") =>
  [
    header.split(","),
    ...lines.map((line, row) => line.split(",").map((cell, index) => (index === column ? write(cell, row) : cell))),
  ]
    .map((cells) => cells.join(separator))
    .join("\n");
const withSizes = (write, separator?) => withCells(2, (cell) => cell && write(cell), separator);
const withDays = (pattern) => withCells(1, (cell) => cell.replace(/(\d+)-(\d+)-(\d+)/, pattern));
const grouped = (cell, locale) => Number(cell).toLocaleString(locale);

let expected: string[];
beforeAll(async () => {
  await succeeded(...train(file("clean.csv", clean), "price"));
  expected = await predictions(file("clean.csv"));
  expect(new Set(expected).size).toBeGreaterThan(25);
});

/** The model from this file predicts as the clean one's does, for this file and for the clean one. */
async function expectClean(path, ...flags) {
  await succeeded(...train(path, "price", ...flags));
  expect(await predictions(path, ...flags)).toEqual(expected);
  expect(await predictions(file("clean.csv"))).toEqual(expected);
}

describe("the same model as from the clean file", () => {
  test.each(
    Object.entries({
      tabs: clean.replaceAll(",", "\t"),
      colons: clean.replaceAll(",", ":"),
      bars: clean.replaceAll(",", "|"),
      "a sep= line": `sep=;\n${clean.replaceAll(",", ";")}`,
      "spaces around fields": clean.replaceAll(",", " , "),
      "mixed line ends": clean.replace(/\n(?=K)/g, "\r\n").replace(/\n(?=O)/g, "\r"),
      "a byte-order mark": `\ufeff${clean}`,
      "UTF-16": Buffer.from(`\ufeff${clean}`, "utf16le"),
      gzip: gzipSync(clean),
      "empty rows": clean.replace(/\n(?=P)/g, "\n\n,,,,,\n"),
      "trailing separators": clean.replaceAll("\n", ",\n"),
      "a header one field longer": `${header},note\n${body}`,
      "a header one field shorter": [header, ...lines.map((line, row) => `${row + 1},${line}`)].join("\n"),
      "an empty name": [`,${header}`, ...lines.map((line, row) => `${row},${line}`)].join("\n"),
      "duplicate names": [`${header},price`, ...lines.map((line) => `${line},`)].join("\n"),
      "a title and export details": `Flats\nExported,2024-12-01\n\n${clean}`,
      "a row of units": `${header}\n,,m²,,,EUR\n${body}`,
      "a totals row": `${clean}Total,,,,,7424.3\n`,
      "decimal commas": clean.replaceAll(",", ";").replaceAll(".", ","),
      "thousands commas": withSizes((cell) => `"${grouped(cell, "en")}"`),
      "thousands points": withSizes((cell) => grouped(cell, "de"), ";"),
      "thousands spaces": withSizes((cell) => grouped(cell, "fr"), ";"),
      "currency signs": withSizes((cell) => `$${cell}`),
      "percent signs": withSizes((cell) => `${Math.round(cell * 100)}%`),
      exponents: withSizes((cell) => Number(cell).toExponential().toUpperCase()),
      ...Object.fromEntries(
        ["?", "n/a", "#DIV/0!", "NA"].map((word) => [`${word} for missing`, withCells(2, (cell) => cell || word)]),
      ),
      "the day first": withDays("$3/$2/$1"),
      "the month first": withDays("$2/$3/$1"),
      "written dates": withCells(1, (cell) => `"${new Date(cell).toUTCString().slice(0, 16)}"`),
      "Unicode forms and spaces": withCells(0, (cell, row) => (row % 2 ? `" ${cell.normalize("NFD")}\u00a0"` : cell)),
      "letter case": withCells(0, (cell, row) => (row % 7 === 0 ? cell.toUpperCase() : cell)),
    }),
  )("%s", (_, contents) => expectClean(file("form.csv", contents)));

  test("each file of R, pandas, pyarrow and LibreOffice", async () => {
    await succeeded(...train(cleanPath, "price"));
    const fromClean = await predictions(cleanPath);
    for (const name of readdirSync(folder).filter((name) => !/^make|^\.|-types|1252/.test(name))) {
      await succeeded(...train(`${folder}/${name}`, "price"));
      expect([name, await predictions(`${folder}/${name}`)]).toEqual([name, fromClean]);
    }
  });
});

describe("a message names the cause and the flag that settles it", () => {
  test.each([
    ["bytes that do not decode", Buffer.from(clean, "latin1"), /not UTF-8.*--encoding/, ["--encoding", "windows-1252"]],
    [
      "one stray word",
      withCells(2, (cell) => cell || "about 12"),
      /row 6, column "size": "about 12".*--missing/,
      ["--missing", "about 12"],
    ],
  ])("%s", async (_, contents, message, flags) => {
    const path = file("unclear.csv", contents);
    await succeeded(...train(file("clean.csv"), "price"));
    for (const args of [["predict", model, path], train(path, "price")]) {
      expect(await foldwise(...args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(message) });
    }
    await expectClean(path, ...flags);
  });

  const rows = (write) => `x;y\n${Array.from({ length: 24 }, (_, row) => `${write(row % 12)};${row % 12}`).join("\n")}`;

  test.each([
    ["day or month", (y) => `${y + 1}/02/2024`, ["--date-order", "dmy"], "2024-02-21", 20],
    ["decimals or thousands", (y) => `${y + 1},500`, ["--decimal", ","], "21.5", 20],
    ["codes that differ in case", (y) => (y < 6 ? "Aa" : "aa"), ["--letter-case", "keep"], "aa", undefined],
  ])("%s", async (_, write, flags, cell, answer) => {
    const path = file("unclear.csv", rows(write));
    expect(await foldwise(...train(path, "y"))).toMatchObject({ code: 1, stderr: expect.stringContaining(flags[0]) });
    await succeeded(...train(path, "y", ...flags));
    expect(await predictions(path)).toEqual(await predictions(path, ...flags));
    const predicted = Number(await predictions(file("one.csv", `x\n${cell}\n`)));
    if (answer === undefined) expect(predicted).toBeGreaterThan(6);
    else expect(predicted).toBeCloseTo(answer, 6);
  });

  test("an uncommon separator", async () => {
    const path = file("unclear.csv", clean.replaceAll(",", "!"));
    expect((await foldwise(...train(path, "price ~ size"))).stderr).toMatch(/The columns are "town!day.*--separator/);
    await expectClean(path, "--separator", "!");
  });

  test("another sheet", async () => {
    const workbook = `${folder}/libreoffice.xlsx`;
    expect((await foldwise(...train(workbook, "rate ~ year"))).stderr).toMatch(/No column "rate".*"Flats".*--sheet/s);
    await succeeded("fit", workbook, "rate ~ year", "--model", "linear", "--sheet", "Rates", "--out", model);
    expect((await predictions(workbook, "--sheet", "2")).map(Number)).toEqual([expect.closeTo(3.5), expect.closeTo(4)]);
  });
});

describe("text stays text", () => {
  const levels = (name, codes) =>
    `${name},y\n${Array.from({ length: 30 }, (_, row) => `${codes[row % 3]},${10 * (row % 3)}`).join("\n")}`;

  test.each([
    ["a quoted NA among country codes", "g", ["DE", '"NA"', "US"]],
    ["007 beside 7", "g", ["007", "7", "8"]],
    ["integers past 2⁵³", "g", ["9007199254740992", "9007199254740993", "5"]],
    ["codes that are all digits in the file to predict", "g", ["A1", "10", "B2"]],
    ["a column named __proto__", "__proto__", ["a", "constructor", "c"]],
  ])("%s", async (_, name, codes) => {
    await succeeded(...train(file("codes.csv", levels(name, codes)), "y"));
    expect(Number(await predictions(file("one.csv", `${name}\n${codes[1].replaceAll('"', "")}\n`)))).toBeCloseTo(10, 9);
  });

  test.each([
    ["=1+1", "'=1+1"],
    ["1.10", "1.10"],
    ["None", '"None"'],
  ])("the class %s in the predictions", async (label, written) => {
    const classes = `y,x\n${Array.from({ length: 60 }, (_, row) => `${[label, "b", "c"][row % 3]},${row % 3}`).join("\n")}`;
    await succeeded("train", file("classes.csv", classes), "y", "--model", "tree", "--out", model);
    expect(await predictions(file("one.csv", "x\n0\n"))).toEqual([written]);
  });
});
