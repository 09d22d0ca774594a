// The form that settles how an ambiguous file is read.
import type { ColumnType, ReadOptions } from "../../table/index.ts";
import { button, element, field, optionsOf, part } from "./dom.ts";

interface Setting {
  readonly label: string;
  /** A menu of these, or without them a text field. */
  readonly choices?: readonly string[];
  readonly hint?: string;
  /** One item a line, since an item may hold any other character. */
  readonly isList?: boolean;
  readonly parse?: (text: string) => unknown;
}

type Name = Exclude<keyof ReadOptions, "columns" | "schema" | "signal">;

const AUTOMATIC = "automatic";

function linesOf(text: string): string[] {
  return text.split("\n").filter((line) => line.trim() !== "");
}

/** Of two lines for one column, the later counts. */
function typesOf(text: string): Record<string, string> {
  return Object.fromEntries(linesOf(text).map((line) => line.split(/=(?=[^=]*$)/).map((side) => side.trim())));
}

const SETTINGS: Record<Name, Setting> = {
  format: { label: "Format", choices: ["csv", "xlsx", "json", "jsonl", "parquet", "arrow"] },
  encoding: { label: "Encoding", hint: "utf-8" },
  separator: { label: "Separator", hint: "such as ; or tab" },
  decimal: { label: "Decimal mark", choices: [".", ","] },
  dateOrder: { label: "Date order", choices: ["dmy", "mdy", "ymd"] },
  sheet: { label: "Sheet", hint: "name or number", parse: (text) => (/^\d{1,2}$/.test(text) ? Number(text) : text) },
  skip: { label: "Rows above the header", parse: Number },
  header: { label: "Has a header", choices: ["true", "false"], parse: (text) => text === "true" },
  letterCase: { label: "Labels that differ in case", choices: ["merge", "keep"] },
  missing: { label: "Missing values", hint: "one spelling a line", isList: true, parse: linesOf },
  drop: { label: "Columns to leave unread", hint: "one name a line", isList: true, parse: linesOf },
  types: { label: "Column types", hint: "zip=category", isList: true, parse: typesOf },
};

/** How the reader's messages suggest an option, as in `{ dateOrder: "dmy" } (--date-order dmy)`, or name its flag. */
const TEXT = String.raw`"(?:[^"\\]|\\["\\bfnrt]|\\u[\da-f]{4})*"`;
const SUGGESTION = new RegExp(
  String.raw`\{ (\w+): (${TEXT}|\[${TEXT}\]|\{ ${TEXT}: "\w+" \}|true|false) \} \(--[\w-]+(?: ${TEXT}| [^\s)]+)?\)| \(--[\w-]+\)`,
  "g",
);

function controlOf(name: string): HTMLInputElement {
  return part(`read-${name}`);
}

function createControl(name: string, { choices, hint = AUTOMATIC, isList }: Setting): Parameters<typeof field>[1] {
  const id = `read-${name}`;
  if (choices) return element("select", { id }, ...optionsOf(choices, AUTOMATIC));
  return element(isList ? "textarea" : "input", { id, placeholder: hint, spellcheck: false });
}

export function createReadOptions(): void {
  const fields = Object.entries(SETTINGS).map(([name, setting]) => field(setting.label, createControl(name, setting)));
  part("read-fields").replaceChildren(...fields);
}

export function readOptions(): ReadOptions {
  const entries = Object.entries(SETTINGS).flatMap(([name, { parse }]) => {
    const { value } = controlOf(name);
    return value === "" ? [] : [[name, parse ? parse(value) : value]];
  });
  return Object.fromEntries(entries);
}

/** Enters a value in the form, or adds it to a list there, and reads the file again. */
function apply(name: Name, text: string): void {
  const control = controlOf(name);
  control.value = SETTINGS[name].isList ? [...linesOf(control.value), text].join("\n") : text;
  part<HTMLFormElement>("read-form").requestSubmit();
}

export function setColumnType(column: string, type: ColumnType): void {
  apply("types", `${column}=${type}`);
}

function suggestionButton(name: Name, json: string): HTMLButtonElement {
  const value = JSON.parse(json);
  const text = json.startsWith("{") ? Object.entries(value)[0].join("=") : String(value);
  return button(`${SETTINGS[name].label}: ${text}`, () => {
    part("reading-status").focus();
    apply(name, text);
  });
}

/** A message of the reader's, with each option that it suggests as a button that applies it. */
export function withFixes(message: string): (Node | string)[] {
  const parts: (Node | string)[] = [];
  let end = 0;
  for (const { 0: whole, 1: name, 2: json, index } of message.matchAll(SUGGESTION)) {
    parts.push(message.slice(end, index));
    if (name !== undefined) parts.push(Object.hasOwn(SETTINGS, name) ? suggestionButton(name as Name, json) : whole);
    end = index + whole.length;
  }
  return [...parts, message.slice(end)];
}
