export type DialectName = "postgres" | "sqlite" | "duckdb";

/** What one engine writes differently, and its limits. */
export interface Dialect {
  readonly name: string;
  /** Tree nodes or coefficients. */
  readonly largestModel: number;
  readonly mostColumns: number;
  /** The part of a name by which the engine tells columns apart. */
  identity(name: string): string;
  /** Lines for the query's heading. */
  readonly advice: readonly string[];

  readonly double: string;
  /** Makes a constant a double, where nothing beside it does. */
  readonly cast: string;
  readonly infinity: string;
  /** Whether NaN is a value of its own, equal to itself and above all others, rather than NULL. */
  readonly hasNaN: boolean;
  /** A finite number that the engine reads back exactly. */
  number(value: number): string;
  /** Text without control characters. */
  text(value: string): string;

  /** Whether a value is one of `count` constants, which `list` has between commas. */
  among(value: string, list: string, count: number): string;
  readonly character: string;
  readonly greatest: string;
  /** The bases whose own function, such as log10(), exists and is exact at the powers of the base. */
  readonly exactLogarithms: readonly number[];
  /** Since 1970-01-01 UTC. */
  milliseconds(date: string): string;
  /** Whether a column may hold any value, and a cast makes 0 of text that is no number. */
  readonly isLooselyTyped?: boolean;
  /** A condition that ends the query with an error that shows the text. */
  fail(text: string): string;
  /** Ends a step, so that the planner does not copy its expressions into each place that reads them. */
  readonly fence: string;
}

const POSTGRES_NAME_BYTES = 63;

function quoted(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

function inList(value: string, list: string): string {
  return `${value} IN (${list})`;
}

function withoutCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/** With a point, so that dividing by it is never a division of integers. */
function decimal(text: string): string {
  return /[.e]/.test(text) ? text : `${text}.0`;
}

/** SQLite may misround a decimal that lies almost midway between two doubles. With more digits, none does. */
function sqliteNumber(value: number): string {
  const [digits, exponent] = Math.abs(value).toExponential().replace(".", "").split("e");
  const isSafe = [-2n, 2n].every(
    (nudge) => Number(`${BigInt(digits.padEnd(19, "0")) + nudge}e${Number(exponent) - 18}`) === Math.abs(value),
  );
  return decimal(isSafe || value === 0 ? String(value) : value.toPrecision(18));
}

export const DIALECTS: Record<DialectName, Dialect> = {
  postgres: {
    name: "PostgreSQL",
    largestModel: 500_000,
    mostColumns: 1600,
    identity: (name) => name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(POSTGRES_NAME_BYTES)).read),
    advice: ["With many trees, SET jit = off first: compiling them takes longer than it saves."],
    double: "float8",
    cast: "::float8",
    infinity: "'Infinity'::float8",
    hasNaN: true,
    number: String,
    // The meaning of a backslash in plain quotes depends on a setting.
    text: (value) => (value.includes("\\") ? `E${quoted(value.replaceAll("\\", "\\\\"))}` : quoted(value)),
    among: inList,
    character: "chr",
    greatest: "greatest",
    exactLogarithms: [10],
    milliseconds: (date) => `CAST(extract(epoch FROM ${date}) * 1000 AS float8)`,
    fail: (text) => `CAST(${text} AS boolean)`,
    fence: "OFFSET 0",
  },
  sqlite: {
    name: "SQLite",
    // Its time to prepare a query grows with the square of the number of distinct thresholds.
    largestModel: 200_000,
    mostColumns: 2000,
    identity: withoutCase,
    advice: [],
    double: "REAL",
    cast: "",
    infinity: "9e999",
    hasNaN: false,
    number: sqliteNumber,
    text: quoted,
    among: inList,
    character: "char",
    greatest: "max",
    exactLogarithms: [],
    milliseconds: (date) => `round((julianday(${date}) - 2440587.5) * 86400000)`,
    isLooselyTyped: true,
    fail: (text) => `json_extract('{}', ${text})`,
    fence: "LIMIT -1 OFFSET 0",
  },
  duckdb: {
    name: "DuckDB",
    largestModel: 200_000,
    mostColumns: Infinity,
    identity: withoutCase,
    advice: [],
    double: "DOUBLE",
    cast: "::DOUBLE",
    infinity: "'Infinity'::DOUBLE",
    hasNaN: true,
    // Without an exponent a fraction is a DECIMAL, which may become a neighbouring double.
    number: (value) => (/e|^-?\d{1,9}$/.test(String(value)) ? String(value) : `${value}e0`),
    text: quoted,
    // Each longer IN would become a join, and thousands of joins exhaust the memory.
    among: (value, list, count) => (count < 5 ? inList(value, list) : `list_contains([${list}], ${value})`),
    character: "chr",
    greatest: "greatest",
    exactLogarithms: [2, 10],
    milliseconds: (date) => `CAST(epoch_ms(${date}) AS DOUBLE)`,
    fail: (text) => `error(${text})`,
    fence: "",
  },
};
