import { random, type Table, table } from "foldwise";

/** A simulated table with predictors x1, x2, … and the response y. */
export interface Shape {
  readonly rows: number;
  readonly columns: number;
  /** Left out for a numeric response. The classes are c0, c1, … */
  readonly classes?: number;
  /** Whether the signal is a weighted sum, rather than curves and an interaction. */
  readonly linear?: boolean;
  /** How many of the last columns are categories, and how many levels each has. */
  readonly categories?: number;
  readonly levels?: number;
  /** Rounds the numeric columns to this many distinct values. */
  readonly distinct?: number;
  /** The share of the predictors' cells that are missing. */
  readonly missing?: number;
  /** Sorts the first column. */
  readonly sorted?: boolean;
  /** Adds case weights as the column w. */
  readonly weighted?: boolean;
  readonly seed?: number;
}

/** Friedman's first test function (1991), with a weak effect of the last column. */
function curvedSignal(x: (column: number) => number): number {
  return 10 * Math.sin(Math.PI * x(0) * x(1)) + 20 * (x(2) - 0.5) ** 2 + 10 * x(3) + 5 * x(4) + 2 * x(-1);
}

function linearSignal(x: (column: number) => number): number {
  return 8 * x(0) - 6 * x(1) + 4 * x(2) - 2 * x(3) + x(4) + 2 * x(-1);
}

/** Classes of equal size, cut from a numeric response. */
function cutIntoClasses(values: Float64Array, classes: number): string[] {
  const sorted = values.toSorted();
  const cuts = Array.from(
    { length: classes - 1 },
    (_cut, index) => sorted[Math.floor(((index + 1) * values.length) / classes)],
  );
  const labels = Array.from({ length: classes }, (_label, index) => `c${index}`);
  return Array.from(values, (value) => labels[cuts.findLastIndex((cut) => value >= cut) + 1]);
}

export function simulate(shape: Shape): Table {
  const { rows, columns, classes, categories = 0, levels = 8, distinct, missing = 0 } = shape;
  const stream = random(shape.seed ?? 1);
  const draw = (): Float64Array => new Float64Array(rows).map(() => stream.uniform());
  const predictors = Array.from({ length: columns }, draw);
  if (shape.sorted) predictors[0].sort();

  const signal = shape.linear ? linearSignal : curvedSignal;
  const response = new Float64Array(rows).map(
    (_zero, row) =>
      signal((column) => predictors[(column + columns) % columns][row]) + (classes ? 2 : 1) * stream.normal(),
  );

  const labels = stream.shuffle(Array.from({ length: levels }, (_label, index) => `level ${index}`));
  const finish = (values: Float64Array, column: number): Float64Array | (string | null)[] => {
    const isCategory = column >= columns - categories;
    for (let row = 0; row < rows; row++) {
      if (missing > 0 && stream.uniform() < missing) values[row] = Number.NaN;
      else if (distinct && !isCategory) values[row] = Math.floor(values[row] * distinct);
    }
    return isCategory ? Array.from(values, (value) => labels[Math.floor(value * levels)] ?? null) : values;
  };
  return table({
    y: classes ? cutIntoClasses(response, classes) : response,
    ...Object.fromEntries(predictors.map((values, column) => [`x${column + 1}`, finish(values, column)])),
    ...(shape.weighted ? { w: draw().map((value) => 0.5 + value) } : {}),
  });
}
