import * as v from "valibot";

/** Checks plain data that was read from a file, and so may hold anything. */
export type StoredSchema<Value> = v.GenericSchema<unknown, Value>;

/** Any double. Valibot's own `number()` refuses NaN. */
export function storedNumber(): StoredSchema<number> {
  return v.custom<number>((value) => typeof value === "number");
}

export function storedCount(): StoredSchema<number> {
  return v.pipe(v.number(), v.safeInteger(), v.minValue(0));
}

export function storedLabel(): StoredSchema<string | number | boolean> {
  return v.union([v.string(), v.number(), v.boolean()]);
}
