import * as v from "valibot";
import { checkOptions, FoldwiseError, formatCount, numberIn, oneOf, quote } from "../../common/index.ts";
import type { FormulaInput } from "../../formula/index.ts";
import { drawDistinct, type FastRandom } from "../../math/index.ts";
import type { Step, StepSettings } from "../../steps/index.ts";

/** What one candidate changes in a learner: options, the formula, the steps, or a step's option such as "pca.count". */
export type Candidate<Options = Record<string, unknown>> = Partial<Options> &
  StepSettings & { readonly formula?: FormulaInput; readonly steps?: readonly Step[] };

/** The values between which a random search draws. */
export interface Range {
  readonly from: number;
  readonly to: number;
  /** Default "linear". */
  readonly scale?: "linear" | "log";
}

/** Values for each option, of which every combination is a candidate, or else a list of candidates. */
export type Grid<Options = Record<string, unknown>> =
  | { readonly [Key in keyof Candidate<Options>]?: readonly Candidate<Options>[Key][] | Range }
  | readonly Candidate<Options>[];

type Axis = readonly unknown[] | Range;

export const MOST_CANDIDATES = 10_000;

export function checkCandidateCount(count: number): void {
  if (count <= MOST_CANDIDATES) return;
  const size = count < 1e15 ? formatCount(count) : "more than 10^15";
  const problem = `The grid has ${size} candidates, and the limit is ${formatCount(MOST_CANDIDATES)}.`;
  throw new FoldwiseError("limit-exceeded", `${problem} Use fewer values, or try some at random with "samples".`);
}

export function gridSchema(): v.GenericSchema<unknown, Grid> {
  const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
  const isGrid = (value: unknown): boolean =>
    Array.isArray(value)
      ? value.length > 0 && value.every((item) => isObject(item) && !Array.isArray(item))
      : isObject(value);
  return v.custom<Grid>(isGrid, "lists of values, as in { k: [1, 5, 9] }, or a list of candidates, as in [{ k: 1 }]");
}

function axesOf(grid: object): [string, Axis][] {
  return Object.entries(grid).flatMap(([name, given]) => (given === undefined ? [] : [[name, checkAxis(name, given)]]));
}

function checkAxis(name: string, given: unknown): Axis {
  const owner = `The grid's ${quote(name)}`;
  const values = ArrayBuffer.isView(given) ? Array.from(given as Float64Array) : given;
  if (Array.isArray(values) && values.length > 0) return values;
  if (Array.isArray(values) || typeof values !== "object") {
    throw new FoldwiseError("bad-option", `${owner} must be a list of at least one value, or { from, to }.`);
  }
  const schemas = { from: numberIn(), to: numberIn(), scale: oneOf("linear", "log") };
  const range = checkOptions<Range>(owner, schemas, values, ["from", "to"]);
  if (range.from < range.to && (range.scale !== "log" || range.from > 0)) return range;
  throw new FoldwiseError("bad-option", `${owner} needs "from" below "to", and above 0 on a log scale.`);
}

/** The size of a grid. One with a range has no end. */
function sizeOf(axes: readonly [string, Axis][]): number {
  return axes.reduce((size, [, axis]) => size * ("from" in axis ? Infinity : axis.length), 1);
}

/** Every candidate of a grid. The first option varies fastest, as in R's `expand.grid`. */
export function expandGrid(grid: Grid): Candidate[] {
  if (Array.isArray(grid)) {
    checkCandidateCount(grid.length);
    return grid;
  }
  const axes = axesOf(grid);
  const range = axes.find(([, axis]) => "from" in axis);
  if (range) {
    const advice = 'List its values, or set "samples" for a random search.';
    throw new FoldwiseError("bad-option", `The grid's ${quote(range[0])} is a range. ${advice}`);
  }
  checkCandidateCount(sizeOf(axes));
  return axes.reduce<Candidate[]>(
    (earlier, [name, values]) =>
      (values as readonly unknown[]).flatMap((value) => earlier.map((candidate) => ({ ...candidate, [name]: value }))),
    [{}],
  );
}

/** Up to `count` different candidates, drawn at random. `isWhole` tells the options that take only whole numbers. */
export function sampleGrid(
  grid: Grid,
  count: number,
  stream: FastRandom,
  isWhole: (name: string, range: Range) => boolean,
): Candidate[] {
  const axes = Array.isArray(grid) ? [] : axesOf(grid);
  if (sizeOf(axes) <= MOST_CANDIDATES) {
    const all = expandGrid(grid);
    return Array.from(drawDistinct(stream, all.length, Math.min(count, all.length)).sort(), (index) => all[index]);
  }
  const drawers = axes.map(([name, axis]): (() => [string, unknown]) => {
    if (!("from" in axis)) return () => [name, axis[stream.below(axis.length)]];
    const whole = isWhole(name, axis);
    return () => [name, whole ? drawWhole(axis, stream) : drawReal(axis, stream)];
  });
  const drawn = new Map<string, Candidate>();
  for (let tries = 0; drawn.size < count && tries < 20 * count; tries++) {
    const candidate = Object.fromEntries(drawers.map((draw) => draw()));
    drawn.set(JSON.stringify(candidate), candidate);
  }
  return [...drawn.values()];
}

function drawReal({ from, to, scale }: Range, stream: FastRandom): number {
  const share = stream.uniform();
  return scale === "log" ? from * (to / from) ** share : from + (to - from) * share;
}

function drawWhole({ from, to, scale }: Range, stream: FastRandom): number {
  return Math.floor(drawReal({ from: Math.ceil(from), to: Math.floor(to) + 1, scale }, stream));
}

/** Each value and each end of a range alone, so that a mistake shows without expanding the grid. */
export function gridProbes(grid: Grid): readonly Candidate[] {
  if (Array.isArray(grid)) return expandGrid(grid);
  return axesOf(grid).flatMap(([name, axis]) => {
    const values = "from" in axis ? [axis.from, axis.to] : axis;
    checkCandidateCount(values.length);
    return values.map((value) => ({ [name]: value }));
  });
}
