import { didYouMean, FoldwiseError, formatNumber, quote } from "../../common/index.ts";
import type { Context } from "../../execution/index.ts";
import { checkFormula, formulaText } from "../../formula/index.ts";
import { briefContext, checkSpecOptions, familyOf, type LearnerSpec } from "../../learner/index.ts";
import { fastRandom, hashSeed } from "../../math/index.ts";
import { type Step, stepOptionSchemas, withStepOptions } from "../../steps/index.ts";
import type { Setting } from "../engine/setting.ts";
import {
  type Candidate,
  checkCandidateCount,
  expandGrid,
  type Grid,
  gridProbes,
  type Range,
  sampleGrid,
} from "./grid.ts";

/** Where candidates come from. */
export interface Search {
  readonly grid?: Grid;
  readonly samples?: number;
  /** The family's own grid fills in the options that `grid` and the learner leave open. */
  readonly usesDefaultGrid: boolean;
}

/** Options that decide what is predicted or how it is scored. Candidates that differ in them would not compare. */
const UNTUNABLE = ["task", "positive", "weights"];
/** Keeps the draws of a random search apart from those of any fold. */
const SEARCH_STREAM = -1;

/** A learner with a candidate's changes, checked, and not tuned. */
export function candidateSpec(spec: LearnerSpec, candidate: Candidate): LearnerSpec {
  const { formula = spec.formula, ...changes } = candidate;
  if (formula !== spec.formula) checkFormula(formula);
  const entries = Object.entries(changes).filter(([, value]) => value !== undefined);
  const fixed = entries.find(([name]) => UNTUNABLE.includes(name));
  if (fixed) throw new FoldwiseError("bad-option", `${quote(fixed[0])} cannot be tuned. Set it on the learner.`);
  const family = familyOf(spec);
  const own = Object.fromEntries(entries.filter(([name]) => !name.includes(".")));
  const options = { ...spec.options, ...checkSpecOptions(family, own) };
  const ofSteps = entries.filter(([name]) => name.includes("."));
  if (ofSteps.length === 0) return { family: spec.family, formula, options };
  const steps = withStepSettings(options.steps ?? [], Object.fromEntries(ofSteps));
  return { family: spec.family, formula, options: { ...options, steps } };
}

function withStepSettings(steps: readonly Step[], settings: object): Step[] {
  const known = Object.keys(stepOptionSchemas(steps));
  const unknown = Object.keys(settings).find((name) => !known.includes(name));
  if (unknown === undefined) return withStepOptions(steps, settings);
  const hint = didYouMean(unknown, known) || ' Add that step to its "steps".';
  throw new FoldwiseError("bad-option", `The grid names ${quote(unknown)}, which no step of the learner has.${hint}`);
}

/** Refuses a bad grid before any data is seen. */
export function checkGrid(spec: LearnerSpec, { grid, samples }: Pick<Search, "grid" | "samples">): void {
  if (grid === undefined) return;
  const candidates = samples === undefined ? expandGrid(grid) : gridProbes(grid);
  for (const candidate of candidates) candidateSpec(spec, candidate);
}

/** The candidates to try. A default grid comes from the rows that `prepare` prepares, and from no others. */
export async function listCandidates(
  spec: LearnerSpec,
  { grid, samples, usesDefaultGrid }: Search,
  prepare: Setting["prepare"],
  context: Context,
  foldsFor?: (partial: LearnerSpec) => Int32Array | undefined,
): Promise<Candidate[]> {
  const draw = (from: Grid): Candidate[] =>
    samples === undefined
      ? expandGrid(from)
      : sampleGrid(from, samples, fastRandom(hashSeed(context.seed, SEARCH_STREAM)), (name, range) =>
          isWhole(spec, name, range),
        );
  const given = grid === undefined ? [{}] : draw(grid);
  if (!usesDefaultGrid) return given;
  const candidates: Candidate[] = [];
  for (const candidate of given) {
    const partial = candidateSpec(spec, candidate);
    const planning = { ...briefContext(context), plannedFolds: (): Int32Array | undefined => foldsFor?.(partial) };
    const defaults = await familyOf(spec).grid?.(prepare(partial).training, partial.options, planning);
    for (const rest of defaults?.length ? defaults : [{}]) candidates.push({ ...candidate, ...rest, ...candidate });
    checkCandidateCount(candidates.length);
  }
  return grid === undefined ? draw(candidates) : candidates;
}

/** Whether an option refuses a fraction from inside its range. */
function isWhole(spec: LearnerSpec, name: string, { from, to }: Range): boolean {
  try {
    candidateSpec(spec, { [name]: from + Math.min(1, to - from) / 2 });
    return false;
  } catch {
    return true;
  }
}

/** One value of a candidate, for a table. */
export function valueText(name: string, value: unknown): string {
  if (typeof value === "number") return formatNumber(value);
  if (typeof value !== "object" || value === null) return value === undefined ? "" : String(value);
  if (name === "formula") return formulaText(value as LearnerSpec["formula"]);
  if (Array.isArray(value)) return value.map((item) => valueText("", item)).join(", ") || "none";
  const { step, ...options } = value as Candidate;
  return `${valueText("", step)}(${candidateText(options)})`;
}

/** A candidate in words, such as "k = 35". */
export function candidateText(candidate: object): string {
  return Object.entries(candidate)
    .map(([name, value]) => `${name} = ${valueText(name, value)}`)
    .join(", ");
}

/** A learner's search with some options replaced. One that used its family's grid goes on filling in from it. */
export function searchOver<Changes extends Omit<Search, "usesDefaultGrid">>(
  spec: LearnerSpec,
  changes: Changes,
): Search & Changes {
  const earlier = spec.tuning as Search | undefined;
  const search = { usesDefaultGrid: changes.grid === undefined, ...earlier, ...changes };
  return { ...search, grid: changes.grid ?? earlier?.grid };
}
