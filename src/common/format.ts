/** A number to `digits` significant digits, keeping all of its whole part, as R prints one. */
export function formatNumber(value: number | null | undefined, digits = 4): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "NA";
  if (!Number.isFinite(value)) return value > 0 ? "Inf" : "-Inf";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e15)) return value.toExponential(digits - 1).replace(/\.?0+e/, "e");
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** A whole number with commas between thousands. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 row", "2,500 rows". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** Rows of cells as aligned text. `align` has an `l` or `r` for each column; those past its end go right. */
export function alignColumns(rows: readonly (readonly string[])[], align = "l"): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const pad = (cell: string, column: number): string =>
    align[column] === "l" ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** Gives a result the text that `String(result)` shows, without adding a field to its data. */
export function printable<Result extends object>(result: Result, print: (result: Result) => string): Result {
  return Object.defineProperty(result, "toString", { value: (): string => print(result) });
}

/** The paragraphs of a printed result that are not empty, and then its notes. */
export function withNotes(paragraphs: readonly (string | undefined)[], notes: readonly string[]): string {
  return [...paragraphs, notes.map((note) => `Note: ${note}`).join("\n")].filter(Boolean).join("\n\n");
}
