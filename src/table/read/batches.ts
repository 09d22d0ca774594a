import { assemble, type Choice } from "../assemble.ts";
import type { Cells } from "../cells/cells.ts";
import type { Rules } from "../cells/rules.ts";
import type { Table } from "../table.ts";

/** Makes the tables of one file's batches. A column keeps the type it first showed, and each note is given once. */
export class Batches {
  count = 0;
  readonly #settled = new Map<string, Choice>();
  readonly #noted = new Set<string>();

  next(found: readonly Choice[], cells: readonly Cells[], rowCount: number, rules: Rules): Table {
    const choices = found.map((choice) => this.#settled.get(choice.name) ?? choice);
    const table = assemble(choices, cells, rowCount, rules, (note) => this.#isNew(note));
    const names = new Set(table.names);
    for (const choice of choices.filter(({ name }) => names.has(name))) {
      const column = table.stored(choice.name);
      const hasValues = column.type === "category" || column.values.some((value) => !Number.isNaN(value));
      if (hasValues) this.#settled.set(choice.name, { ...choice, type: column.type });
    }
    this.count++;
    return table;
  }

  /** Notes that differ only in their count of rows say the same. */
  #isNew(note: string): boolean {
    return this.#noted.size < this.#noted.add(note.replace(/ in [\d,]+ rows?\.$/, "")).size;
  }
}
