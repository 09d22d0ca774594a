import type { Design } from "../../formula/index.ts";

/** The design with only the given columns. */
export function pickDesignColumns(design: Design, picked: readonly number[]): Design {
  return {
    layout: design.layout,
    width: picked.length,
    names: picked.map((column) => design.names[column]),
    columns: picked.map((column) => design.columns[column]),
  };
}
