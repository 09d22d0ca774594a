import { type ColumnSchema, cellAt, conform, MISSING_LABELS } from "../../table/index.ts";
import { among, type Code, type Constant, choice, type Reference } from "../code.ts";
import type { Definitions } from "../program.ts";

/** The usual spellings of a missing value, and the user's own. */
export function missingWords({ written }: ColumnSchema): string[] {
  return [...new Set([...MISSING_LABELS, "#N/A", ...(written?.missing ?? [])])];
}

/** Those of the words that `predict` reads as missing in a column. */
export function missingSpellings(column: ColumnSchema): Constant[] {
  const words = missingWords(column);
  const candidates: Constant[] =
    column.type === "category" ? words : words.filter(Boolean).map(Number).filter(Number.isFinite);
  const rows = candidates.map((value) => ({ [column.name]: value }));
  const [read] = conform(rows, [column]);
  return candidates.filter((_, row) => cellAt(read, row) === null);
}

/** The columns of a row, each read once. */
export class Inputs {
  private readonly definitions: Definitions;
  private readonly columns: ReadonlyMap<string, ColumnSchema>;
  private readonly known = new Map<string, Reference>();

  constructor(definitions: Definitions, columns: readonly ColumnSchema[]) {
    this.definitions = definitions;
    this.columns = new Map(columns.map((column) => [column.name, column]));
  }

  column(name: string): ColumnSchema {
    return this.columns.get(name) as ColumnSchema;
  }

  /** An infinity is missing as a predictor, but not inside an expression such as `pmin(x, 5)`. */
  read(name: string, meaning: string, dropsInfinity: boolean): Reference {
    const key = `${dropsInfinity} ${name}`;
    if (!this.known.has(key)) this.known.set(key, this.define(this.column(name), meaning, dropsInfinity));
    return this.known.get(key) as Reference;
  }

  private define(column: ColumnSchema, meaning: string, dropsInfinity: boolean): Reference {
    const input: Code = { op: "input", column, dropsInfinity };
    const codes = column.type === "number" && column.written?.missing ? missingSpellings(column) : [];
    if (codes.length === 0) return this.definitions.define(meaning, input);
    const given = this.definitions.define(`${column.name} coded`, input);
    return this.definitions.define(meaning, choice([[among(given, codes), Number.NaN]], given));
  }
}
