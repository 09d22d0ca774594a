import { assemble, type Choice, chooseColumns } from "../assemble.ts";
import type { Cells } from "../cells/cells.ts";
import type { Rules } from "../cells/rules.ts";
import { checkShape } from "../limits.ts";
import { distinctNames } from "../names.ts";
import type { Table } from "../table.ts";
import { checkSignal } from "./failures.ts";
import type { ReadOptions } from "./options.ts";

/** A file that is stored column by column, with types. */
export interface TypedFile {
  readonly name: string;
  readonly names: readonly string[];
  readonly rowCount: number;
  cellsAt(position: number): Cells | Promise<Cells>;
}

export async function tableFromTyped(file: TypedFile, options: ReadOptions): Promise<Table> {
  if (!Number.isSafeInteger(file.rowCount) || file.rowCount < 0) throw new Error("its count of rows is no count");
  const notes: string[] = [];
  const choices: Choice[] = chooseColumns(distinctNames(file.names, notes), options, file.name);
  checkShape(file.name, file.rowCount, choices.length);
  const cells: Cells[] = [];
  for (const { position } of choices) {
    checkSignal(options.signal);
    cells.push(await file.cellsAt(position));
  }
  const rules: Rules = {
    options,
    style: { cells: "typed", quoting: "minimal", isFile: true },
    notes,
    locate: (row) => `${file.name}, row ${row + 1}`,
  };
  return assemble(choices, cells, file.rowCount, rules);
}
