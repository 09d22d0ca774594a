import * as v from "valibot";
import {
  alignColumns,
  counted,
  formatNumber,
  printable,
  type StoredSchema,
  storedCount,
  storedNumber,
} from "../../common/index.ts";
import { checkFormula } from "../../formula/index.ts";
import type { Metric, Scored } from "../../metrics/index.ts";
import type { Score } from "../engine/score.ts";
import { candidateText, valueText } from "./candidates.ts";
import type { Rule } from "./choose.ts";
import type { Candidate } from "./grid.ts";

/** One candidate and how it did. */
export interface CandidateScores<Options = Record<string, unknown>> {
  /** What it changes in the learner. */
  readonly options: Candidate<Options>;
  readonly metrics: Readonly<Record<string, Score>>;
}

/** How a tuned model's options were chosen. `String(tuning)` is the table of candidates. */
export interface Tuning<Options = Record<string, unknown>> {
  readonly kind: "tuning";
  /** The name of the metric that decided. */
  readonly metric: string;
  readonly direction: Metric["direction"];
  readonly rule: Rule;
  /** The plan, in words. */
  readonly resampling: string;
  readonly rowCount: number;
  /** Those that could be fitted, in the order of the grid. */
  readonly candidates: readonly CandidateScores<Options>[];
  /** The position in `candidates` of the best score. */
  readonly best: number;
  /** The position of the simplest candidate within one standard error of the best. */
  readonly oneSE: number;
  /** The position of the candidate that the rule chose. */
  readonly chosen: number;
  /** The chosen candidate's options. */
  readonly options: Candidate<Options>;
  readonly notes: readonly string[];
  /** The chosen candidate's held-out predictions, for `chooseThreshold` and the like. A model file leaves them out. */
  readonly scored?: Scored;
}

/** A model's summary shows this many candidates, and `String(model.tuning)` all. */
const MOST_IN_SUMMARY = 25;

export function presentTuning(tuning: Tuning, scored?: Scored): Tuning {
  const result = Object.defineProperty({ ...tuning }, "scored", { value: scored });
  return Object.freeze(printable(result, () => tuningText(tuning, Infinity)));
}

/** The cells that name each candidate, under a row of headings. */
export function candidateCells(candidates: readonly { readonly options: Candidate }[]): string[][] {
  const names = [...new Set(candidates.flatMap(({ options }) => Object.keys(options)))];
  return [names, ...candidates.map(({ options }) => names.map((name) => valueText(name, options[name])))];
}

export function tuningText(tuning: Tuning, most = MOST_IN_SUMMARY): string {
  const { candidates, metric, best, chosen } = tuning;
  const stride = Math.max(1, Math.ceil(candidates.length / most));
  const shown = [...candidates.keys()].filter((index) => index % stride === 0 || index === best || index === chosen);
  const [optionNames, ...optionCells] = candidateCells(shown.map((index) => candidates[index]));
  const others = Object.keys(candidates[chosen].metrics).filter((name) => name !== metric);
  const lines = shown.map((index, line) => {
    const { metrics } = candidates[index];
    const figures = [metrics[metric]?.mean, metrics[metric]?.se, ...others.map((name) => metrics[name]?.mean)];
    const mark = index === chosen ? "<- chosen" : index === best ? "<- best" : "";
    return [...optionCells[line], ...figures.map((figure) => formatNumber(figure, 7)), mark];
  });
  const header = [...optionNames, metric, "SE", ...others];
  const count =
    counted(candidates.length, "candidate") + (shown.length < candidates.length ? `, ${shown.length} shown` : "");
  const extreme = `the ${tuning.direction === "minimize" ? "smallest" : "largest"} ${metric}`;
  const reason = tuning.rule === "best" ? `has ${extreme}` : `is the simplest within one standard error of ${extreme}`;
  return [
    `Tuning by ${tuning.resampling} on ${counted(tuning.rowCount, "row")} (${count})`,
    alignColumns([header, ...lines], `${"l".repeat(optionNames.length)}${"r".repeat(others.length + 2)}l`),
    ...(optionNames.length > 0 ? [`Chosen: ${candidateText(tuning.options)}, which ${reason}.`] : []),
    ...tuning.notes.map((note) => `Note: ${note}`),
  ].join("\n");
}

/** Whether a value from a file is plain and shallow enough to print as a candidate. */
function isPrintable(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((part) => isPrintable(part, depth - 1));
}

function isCandidate(value: unknown): boolean {
  if (typeof value !== "object" || value === null || !isPrintable(value, 6)) return false;
  if ("formula" in value) checkFormula(value.formula as string);
  return true;
}

export function tuningSchema(): StoredSchema<Tuning> {
  const score = v.object({
    mean: storedNumber(),
    se: storedNumber(),
    pooled: storedNumber(),
    folds: v.array(storedNumber()),
  });
  const options = v.custom<Candidate>(isCandidate);
  const tuning = v.object({
    kind: v.literal("tuning"),
    metric: v.string(),
    direction: v.picklist(["minimize", "maximize"]),
    rule: v.picklist(["best", "oneSE"]),
    resampling: v.string(),
    rowCount: storedCount(),
    candidates: v.array(v.object({ options, metrics: v.record(v.string(), score) })),
    best: storedCount(),
    oneSE: storedCount(),
    chosen: storedCount(),
    options,
    notes: v.array(v.string()),
  });
  return v.pipe(
    tuning,
    v.check(({ candidates, best, oneSE, chosen }) => Math.max(best, oneSE, chosen) < candidates.length),
  );
}
