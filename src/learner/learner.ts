import { allRows, FoldwiseError } from "../common/index.ts";
import { createContext, type RunOptions, runOptions } from "../execution/index.ts";
import { checkFormula, type FormulaInput } from "../formula/index.ts";
import { asTable, type TableLike } from "../table/index.ts";
import type { AnyFamily, Family, Task } from "./family.ts";
import { fitPrepared, prepareFit } from "./fit.ts";
import { createModel, type Model } from "./model.ts";
import type { CommonOptions } from "./pipeline/index.ts";
import { provenanceOf } from "./provenance.ts";
import { checkSpecOptions, type LearnerSpec, registerFamily } from "./spec.ts";

/** An immutable recipe for a model. `Options` are those of its family, which `tuned` may vary. */
export interface Learner<Options extends object = object, Fitted extends Model = Model> {
  /** The recipe as plain data. */
  readonly spec: LearnerSpec & { readonly options: Options };
  /** Learns a model from all rows of the table. */
  fit(data: TableLike, options?: RunOptions): Promise<Fitted>;
}

/** Makes the learners of one family. */
export interface LearnerFactory<Options extends object, Fields extends object, Tasks extends Task = Task> {
  <T extends Tasks = Tasks>(
    formula: FormulaInput,
    options?: Options & CommonOptions<T>,
  ): Learner<Options, Model<T> & Fields>;
  readonly family: AnyFamily;
}

export type AnyLearnerFactory = LearnerFactory<Record<string, unknown>, object>;

/** The plain-data form of what a user passed to `owner` as a learner. */
export function specOf(learner: Learner, owner: string): LearnerSpec {
  if (typeof learner?.fit === "function" && typeof learner.spec?.family === "string") return learner.spec;
  const given = typeof learner === "object" && learner !== null && "predict" in learner ? ", not a fitted model" : "";
  throw new FoldwiseError("bad-option", `${owner} needs a learner, such as tree("y ~ .")${given}.`);
}

function freezeDeeply<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  for (const part of Object.values(value)) freezeDeeply(part);
  return Object.freeze(value);
}

/** Other libraries take the data and the seed along with a model's options. */
function refuseArgumentsOfFit({ name }: AnyFamily, options: unknown): void {
  if (typeof options !== "object" || options === null) return;
  if (Array.isArray(options) || "rowCount" in options || "data" in options) {
    throw new FoldwiseError("bad-option", `${name} takes no data. Write await ${name}(formula).fit(data).`);
  }
  const key = Object.keys(options).find((given) => Object.hasOwn(runOptions, given));
  if (key === undefined) return;
  throw new FoldwiseError(
    "bad-option",
    `"${key}" is an option of the run, not of ${name}. Write fit(data, { ${key} }).`,
  );
}

function createLearner(family: AnyFamily, formula: FormulaInput, options: unknown): Learner {
  checkFormula(formula);
  refuseArgumentsOfFit(family, options);
  registerFamily(family);
  const spec = freezeDeeply(
    structuredClone({ family: family.name, formula, options: checkSpecOptions(family, options) }),
  );
  const fit = async (data: TableLike, run?: RunOptions): Promise<Model> => {
    const context = createContext(run);
    const table = asTable(data);
    const prepared = prepareFit(spec, table, allRows(table.rowCount), context);
    const fitted = await fitPrepared(spec, prepared, context);
    return createModel({ ...fitted, trainedOn: provenanceOf(table) }, { training: prepared.training });
  };
  return Object.freeze({ spec, fit });
}

/* @__NO_SIDE_EFFECTS__ */
export function defineLearner<Options extends object, State, Fields extends object, Tasks extends Task>(
  described: Family<Options, State, Fields, Tasks>,
): LearnerFactory<Options, Fields, Tasks> {
  const family = described as unknown as AnyFamily;
  const factory = (formula: FormulaInput, options?: unknown): Learner => createLearner(family, formula, options);
  return Object.assign(factory, { family }) as LearnerFactory<Options, Fields, Tasks>;
}
