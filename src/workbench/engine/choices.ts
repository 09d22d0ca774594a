import { allRows, counted, FoldwiseError, formatCount } from "../../common/index.ts";
import { codeColumn, printName } from "../../formula/index.ts";
import { recipeOf, resolveDot, type Task, taskOf } from "../../learner/index.ts";
import { metricNames } from "../../metrics/index.ts";
import { baseline } from "../../models/baseline/index.ts";
import { impliedTask, loadCatalogue } from "../../study/index.ts";
import { columnSummary, describeTable, type Table } from "../../table/index.ts";
import type { Choices, Offer, Reading } from "../protocol.ts";

function dotNames(table: Table, others: readonly string[]): readonly string[] {
  return resolveDot(table, allRows(table.rowCount), others, []).names;
}

export function readingOf(table: Table): Reading {
  const usable = new Set(dotNames(table, []));
  const columns = describeTable(table).columns.map((column) => {
    const [bars, values] = columnSummary(column);
    const { name, type, missing } = column;
    return { name, type, missing: formatCount(missing), bars, values, isUsable: usable.has(name) };
  });
  const size = `${counted(table.rowCount, "row")} and ${counted(columns.length, "column")}`;
  return { size, columns, notes: table.notes };
}

export async function offerFor(table: Table, response: string, wanted: Task | undefined): Promise<Offer> {
  const formula = { response };
  const task = taskOf(recipeOf(baseline(formula, { task: wanted ?? impliedTask(formula, table) }).spec, 1), table);
  const classes = task === "classification" ? codeColumn(table.stored(response)).levels : [];
  return {
    task,
    models: (await loadCatalogue())
      .filter(({ family }) => family.tasks.includes(task) && family.name !== "baseline")
      .map(({ family }) => family.name)
      .sort(),
    metrics: metricNames(task),
    classes: classes.length === 2 ? classes : [],
  };
}

/** The shorter way to write the ticked columns: as a list, or as changes to `.`. */
export function formulaFor(table: Table, { response, predictors, formula, options }: Choices): string {
  if (formula !== undefined) return formula;
  const taken = [response, options.group, options.time, options.weights].filter((name) => name !== undefined);
  const chosen = new Set(predictors.filter((name) => !taken.includes(name)));
  if (chosen.size === 0) throw new FoldwiseError("bad-option", "Tick at least one column to predict from.");
  const dot = new Set(dotNames(table, taken));
  const changes = [
    ...[...chosen].filter((name) => !dot.has(name)).map((name) => `+ ${printName(name)}`),
    ...[...dot].filter((name) => !chosen.has(name)).map((name) => `- ${printName(name)}`),
  ];
  const terms = changes.length < chosen.size ? [".", ...changes].join(" ") : [...chosen].map(printName).join(" + ");
  return `${printName(response)} ~ ${terms}`;
}
