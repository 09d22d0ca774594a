// What `train` and `fit` share.
import { allocate } from "../common/index.ts";
import { checkFormula, codeColumn, type FormulaInput, findLevel, formulaColumns } from "../formula/index.ts";
import { type Model, observedResponse } from "../learner/index.ts";
import { saveModel } from "../storage/index.ts";
import { fullFormula } from "../study/index.ts";
import { type Column, fromColumns, type Label, readTable, type Table } from "../table/index.ts";
import { type LearningFlags, type ReadFlags, readOptionsOf } from "./flags.ts";
import { type Terminal, tell, tellNotes, tidily } from "./terminal.ts";

/** Reads only the columns that the formula and the roles need, so that a fault in any other does no harm. */
export async function readProblem(
  terminal: Terminal,
  source: string,
  typed: string,
  flags: LearningFlags & ReadFlags & { readonly group?: string; readonly time?: string },
): Promise<{ table: Table; formula: FormulaInput; positive: Label | undefined; notes: readonly string[] }> {
  const formula = checkFormula(fullFormula(typed));
  const { response, predictors, removed, hasDot } = formulaColumns(formula);
  const roles = [flags.weights, flags.group, flags.time].filter((name) => name !== undefined);
  const used = [...new Set([...response, ...predictors, ...roles])];
  const unread = removed.filter((name) => !used.includes(name));
  const read = await readTable(source, {
    ...readOptionsOf(flags),
    columns: hasDot ? undefined : used,
    drop: [...unread, ...(flags.drop ?? [])],
    signal: terminal.signal,
  });
  tellNotes(terminal, read.notes);
  const table = withEmptyColumns(read, unread);
  return { table, formula, positive: classNamed(flags.positive, formula, table), notes: read.notes };
}

/** A formula may only remove a column that the table has, so those left unread stand there empty. */
function withEmptyColumns(table: Table, names: readonly string[]): Table {
  if (names.length === 0) return table;
  const empty: Column = {
    type: "number",
    values: allocate<Float64Array>(Float64Array, table.rowCount).fill(Number.NaN),
  };
  return fromColumns([...table.names, ...names], [...table.columns, ...names.map(() => empty)], table.origin);
}

/** The class that was typed, as the table has it: the number 1 for "1". */
function classNamed(typed: string | undefined, formula: FormulaInput, table: Table): Label | undefined {
  if (typed === undefined) return undefined;
  const { levels } = codeColumn(observedResponse(formula, table).column);
  return levels[findLevel(levels, typed)] ?? typed;
}

export async function saveIfAsked(terminal: Terminal, model: Model, { out }: LearningFlags): Promise<void> {
  if (out === undefined) return;
  await tidily(terminal, () => saveModel(model, out));
  tell(terminal, `Saved the model to ${out}`);
}
