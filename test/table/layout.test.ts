import { describe, expect, test } from "vitest";
import { readTable } from "../../src/table/index.ts";
import { contents, read, refusal } from "./support.ts";

const clean = { g: ["a", "b c", "a", "d"], x: [1.5, 2, -3, 4.25], y: [10, 20, 30, 45] };
const header = "g,x,y\n";
const body = "a,1.5,10\nb c,2,20\na,-3,30\nd,4.25,45\n";
const text = header + body;

describe("a file as people save it reads as the clean one", () => {
  test.each(
    Object.entries({
      clean: text,
      semicolons: text.replaceAll(",", ";"),
      "semicolons and decimal commas": text.replaceAll(",", ";").replaceAll(".", ","),
      tabs: text.replaceAll(",", "\t"),
      bars: text.replaceAll(",", "|"),
      spaces: text.replace("b c", '"b c"').replaceAll(",", "   "),
      "a sep= line": `sep=^\n${text.replaceAll(",", "^")}`,
      "spaces around fields": text.replaceAll(",", " ,  ").replaceAll("\n", " \n "),
      "spaces around quotes": text.replace("b c", ' "b c" '),
      "every field quoted": text.replace(/[^,\n]+/g, '"$&"'),
      CRLF: text.replaceAll("\n", "\r\n"),
      CR: text.replaceAll("\n", "\r"),
      "doubled CR": text.replaceAll("\n", "\r\r\n"),
      "mixed line ends": "g,x,y\r\na,1.5,10\nb c,2,20\ra,-3,30\r\nd,4.25,45",
      "a byte-order mark": `\ufeff${text}`,
      "empty rows": `\n\n${text.replace("20\n", "20\n\n  \n,,\n")},,\n\n`,
      "trailing separators": text.replaceAll("\n", ",,\n"),
      "trailing separators in the rows only": header + body.replaceAll("\n", ",\n"),
      "a trailing separator in the header only": `g,x,y,\n${body}`,
      "an empty first column": text.replace(/^(?=.)/gm, ","),
      "a title": `Sales by region\n${text}`,
      "a title with a comma": `Sales, 2024\n\n${text}`,
      "a padded title": `Sales,,\n,,\n${text}`,
      "a title with commas over semicolons": `Sales, north, south\n${text.replaceAll(",", ";")}`,
      "export details": `Report:,Sales\nExported:,2024-01-05\nRows:,4\n${text}`,
      "padded export details": `Report:,Sales,\nRows:,4,\n,,\n${text}`,
      comments: `# made by a tool, with care, today\n${text}# end\n`,
      "a code fence": `\`\`\`csv\n${text}\`\`\`\n`,
      "names of groups of columns": `,Measured,\n${text}`,
      "repeated names of groups": `Key,Measured,Measured\n${text}`,
      "a row of units": `${header},cm,kg\n${body}`,
      "a row of one unit": `${header},,(kg)\n${body}`,
      "a row of descriptions": `${header}Your group,How tall are you?,How old are you?\n${body}`,
      "a totals row": `${text}Total,4.75,105\n`,
      "a totals row with no label": `${text},4.75,105\n`,
      "a Markdown table": `${header}---,---,--:\n${body}`.replaceAll(",", " | ").replace(/.+/g, "| $& |"),
      "rows of summaries": `${text}Average,1.19,26.25\nMax,4.25,45\n`,
      "a row of dashes for units": `${header},-,-\n${body}`,
      "a footnote": `${text}\nSource: the 2024 survey\n`,
      "padded footnotes": `${text},,\nSource: the survey,,\n* rounded,,\n`,
      "a footnote with a comma": `${text}\nMade by us, in May\n`,
      "a database's row count": `${text}(4 rows)\n`,
    }),
  )("%s", async (_, file) => {
    expect(contents(await read(file))).toEqual(clean);
  });

  test("UTF-16 with a byte-order mark", async () => {
    expect(contents(await readTable(Buffer.from(`\ufeff${text}`, "utf16le")))).toEqual(clean);
  });
});

describe("headers", () => {
  test.each([
    ['"x","y"\n"r1",1,2\n"r2",3,4\n', { column1: ["r1", "r2"], x: [1, 3], y: [2, 4] }],
    ['"x" "y"\n"1" 1 2\n"2" 3 4\n', { column1: [1, 2], x: [1, 3], y: [2, 4] }],
    ['"x"\n"1",7\n"2",9\n', { column1: [1, 2], x: [7, 9] }],
    ['"","x"\n"1",7\n"2",9\n', { column1: [1, 2], x: [7, 9] }],
    ["x,y,note\n1,2\n3,4\n", { x: [1, 3], y: [2, 4], note: [null, null] }],
    ["x,x,,x_2\n1,2,3,4\n", { x: [1], x_3: [2], column3: [3], x_2: [4] }],
    ["a,,b\nu,v,w\nk,l,m\n", { a: ["u", "k"], column2: ["v", "l"], b: ["w", "m"] }],
    ["land,2019,2020\nA,1.5,2\nB,3,4\n", { land: ["A", "B"], 2019: [1.5, 3], 2020: [2, 4] }],
    ["Title\nland,2019,2020\nA,1.5,2\nB,3,4\n", { land: ["A", "B"], 2019: [1.5, 3], 2020: [2, 4] }],
    ["0,1,2\n5,3,4\n", { 0: [5], 1: [3], 2: [4] }],
    ["Source,Survey\nRows,2\n\nx,y\n1,2\n3,4\n", { x: [1, 3], y: [2, 4] }],
    ["Sales report, Q1\nx,y\n1,2\n3,4\n", { x: [1, 3], y: [2, 4] }],
    ["name,x\nAl,1\n\nAnn Lee,\nBo,2\n", { name: ["Al", "Ann Lee", "Bo"], x: [1, null, 2] }],
    ["People\nname,town\nAnn,Oslo\nBob,Rome\n", { name: ["Ann", "Bob"], town: ["Oslo", "Rome"] }],
    ['"unit\nprice",#\n1,2\n', { "unit price": [1], "#": [2] }],
    ["# of rooms,y\n1,2\n3,4\n", { "# of rooms": [1, 3], y: [2, 4] }],
    ["x,y\n", { x: [], y: [] }],
    ["x\n1,5\n2,25\n", { x: [1.5, 2.25] }],
    ["x\n1\n\n3\n\n", { x: [1, null, 3] }],
    ["full name\nAnn Lee\nBob Ray\n", { "full name": ["Ann Lee", "Bob Ray"] }],
    ["name,tags\nAnn,a;b\nBob,c;d\n", { name: ["Ann", "Bob"], tags: ["a;b", "c;d"] }],
  ])("%j", async (file, expected) => {
    expect(contents(await read(file))).toEqual(expected);
  });

  test("columns may be named __proto__ and constructor", async () => {
    const table = await read("__proto__,constructor\n1,a\n", { types: JSON.parse('{"__proto__":"category"}') });
    expect(Object.entries(table.toObjects()[0])).toEqual([
      ["__proto__", "1"],
      ["constructor", "a"],
    ]);
  });

  test("a file with no header is not robbed of its first row", async () => {
    expect((await refusal(read("5.1,3.5,a\n4.9,3,b\n4.7,3.2,a\n"))).message).toMatch(
      /row 1 looks like data.*--no-header/,
    );
    expect(contents(await read("5.1,a\n4.9,b\n", { header: false }))).toEqual({
      column1: [5.1, 4.9],
      column2: ["a", "b"],
    });
    expect((await read("5,3\n4,2\n", { header: true })).names).toEqual(["5", "3"]);
  });

  test("skip and separator overrule what the file suggests", async () => {
    expect(contents(await read('a "title\nu,v\nx:y\n1:2\n', { skip: 2, separator: ":" }))).toEqual({ x: [1], y: [2] });
    expect((await read("x\ty;z\n1\t2;3\n", { separator: "tab" })).names).toEqual(["x", "y;z"]);
  });

  test("a first row of words is data when its labels recur, or its columns are known to be text", async () => {
    expect((await refusal(read("g,x,y\na,refused,refused\nb,1,2\na,3,4\nb,5,6\n"))).message).toMatch(
      /row 2, column "x"/,
    );
    const schema = [{ name: "code", type: "category" }] as const;
    expect((await read("code\nkg\n1\n2\n", { schema })).column("code")).toEqual(["kg", "1", "2"]);
  });

  test("the columns asked for show the header, and keep the spelling asked for", async () => {
    expect(contents(await read("By,Us\nA,B\nu,v\n", { columns: ["a", "b"] }))).toEqual({ a: ["u"], b: ["v"] });
  });

  test("whatever is left out is noted", async () => {
    expect((await read(`Sales\n${header},cm,kg\n${body}Total,4.75,105\n`)).notes).toEqual([
      "Took row 2 as the header, and left out 1 row above it. The skip option (--skip) sets this.",
      'Left out row 3, which holds units or descriptions such as "kg".',
      'Left out 1 row at the end, "Total", as a summary of the others.',
    ]);
    expect((await read(text)).notes).toEqual([]);
  });

  test("a totals row goes though the column with its label is not read", async () => {
    expect((await read(`${text}Total,4.75,105\n`, { columns: ["y"] })).column("y")).toEqual(clean.y);
  });

  test("a last row named Total or Average stays when it sums nothing up", async () => {
    expect((await read(`${text}Total,1,2\n`)).rowCount).toBe(5);
    expect((await read("year,rating,y\n2020,Good,1\n2022,Poor,2\n2021,Average,9\n")).rowCount).toBe(3);
  });
});

describe("quotes", () => {
  test("hold separators, line ends and quotes", async () => {
    const table = await read('a,b\n"x,y",1\n"two\r\nlines",2\n"say ""hi""",3\n5" nail,4\n"Big" Joe,5\n');
    expect(table.column("a")).toEqual(["x,y", "two\r\nlines", 'say "hi"', '5" nail', '"Big" Joe']);
  });
});

describe("a broken file is refused", () => {
  test.each([
    ["", /data\.csv is empty/],
    ["\n ,\n", /data\.csv is empty/],
    [`${text}e,5`, /data\.csv, row 6: "e,5" has 2 fields, but the header has 3/],
    [`${header}\ne\n${body}`, /row 3: "e" has 1 field/],
    [`${text}e,1,5,50\n`, /row 6: .* has 4 fields.*--separator/],
    [`${text}"e,1,5\n`, /row 6: a field opens with a quote that is never closed/],
    [`${header}"e,1,5\n"f",2,3\n`, /row 2: a field opens with a quote/],
    ['"g,x\n1,2\n', /row 1: a field opens with a quote/],
    ["<!DOCTYPE html><html>", /is a web page or XML/],
  ])("%j", async (file, message) => {
    expect((await refusal(read(file))).message).toMatch(message);
  });

  test("bytes that do not decode name the option, which settles it", async () => {
    const bytes = Uint8Array.from([
      ...Buffer.from("town,x\nK"),
      0xf6,
      ...Buffer.from("ln "),
      0x80,
      ...Buffer.from(",1\n"),
    ]);
    expect((await refusal(readTable(bytes))).message).toMatch(/is not UTF-8 text.*--encoding/);
    expect((await readTable(bytes, { encoding: "windows-1252" })).column("town")).toEqual(["Köln €"]);
    expect((await refusal(readTable(Buffer.from(text, "utf16le")))).message).toMatch(/--encoding/);
    expect((await refusal(readTable(bytes, { encoding: "klingon" }))).code).toBe("bad-option");
  });
});
