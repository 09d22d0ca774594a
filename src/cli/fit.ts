import type { FormulaInput } from "../formula/index.ts";
import { type Learner, recipeOf, taskOf } from "../learner/index.ts";
import { baseline } from "../models/baseline/index.ts";
import { impute } from "../steps/index.ts";
import { impliedTask, learnerNamed } from "../study/index.ts";
import type { Label, Table } from "../table/index.ts";
import { tuned } from "../validation/index.ts";
import type { LearningFlags, ReadFlags } from "./flags.ts";
import { readProblem, saveIfAsked } from "./learning.ts";
import { checkOutputs } from "./outputs.ts";
import { withProgress } from "./progress.ts";
import { printResult, type Terminal } from "./terminal.ts";

interface FitFlags extends LearningFlags, ReadFlags {
  readonly model?: string;
  readonly set?: Record<string, string>;
  readonly tune?: boolean;
  readonly impute?: boolean;
}

/** A number, flag, list or object as JSON writes it. Anything else is a word. */
function optionValue(text: string): unknown {
  if (text !== "" && Number.isFinite(Number(text))) return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

async function learnerFor(
  table: Table,
  formula: FormulaInput,
  positive: Label | undefined,
  flags: FitFlags,
): Promise<Learner> {
  const settings = Object.entries(flags.set ?? {}).map(([name, text]) => [name, optionValue(text)]);
  const options = {
    positive,
    weights: flags.weights,
    steps: flags.impute ? [impute()] : undefined,
    ...Object.fromEntries(settings),
  };
  const wanted = flags.task ?? impliedTask(formula, table) ?? taskOf(recipeOf(baseline(formula).spec, 1), table);
  const factory = await learnerNamed(flags.model ?? (wanted === "regression" ? "linear" : "logistic"));
  const { tasks } = recipeOf(factory(formula, options).spec, 1);
  const learner = factory(formula, { task: flags.task ?? (tasks.includes(wanted) ? wanted : undefined), ...options });
  return flags.tune ? tuned(learner) : learner;
}

export async function fit(terminal: Terminal, source: string, typed: string, flags: FitFlags): Promise<void> {
  await checkOutputs([source], [flags.out]);
  const { table, formula, positive } = await readProblem(terminal, source, typed, flags);
  const learner = await learnerFor(table, formula, positive, flags);
  const model = await withProgress(terminal, flags, (run) => learner.fit(table, run));
  await saveIfAsked(terminal, model, flags);
  await printResult(terminal, flags, model, () => model);
}
