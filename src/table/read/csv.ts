import { FoldwiseError } from "../../common/index.ts";
import { chooseColumns } from "../assemble.ts";
import type { Rules, Style } from "../cells/rules.ts";
import { checkBytes, checkShape, LIMITS } from "../limits.ts";
import type { Table } from "../table.ts";
import { Batches } from "./batches.ts";
import { CsvRows } from "./csv-rows.ts";
import { findSeparator, quotingOf, sampleRows } from "./dialect.ts";
import { type Header, readHeader, SAMPLE_ROWS } from "./header.ts";
import type { ReadOptions } from "./options.ts";
import { type Block, blockOf, Scanner } from "./scanner.ts";
import { type Input, limited } from "./source.ts";
import { peek } from "./streams.ts";
import { decodeText } from "./text.ts";
import { FOOTER_NOTE } from "./totals.ts";

const LEAST_BLOCK = 2 ** 14;
/** Very wide rows show their layout in fewer lines. */
const LARGE_HEAD = 2 ** 20;
const SEPARATOR_LINE = /^"?sep=([^\w"\r\n\x7f-\uffff])"?[,;\t ]*[\r\n]/i;

/** How a file is laid out, as its first rows show. */
interface Layout {
  readonly style: Style & { readonly separator: string };
  readonly header: Header;
  /** Where the data starts, in characters and as a row number. */
  readonly start: number;
  readonly firstRow: number;
  readonly charactersPerRow: number;
}

/** Where the last whole line ends. A carriage return at the very end may be half of a line end. */
function wholeLinesEnd(text: string): number {
  const feed = text.lastIndexOf("\n") + 1;
  return feed + text.slice(feed, -1).lastIndexOf("\r") + 1;
}

function findLayout(block: Block, options: ReadOptions, place: string): Layout {
  const declared = SEPARATOR_LINE.exec(block.text)?.[1];
  const skip = Math.max(options.skip ?? 0, declared ? 1 : 0);
  const separator = options.separator ?? declared ?? findSeparator(block, skip, place);
  const { start, rows } = sampleRows(block, separator, skip, place);
  if (rows.length === 0 && start < block.text.length) {
    throw new FoldwiseError("bad-file", `${place}, row ${skip + 1}: a field opens with a quote that is never closed.`);
  }
  const header = readHeader(rows, options, place, skip);
  const body = rows.slice(header.firstDataRow);
  const dataStart = rows[header.firstDataRow - 1]?.end ?? start;
  return {
    style: { cells: "written", quoting: quotingOf(rows[header.row], body), separator, isFile: true },
    header,
    start: dataStart,
    firstRow: skip + header.firstDataRow + 1,
    charactersPerRow: Math.max(
      header.leastFields,
      1,
      ((body.at(-1)?.end ?? dataStart) - dataStart) / (body.length || 1),
    ),
  };
}

async function openText(
  input: Input,
  options: ReadOptions,
): Promise<{ layout: Layout; pieces: AsyncIterable<string> }> {
  let [lineCount, size] = [0, 0];
  const isEnough = (): boolean =>
    size > LIMITS.rowBytes ||
    (size >= LEAST_BLOCK && lineCount - (options.skip ?? 0) > (size > LARGE_HEAD ? SAMPLE_ROWS / 4 : 2 * SAMPLE_ROWS));
  const { head, whole } = await peek(decodeText(input, options.encoding), (piece) => {
    lineCount += piece.split(/\r\n?|\n/, 4 * SAMPLE_ROWS + (options.skip ?? 0)).length - 1;
    size += piece.length;
    return isEnough();
  });
  const text = head.join("");
  const end = isEnough() ? wholeLinesEnd(text) : text.length;
  checkRowSize(input.name, text.length - end);
  return { layout: findLayout(blockOf(`${text.slice(0, end)}\n`), options, input.name), pieces: whole };
}

function checkRowSize(place: string, size: number): void {
  checkBytes(`${place} has a row`, size, LIMITS.rowBytes, "Check for a quote that is never closed.");
}

/** Feeds the text to `rows` in blocks of whole lines, pausing after each but the last. */
async function* feed(
  pieces: AsyncIterable<string>,
  { start, style }: Layout,
  rows: CsvRows,
  place: string,
): AsyncGenerator<void> {
  let spare: Uint8Array | undefined;
  const scan = (text: string): number => {
    const scanner = new Scanner(blockOf(text, spare), style.separator);
    spare = scanner.bytes;
    rows.read(scanner);
    return scanner.position;
  };
  let [pending, toSkip, leastSize] = ["", start, 0];
  for await (const whole of pieces) {
    const piece = whole.slice(toSkip);
    toSkip = Math.max(0, toSkip - whole.length);
    // Finishing the open line first leaves the rest of the piece to be scanned where it lies, with no copy.
    const cut = piece.indexOf("\n") + 1;
    for (const part of [piece.slice(0, cut), piece.slice(cut)]) {
      pending += part;
      if (pending.length < leastSize) continue;
      pending = pending.slice(scan(pending.slice(0, wholeLinesEnd(pending))));
      checkRowSize(`${place}, at row ${rows.fileRow},`, pending.length);
      // A long row is scanned again only when its text has doubled.
      leastSize = pending.length < LEAST_BLOCK ? 0 : Math.min(2 * pending.length, LIMITS.rowBytes + 1);
    }
    yield;
  }
  if (scan(`${pending}\n`) < pending.length) throw rows.unclosedError();
}

export async function* readCsv(whole: Input, options: ReadOptions, batchCells: number): AsyncGenerator<Table> {
  const input =
    batchCells === Infinity ? limited(whole, LIMITS.textBytes, "Read it in parts with readBatches.") : whole;
  const { layout, pieces } = await openText(input, options);
  const { header, style, charactersPerRow } = layout;
  const choices = chooseColumns(
    header.names,
    options,
    input.name,
    " If the file is misread, see the separator and skip options (--separator, --skip).",
  );
  const batchRows = Math.ceil(batchCells / Math.max(8, choices.length));
  const expectedRows = Math.min((input.size ?? 0) / charactersPerRow, batchRows + (4 * LEAST_BLOCK) / charactersPerRow);
  const rows = new CsvRows(input.name, header, choices, layout.firstRow);
  const batches = new Batches();
  const rules = (): Rules => ({
    options,
    style,
    notes: [...header.notes],
    locate: rows.rowNumbers.locator(input.name),
  });
  // The first rows may be much shorter than the rest, so only a great excess is refused ahead.
  checkShape(input.name, expectedRows / 2, choices.length);
  rows.startBatch(Math.ceil(1.25 * expectedRows) + 16);
  for await (const _ of feed(pieces, layout, rows, input.name)) {
    checkShape(input.name, rows.rowCount, choices.length);
    if (rows.rowCount < batchRows || (rows.footer && rows.rowCount < 2 * batchRows)) continue;
    yield batches.next(choices, rows.cells, rows.rowCount, rules());
    rows.startBatch(Math.ceil(1.25 * rows.rowCount));
  }
  const last = rules();
  if (rows.footer) last.notes.push(FOOTER_NOTE);
  const rowCount = rows.footer?.row ?? rows.rowCount;
  if (batches.count === 0)
    yield batches.next(choices, rows.cells, rows.totals.rowsAbove(rows.cells, rowCount, last.notes), last);
  else if (rowCount > 0) yield batches.next(choices, rows.cells, rowCount, last);
}
