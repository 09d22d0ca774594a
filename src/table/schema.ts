import * as v from "valibot";
import type { StoredSchema } from "../common/index.ts";
import { isMissingLabel } from "./cells/missing.ts";
import type { Column, ColumnSchema } from "./column.ts";

export const COLUMN_TYPES = ["number", "category", "boolean", "date"] as const;

/** What a model remembers of a column, so that new data is read as the training data was. */
export function schemaOf(name: string, column: Column): ColumnSchema {
  if (column.type !== "category") return { name, type: column.type, ...(column.unit && { unit: column.unit }) };
  const kept = column.levels.filter(isMissingLabel);
  return { name, type: column.type, ...(kept.length > 0 && { kept }) };
}

export function storedColumnSchema(): StoredSchema<ColumnSchema> {
  return v.object({
    name: v.string(),
    type: v.picklist(COLUMN_TYPES),
    unit: v.optional(v.string()),
    kept: v.optional(v.array(v.string())),
  });
}
