import { FoldwiseError, quote } from "../../common/index.ts";
import { checkShape } from "../limits.ts";

type Fields = Record<string, unknown>;

const DEEPEST_FIELD = 8;
const MAY_NEED_QUOTES = /[:,[]\s*-?(?:\d{16}|NaN|Infinity)/;
/** An escape, a quote, or a token that JSON.parse would round or refuse. */
const TOKEN = /\\.|"|(?<![\w.+-])-?(?:\d{16,}(?![\d.eE])|NaN|Infinity)/g;

/** Keeps the digits of whole numbers past 2⁵³, and takes the NaN and Infinity that Python writes. */
function quoteTokens(text: string): string {
  let isInString = false;
  return text.replace(TOKEN, (token) => {
    if (token === '"') isInString = !isInString;
    if (isInString || token === '"' || token[0] === "\\" || Number.isSafeInteger(Number(token))) return token;
    return token.endsWith("NaN")
      ? "null"
      : token.endsWith("Infinity")
        ? token.replace("Infinity", "1e999")
        : `"${token}"`;
  });
}

export function parseJson(text: string, place: string): unknown {
  try {
    return JSON.parse(MAY_NEED_QUOTES.test(text) ? quoteTokens(text) : text);
  } catch (cause) {
    throw new FoldwiseError("bad-file", `${place} is not valid JSON: ${(cause as Error).message.slice(0, 200)}.`, {
      cause,
    });
  }
}

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function flatEntries(fields: Fields, prefix: string, depth: number): [string, unknown][] {
  return Object.entries(fields).flatMap(([name, value]): [string, unknown][] =>
    isFields(value) && depth < DEEPEST_FIELD
      ? flatEntries(value, `${prefix}${name}.`, depth + 1)
      : [[prefix + name, value]],
  );
}

/** `{ size: { width: 3 } }` as `{ "size.width": 3 }`. */
export function flatten(record: Fields): Fields {
  for (const name in record) if (isFields(record[name])) return Object.fromEntries(flatEntries(record, "", 1));
  return record;
}

/** Columns that are lists, or pandas's objects keyed by row, as records. */
function recordsOfColumns(columns: [string, object][], place: string): Fields[] {
  const keys = Object.keys(columns[0][1]);
  checkShape(place, keys.length, columns.length);
  const uneven = columns.find(
    ([, values]) => Object.keys(values).length !== keys.length || !keys.every((key) => key in values),
  );
  if (uneven) {
    throw new FoldwiseError(
      "bad-file",
      `${place}: the columns ${quote(columns[0][0])} and ${quote(uneven[0])} do not have the same rows.`,
    );
  }
  return keys.map((key) => Object.fromEntries(columns.map(([name, values]) => [name, (values as Fields)[key]])));
}

/** The rows of a JSON document, as records or as lists under a header. */
export function rowsOfDocument(document: unknown, place: string): unknown[] {
  if (Array.isArray(document)) return document;
  if (!isFields(document)) throw new FoldwiseError("bad-file", `${place} holds no table. Expected a list of objects.`);
  const { columns, data } = document;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return data.map((row) =>
      Object.fromEntries(columns.map((name, index) => [typeof name === "object" ? "" : name, row[index]])),
    );
  }
  const entries = Object.entries(document);
  const lists = entries.filter(([, value]) => Array.isArray(value) && isFields(value[0]));
  if (lists.length === 1) return lists[0][1] as unknown[];
  if (lists.length > 1) {
    const names = lists.slice(0, 5).map(([name]) => quote(name));
    throw new FoldwiseError(
      "ambiguous-data",
      `${place} holds several tables: ${names.join(", ")}. Save the one you mean alone.`,
    );
  }
  if (entries.length === 0 || !entries.every(([, value]) => typeof value === "object" && value !== null))
    return [document];
  const isKeyedByRow =
    entries.every(([name, value]) => /^\d+$/.test(name) && isFields(value)) &&
    !/^\d+$/.test(Object.keys(entries[0][1] as Fields)[0]);
  return isKeyedByRow ? Object.values(document) : recordsOfColumns(entries as [string, object][], place);
}
