import * as v from "valibot";
import { FoldwiseError } from "../../common/index.ts";

export function perRowOption(): v.GenericSchema<unknown, readonly unknown[]> {
  return v.custom<readonly unknown[]>(Array.isArray, "an array with one value for each row");
}

export function checkOnePerRow<Values extends readonly unknown[]>(
  name: string,
  values: Values,
  rowCount: number,
): Values {
  if (values.length === rowCount) return values;
  throw new FoldwiseError(
    "bad-option",
    `"${name}" must have one value for each of ${rowCount} rows, and has ${values.length}.`,
  );
}
