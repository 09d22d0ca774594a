import { unzipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { didYouMean, FoldwiseError, formatCount, quote } from "../../common/index.ts";
import { checkBytes, checkExpansion, LIMITS, tooLarge } from "../limits.ts";
import type { Table } from "../table.ts";
import { damagedError } from "./failures.ts";
import { type Grid, isFilled, tableFromGrid } from "./grid.ts";
import type { ReadOptions } from "./options.ts";
import { allBytes, type Input } from "./source.ts";

const FILLED_CELL = /<(?:\w+:)?c [^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!\/)>/g;

interface Sheet {
  readonly sheet: string;
  readonly data: Grid;
}

/** Reads the archive's directory, and unpacks nothing. */
function checkArchive(name: string, bytes: Uint8Array): void {
  let unpackedBytes = 0;
  let isWorkbook = false;
  unzipSync(bytes, {
    filter: (entry): boolean => {
      unpackedBytes += entry.originalSize;
      isWorkbook ||= /workbook\.xml$/.test(entry.name);
      return false;
    },
  });
  if (!isWorkbook) {
    throw new FoldwiseError(
      "unsupported",
      `${name} is a zip archive, but no xlsx workbook. Unzip it, or save its table as CSV or xlsx.`,
    );
  }
  checkExpansion(name, bytes.length, unpackedBytes);
  checkBytes(`${name}, unpacked`, unpackedBytes, LIMITS.documentBytes, "Save the sheet as CSV.");
}

/** The library fills in each sheet up to its last row and column, which one stray cell can put billions of cells away. */
function checkExtent(name: string, bytes: Uint8Array): void {
  let cellCount = 0;
  for (const xml of Object.values(unzipSync(bytes, { filter: (entry) => /sheet[^/]*\.xml$/i.test(entry.name) }))) {
    let [lastRow, lastColumn] = [0, 0];
    for (const [, letters, row] of new TextDecoder().decode(xml).matchAll(FILLED_CELL)) {
      lastRow = Math.max(lastRow, Number(row));
      lastColumn = Math.max(
        lastColumn,
        [...letters].reduce((column, letter) => 26 * column + Number.parseInt(letter, 36) - 9, 0),
      );
    }
    cellCount += lastRow * lastColumn;
  }
  if (cellCount > LIMITS.sheetCells) {
    throw tooLarge(
      name,
      `its sheets span more than ${formatCount(LIMITS.sheetCells)} cells`,
      "Delete any stray cell far from the table, or save the sheet as CSV.",
    );
  }
}

function chooseSheet(name: string, sheets: readonly Sheet[], wanted?: string | number): Sheet {
  const names = sheets.map(({ sheet }) => sheet);
  const list = names.slice(0, 20).map(quote).join(", ");
  if (wanted !== undefined) {
    const named =
      typeof wanted === "string" && sheets.find(({ sheet }) => sheet.toLowerCase() === wanted.toLowerCase());
    const chosen = named || sheets[Number(wanted) - 1];
    if (chosen) return chosen;
    throw new FoldwiseError(
      "bad-option",
      `${name} has no sheet ${quote(wanted)}.${didYouMean(String(wanted), names)} Its sheets are ${list}.`,
    );
  }
  const used = sheets.filter(({ data }) => data.some(isFilled));
  if (used.length === 0) throw new FoldwiseError("bad-file", `${name} is empty.`);
  // A cover or a page of notes is one column of text.
  return used.find(({ data }) => data.some((row) => row.filter((cell) => cell !== null).length > 1)) ?? used[0];
}

/** A workbook holds times as fractions of a day, which may fall a millisecond short of the second that was typed. */
function roundTimes(grid: Grid): void {
  for (const row of grid) {
    for (const cell of row)
      if (cell instanceof Date && cell.getUTCMilliseconds() === 999) cell.setTime(cell.getTime() + 1);
  }
}

export async function* readXlsx(input: Input, options: ReadOptions): AsyncGenerator<Table> {
  const bytes = await allBytes(input, LIMITS.documentBytes);
  let sheets: Sheet[];
  try {
    checkArchive(input.name, bytes);
    checkExtent(input.name, bytes);
    sheets = await readWorkbook(bytes.buffer);
  } catch (error) {
    throw damagedError(input.name, "an xlsx workbook", error);
  }
  const { sheet, data } = chooseSheet(input.name, sheets, options.sheet);
  roundTimes(data);
  const others = sheets
    .filter((other) => other.sheet !== sheet && other.data.some(isFilled))
    .map((other) => quote(other.sheet));
  const note = `Read the sheet ${quote(sheet)}. For ${others.slice(0, 20).join(" or ")}, use the sheet option (--sheet).`;
  yield tableFromGrid(
    data,
    options,
    `${input.name}, sheet ${quote(sheet)}`,
    options.sheet === undefined && others.length > 0 ? [note] : [],
  );
}
