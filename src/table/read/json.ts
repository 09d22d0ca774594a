import { chooseColumns } from "../assemble.ts";
import { isAllText } from "../cells/cells.ts";
import type { Rules } from "../cells/rules.ts";
import { checkBytes, LIMITS } from "../limits.ts";
import { distinctNames } from "../names.ts";
import { checkRow, ObjectCollector } from "../objects.ts";
import type { Table } from "../table.ts";
import { Batches } from "./batches.ts";
import { tableFromGrid } from "./grid.ts";
import { flatten, parseJson, rowsOfDocument } from "./json-shapes.ts";
import type { ReadOptions } from "./options.ts";
import { RowNumbers } from "./row-numbers.ts";
import { type Input, limited } from "./source.ts";
import { decodeText } from "./text.ts";

/** Gathers records, and makes a table of each batch of them. */
class Records {
  collector: ObjectCollector;
  rowNumbers = new RowNumbers();
  readonly #name: string;
  readonly #options: ReadOptions;
  readonly batches = new Batches();

  constructor(name: string, options: ReadOptions, capacity: number) {
    this.#name = name;
    this.#options = options;
    this.collector = new ObjectCollector(name, capacity);
  }

  add(record: unknown, fileRow: number): void {
    checkRow(record, (row) => `${this.#name}, row ${row}`, fileRow);
    this.rowNumbers.record(this.collector.rowCount, fileRow);
    this.collector.add(flatten(record));
  }

  /** Columns of earlier batches stay, though no record of this one has them. */
  finish(): Table {
    const { names, cells, rowCount } = this.collector;
    const notes: string[] = [];
    const choices = chooseColumns(distinctNames(names, notes), this.#options, this.#name);
    const rules: Rules = {
      options: this.#options,
      style: { cells: "written", quoting: isAllText(cells) ? "all" : "minimal", isFile: true },
      notes,
      locate: this.rowNumbers.locator(this.#name),
    };
    const table = this.batches.next(
      choices,
      choices.map(({ position }) => cells[position]),
      rowCount,
      rules,
    );
    this.collector = new ObjectCollector(this.#name, 0);
    this.rowNumbers = new RowNumbers();
    for (const name of names) this.collector.positionOf(name);
    return table;
  }
}

async function* linesOf(pieces: AsyncIterable<string> | Iterable<string>, name: string): AsyncGenerator<string[]> {
  let pending = "";
  for await (const piece of pieces) {
    const end = Math.max(piece.lastIndexOf("\n"), piece.lastIndexOf("\r", piece.length - 2)) + 1;
    if (end > 0) yield (pending + piece.slice(0, end)).split(/\r\n?|\n/).slice(0, -1);
    pending = end > 0 ? piece.slice(end) : pending + piece;
    checkBytes(`${name} has a row`, pending.length, LIMITS.rowBytes, "Each line must be one record.");
  }
  yield [pending];
}

async function* readLines(
  pieces: AsyncIterable<string> | Iterable<string>,
  name: string,
  options: ReadOptions,
  batchCells: number,
): AsyncGenerator<Table> {
  const records = new Records(name, options, 0);
  let fileRow = 0;
  for await (const lines of linesOf(pieces, name)) {
    for (const line of lines) {
      fileRow++;
      if (line.trim() !== "") records.add(parseJson(line, `${name}, row ${fileRow}`), fileRow);
    }
    const { rowCount, names } = records.collector;
    if (rowCount * Math.max(8, names.length) >= batchCells) yield records.finish();
  }
  if (records.batches.count === 0 || records.collector.rowCount > 0) yield records.finish();
}

export function readJsonLines(whole: Input, options: ReadOptions, batchCells: number): AsyncGenerator<Table> {
  const input =
    batchCells === Infinity ? limited(whole, LIMITS.textBytes, "Read it in parts with readBatches.") : whole;
  return readLines(decodeText(input, options.encoding), input.name, options, batchCells);
}

export async function* readJson(input: Input, options: ReadOptions): AsyncGenerator<Table> {
  const { name } = input;
  let text = "";
  for await (const piece of decodeText(
    limited(input, LIMITS.documentBytes, "Save it as JSON Lines."),
    options.encoding,
  ))
    text += piece;
  // In one document, no object follows another without a comma.
  if (/\}[ \t]*[\r\n]\s*\{/.test(text) && text.trimStart()[0] === "{")
    return yield* readLines([text], name, options, Infinity);
  const rows = rowsOfDocument(parseJson(text, name), name);
  if (rows.length > 0 && rows.every(Array.isArray)) return yield tableFromGrid(rows, options, name);
  const records = new Records(name, options, rows.length);
  for (const [index, row] of rows.entries()) records.add(row, index + 1);
  yield records.finish();
}
