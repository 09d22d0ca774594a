import { createReadStream, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { type ReadOptions, readBatches, readTable, type Table } from "../../src/table/index.ts";
import { contents, day, inPieces, read, refusal } from "./support.ts";

const folder = "test/fixtures/files";
const path = `${folder}/clean.csv`;
const bytes = readFileSync(path);
const clean = Papa.parse<Record<string, string>>(bytes.toString(), { header: true, skipEmptyLines: true }).data.map(
  (row) => ({
    town: row.town || null,
    day: day(row.day),
    size: row.size === "" ? null : Number(row.size),
    rooms: Number(row.rooms),
    lift: row.lift === "True",
    price: Number(row.price),
  }),
);
const withoutRowNames = (table: Table) => table.select(table.names.filter((name) => name !== "column1")).toObjects();
const files = readdirSync(folder).filter((file) => !/^make|^\.|-types/.test(file));

describe("files of R, pandas, pyarrow and LibreOffice", () => {
  test.each(files)("%s, by its name and by its bytes alone", async (file) => {
    const options = file.includes("1252") ? { encoding: "windows-1252" } : {};
    expect(withoutRowNames(await readTable(`${folder}/${file}`, options))).toEqual(clean);
    expect(withoutRowNames(await readTable(inPieces(readFileSync(`${folder}/${file}`), 7), options))).toEqual(clean);
  });

  test.each(files.filter((file) => /\.(xlsx|parquet|feather|arrow|gz|json)$/.test(file)))(
    "%s cut short",
    async (file) => {
      const error = await refusal(readTable(new File([readFileSync(`${folder}/${file}`).subarray(0, -40)], file)));
      expect([error.code, error.message]).toEqual(["bad-file", expect.stringContaining(file)]);
    },
  );

  test("an Arrow stream whose damaged metadata lists billions of items", async () => {
    const damaged = Uint8Array.from(readFileSync(`${folder}/pyarrow.arrows`)).with(254, 242);
    expect((await refusal(readTable(damaged))).code).toBe("bad-file");
  });

  test("Parquet's long integers, strings, zones and lists", async () => {
    expect(contents(await readTable(`${folder}/pyarrow-types.parquet`))).toEqual({
      big: ["9007199254740993", "9007199254740994"],
      zip: ["10115", "80331"],
      at: [day("2024-01-01T12:30"), null],
    });
  });

  test("a sheet is chosen by name or number", async () => {
    const workbook = `${folder}/libreoffice.xlsx`;
    expect((await readTable(workbook)).notes[0]).toMatch(/Read the sheet "Flats". For "Rates".*--sheet/);
    for (const sheet of ["rates", 2, "2"])
      expect((await readTable(workbook, { sheet })).column("rate")).toEqual([3.5, 4]);
    expect((await refusal(readTable(workbook, { sheet: "Rate" }))).message).toMatch(/Did you mean "Rates"/);
    const error = await refusal(readTable(workbook, { types: { town: "number" } }));
    expect(error.message).toMatch(/sheet "Flats", row 4, column "town": "Köln" is not a number/);
  });
});

describe("JSON", () => {
  const json = (text: string, name = "data.json") => readTable(new File([text], name));

  test.each([
    '[{"x":1,"g":"a"},{"g":"b"}]',
    '{"count":2,"results":[{"x":1,"g":"a"},{"x":null,"g":"b"}]}',
    '{"x":[1,NaN],"g":["a","b"]}',
    '[["x","g"],[1,"a"],[null,"b"]]',
    '[["A title"],["x","g"],[1,"a"],[null,"b"],[],["Source: us"]]',
    '\ufeff{"x":1,"g":"a"}\r\n\r\n{"x":"n/a","g":"b"}',
    '[{"x":"1","g":"a"},{"x":"","g":"b"}]',
  ])("%s", async (text) => expect(contents(await json(text))).toEqual({ x: [1, null], g: ["a", "b"] }));

  test("keeps long integers, and flattens objects", async () => {
    const table = await json('[{"id":9007199254740993,"s":"a, 9007199254740993\\"","size":{"w":0.12345678901234567}}]');
    expect(table.toObjects()).toEqual([
      { id: "9007199254740993", s: 'a, 9007199254740993"', "size.w": 0.12345678901234566 },
    ]);
  });

  test.each([
    ['{"x":1}\n{"x":\n', /data\.jsonl, row 2 is not valid JSON/],
    ['{"x":1}\n\n5\n', /row 3: expected an object/],
    ['{"x":1}\n{"x":"high"}\n{"x":2}', /row 2, column "x": "high"/],
  ])("refuses the lines %j", async (text, message) =>
    expect((await refusal(json(text, "data.jsonl"))).message).toMatch(message),
  );
});

describe("sources", () => {
  test("a file URL, a Blob, a Response, an ArrayBuffer and streams", async () => {
    const sources = [
      pathToFileURL(path),
      new Blob([bytes]),
      new Response(bytes),
      Uint8Array.from(bytes).buffer,
      new Blob([bytes]).stream(),
      createReadStream(path, "utf8"),
    ];
    for (const source of sources) expect((await readTable(source)).toObjects()).toEqual(clean);
  });

  test("an address, whose query no message repeats", async () => {
    const server = createServer((request, response) =>
      request.url === "/clean.csv" ? response.end(bytes) : response.writeHead(404).end(),
    );
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    try {
      expect((await readTable(`${address}/clean.csv`)).toObjects()).toEqual(clean);
      expect((await refusal(readTable(`${address}/no.csv?key=1`))).message).toBe(
        `Cannot read ${address}/no.csv: the server answered 404 Not Found.`,
      );
    } finally {
      server.close();
    }
  });

  test.each([
    ["absent.csv", /Cannot read absent\.csv: no such file/],
    [folder, /directory/],
    ["x,y\n1,2", /new Blob/],
    [5, /Expected a path/],
    [zipSync({ "a.csv": bytes }), /zip archive, but no xlsx/],
  ])("refuses bad source %#", async (source, message) =>
    expect((await refusal(readTable(source as never))).message).toMatch(message),
  );

  test("a signal stops a stream that has stalled", async () => {
    const stalled = new ReadableStream({ start: (controller) => controller.enqueue(bytes) });
    expect((await refusal(readTable(stalled, { signal: AbortSignal.timeout(20) }))).code).toBe("cancelled");
  });

  test("unknown options are refused", async () => {
    expect((await refusal(readTable(path, { seperator: ";" } as ReadOptions))).message).toMatch(
      /Did you mean "separator"/,
    );
  });
});

describe("large files", () => {
  const count = 150_000;
  const lines = Array.from({ length: count }, (_, row) => `${row / 8},"é\n${row % 7}"`);
  const text = `x,g\r\n${lines.join("\r\n")}\r\n`;
  const expected = { x: lines.map((_, row) => row / 8), g: lines.map((_, row) => `é\n${row % 7}`) };

  test("rows cross blocks and outgrow their arrays", async () => {
    expect(contents(await readTable(gzipSync(text)))).toEqual(expected);
  });

  test("a late stray word is found, on its row", async () => {
    expect((await refusal(read(`${text}oops,a`))).message).toMatch(`row ${count + 2}, column "x": "oops"`);
  });

  test.each([
    ["CSV", text],
    ["JSON Lines", expected.x.map((x, row) => JSON.stringify({ x, g: expected.g[row] })).join("\n")],
  ])("batches of %s add up to the file", async (_, file) => {
    const batches: Table[] = [];
    for await (const batch of readBatches(new Blob([file]))) batches.push(batch);
    expect(batches.length).toBeGreaterThan(1);
    expect({
      x: batches.flatMap((batch) => batch.column("x")),
      g: batches.flatMap((batch) => batch.column("g")),
    }).toEqual(expected);
  });

  test("later batches keep the types and date order that the first showed", async () => {
    const batches: Table[] = [];
    for await (const batch of readBatches(
      new Blob([`g,day\nA,13/01/2024\nB,\n${"C,\n".repeat(40_000)}${"7,01/02/2024\n".repeat(count)}`]),
    ))
      batches.push(batch);
    expect(batches.at(-1)?.take([0]).toObjects()).toEqual([{ g: "7", day: day("2024-02-01") }]);
  });
});

describe("limits", () => {
  async function* endless(start: string, piece: string) {
    yield start;
    for (;;) yield piece.repeat(10_000);
  }

  test.each([
    ["columns", () => new Blob([`${"x,".repeat(200_000)}\n`]), /100,000 columns/],
    ["a row that never ends", () => endless("x,y\n1,", "aaaa"), /a row: more than 16 MB/],
    ["a quote that never closes", () => endless(`x,y\n${"1,2\n".repeat(9000)}1,"`, "a,1\n"), /row 9002.*16 MB/],
    ["gzip that swells", () => gzipSync(`x\n${"0".repeat(1000).concat("\n").repeat(40_000)}`), /200 times its size/],
    [
      "a workbook that swells",
      () => zipSync({ "xl/workbook.xml": strToU8(" ".repeat(4e7)) }, { level: 1 }),
      /200 times its size/,
    ],
    [
      "a stray cell in a sheet's far corner",
      () =>
        zipSync({
          "xl/workbook.xml": strToU8(""),
          "xl/worksheets/sheet1.xml": strToU8('<c r="XFD1048576"><v>1</v></c>'),
        }),
      /span more than 50,000,000 cells/,
    ],
    [
      "records with no field in common",
      () => new Blob([JSON.stringify(Array.from({ length: 500_000 }, (_, row) => ({ [`k${row}`]: 1 })))]),
      /cells/,
    ],
  ])("%s", async (_, source, message) => {
    const error = await refusal(readTable(source()));
    expect([error.code, error.message]).toEqual(["limit-exceeded", expect.stringMatching(message)]);
  });
});
