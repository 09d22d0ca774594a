import { FoldwiseError } from "../../common/index.ts";
import { ColumnarTable } from "../columnar.ts";
import { Digest } from "../fingerprint.ts";
import type { Table } from "../table.ts";
import type { Format, ReadOptions, TableSource } from "./options.ts";
import { type Input, openInput } from "./source.ts";

/** Yields at least one table, and only one when `batchCells` is infinite. */
type Reader = (input: Input, options: ReadOptions, batchCells: number) => AsyncIterable<Table>;

const READERS: Record<Format, () => Promise<Reader>> = {
  csv: async () => (await import("./csv.ts")).readCsv,
  json: async () => (await import("./json.ts")).readJson,
  jsonl: async () => (await import("./json.ts")).readJsonLines,
  xlsx: async () => (await import("./xlsx.ts")).readXlsx,
  parquet: async () => (await import("./parquet.ts")).readParquet,
  arrow: async () => (await import("./arrow.ts")).readArrow,
};

const SIGNATURES: readonly (readonly [string, Format])[] = [
  ["PK\x03\x04", "xlsx"],
  ["PAR1\x15", "parquet"],
  ["ARROW1\0", "arrow"],
  ["\xff\xff\xff\xff", "arrow"],
];

const UNREADABLE: readonly (readonly [RegExp, string])[] = [
  [/^\xd0\xcf.\xe0\xa1\xb1/, "an old Excel workbook (.xls), or one with a password"],
  [/^%PDF-/, "a PDF document"],
  [/^SQLite format 3/, "an SQLite database"],
  [/^\$FL[23]@/, "an SPSS file"],
  [/^<stata_dta>/, "a Stata file"],
  [/^(?:RD[XA][23]\n|X\n\0\0\0)/, "an R data file"],
  [/^(?:BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd|7z\xbc\xaf)/, "compressed with something other than gzip"],
  [/^(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|\?xml|table)/i, "a web page or XML"],
];

function formatOf({ name, head }: Input): Format {
  const start = String.fromCharCode(...head);
  const signed = SIGNATURES.find(([signature]) => start.startsWith(signature));
  if (signed) return signed[1];
  const unreadable = UNREADABLE.find(([signature]) => signature.test(start));
  if (unreadable) throw new FoldwiseError("unsupported", `${name} is ${unreadable[1]}. Save its table as CSV or xlsx.`);
  const text = start.replace(/^\xef\xbb\xbf/, "").trimStart();
  if (/\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(name) || /^\{.*\}\s*[\r\n]\s*\{/.test(text))
    return text[0] === "[" ? "json" : "jsonl";
  return /\.json(?:\.gz)?$/i.test(name) || /^(?:\{\s*"|\[\s*[[{\]])/.test(text) ? "json" : "csv";
}

async function* digested(chunks: AsyncIterable<Uint8Array>, digest: Digest): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    digest.addBytes(chunk);
    yield chunk;
  }
}

export async function* readFormat(
  source: TableSource,
  options: ReadOptions,
  batchCells: number,
): AsyncGenerator<Table> {
  const input = await openInput(source, options.signal);
  try {
    if (input.head.length === 0) throw new FoldwiseError("bad-file", `${input.name} is empty.`);
    const reader = await READERS[options.format ?? formatOf(input)]();
    if (batchCells < Infinity) return yield* reader(input, options, batchCells);
    // The source is the file, so that its rows are known again whichever columns are read.
    const digest = new Digest();
    for await (const table of reader({ ...input, chunks: digested(input.chunks, digest) }, options, batchCells)) {
      digest.addText(String(options.sheet ?? "").toLowerCase());
      yield new ColumnarTable({ ...table, origin: { source: digest.finish(table.rowCount) } });
    }
  } finally {
    input.close();
  }
}
