import * as v from "valibot";
import { didYouMean, FoldwiseError, quote } from "./errors.ts";

/** One schema for each key of an options object. A schema's message completes "… must be". */
export type OptionSchemas<Options> = { readonly [Key in keyof Options]-?: v.GenericSchema<unknown, Options[Key]> };

function accepting<Value>(accepts: (value: unknown) => boolean, expected: string): v.GenericSchema<unknown, Value> {
  return v.custom<Value>(accepts, expected);
}

function bounds(least: number, most: number): string {
  if (most === Infinity) return least === -Infinity ? "" : ` of at least ${least}`;
  return ` from ${least} to ${most}`;
}

/** A finite number within inclusive bounds. */
export function numberIn(least = -Infinity, most = Infinity): v.GenericSchema<unknown, number> {
  const accepts = (value: unknown): boolean =>
    typeof value === "number" && Number.isFinite(value) && value >= least && value <= most;
  return accepting(accepts, `a number${bounds(least, most)}`);
}

/** A finite number above zero. */
export function positiveNumber(most = Infinity): v.GenericSchema<unknown, number> {
  const accepts = (value: unknown): boolean =>
    typeof value === "number" && Number.isFinite(value) && value > 0 && value <= most;
  return accepting(accepts, `a number above 0${most === Infinity ? "" : ` and at most ${most}`}`);
}

/** A whole number within inclusive bounds. */
export function wholeNumber(least = -Infinity, most = Infinity): v.GenericSchema<unknown, number> {
  const accepts = (value: unknown): boolean =>
    typeof value === "number" && Number.isInteger(value) && value >= least && value <= most;
  return accepting(accepts, `a whole number${bounds(least, most)}`);
}

export function oneOf<const Choice extends string>(...choices: Choice[]): v.GenericSchema<unknown, Choice> {
  return v.picklist(choices, `one of ${choices.map(quote).join(", ")}`);
}

export function flag(): v.GenericSchema<unknown, boolean> {
  return v.boolean("true or false");
}

export function columnName(): v.GenericSchema<unknown, string> {
  return v.string("a column name");
}

/** A function of the user's, which cannot be checked further. */
export function callback<Callback>(): v.GenericSchema<unknown, Callback> {
  return accepting((value) => typeof value === "function", "a function");
}

/** One value checked against its schema. `what` starts the message, as in `The "cp" option of tree`. */
export function checkValue<Value>(what: string, schema: v.GenericSchema<unknown, Value>, value: unknown): Value {
  const result = v.safeParse(schema, value, { abortEarly: true, message: (issue) => issue.expected ?? "valid" });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const place = v.getDotPath(issue);
  throw new FoldwiseError(
    "bad-option",
    `${what}${place ? `, at ${place},` : ""} must be ${issue.message}, not ${issue.received.slice(0, 80)}.`,
  );
}

/** A checked copy of the options of `owner`. Unknown keys are refused, and undefined ones count as left out. */
export function checkOptions<Options extends object>(
  owner: string,
  schemas: OptionSchemas<Options>,
  options: unknown,
  required: readonly (keyof Options & string)[] = [],
): Options {
  const given = options ?? {};
  if (typeof given !== "object" || Array.isArray(given)) {
    throw new FoldwiseError("bad-option", `The options of ${owner} must be an object, not ${quote(given)}.`);
  }
  const known = Object.keys(schemas);
  const checked: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(given)) {
    if (!Object.hasOwn(schemas, key)) {
      const hint = didYouMean(key, known) || ` Its options are ${known.join(", ") || "none"}.`;
      throw new FoldwiseError("bad-option", `${owner} has no option ${quote(key)}.${hint}`);
    }
    if (value !== undefined)
      checked[key] = checkValue(`The "${key}" option of ${owner}`, schemas[key as keyof Options], value);
  }
  const absent = required.find((key) => !(key in checked));
  if (absent !== undefined) throw new FoldwiseError("bad-option", `${owner} needs the "${absent}" option.`);
  return checked as Options;
}
