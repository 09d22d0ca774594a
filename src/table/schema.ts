import * as v from "valibot";
import type { StoredSchema } from "../common/index.ts";
import { DATE_ORDERS } from "./cells/dates.ts";
import { isMissingLabel } from "./cells/missing.ts";
import type { Column, ColumnSchema } from "./column.ts";

export const COLUMN_TYPES = ["number", "category", "boolean", "date"] as const;

/** What a model remembers of a column, so that new data is read as the training data was. */
export function schemaOf(name: string, column: Column): ColumnSchema {
  const { type, written } = column;
  const kept = column.type === "category" ? column.levels.filter(isMissingLabel) : [];
  return { name, type, ...(written && { written }), ...(kept.length > 0 && { kept }) };
}

export function storedColumnSchema(): StoredSchema<ColumnSchema> {
  return v.object({
    name: v.string(),
    type: v.picklist(COLUMN_TYPES),
    written: v.optional(
      v.partial(
        v.object({
          unit: v.string(),
          decimal: v.picklist([".", ","]),
          dateOrder: v.picklist(DATE_ORDERS),
          missing: v.array(v.string()),
        }),
      ),
    ),
    kept: v.optional(v.array(v.string())),
  });
}
