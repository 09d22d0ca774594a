import {
  alignColumns,
  counted,
  FoldwiseError,
  formatNumber,
  printable,
  wholeNumber,
  withNotes,
} from "../common/index.ts";
import { checkCells } from "../formula/index.ts";
import { learnComponents, project } from "../steps/index.ts";
import { fromColumns, type Table, type TableLike } from "../table/index.ts";
import { measureAgain, measurementsOf, startAnalysis, type UnsupervisedOptions } from "./measurements.ts";
import { productOnThreads, scalingOnThreads, scoresOnThreads } from "./passes.ts";

export interface PrincipalComponentsOptions extends UnsupervisedOptions {
  /** How many components to keep, at most. By default all that have any variance. */
  readonly count?: number;
}

/** One direction of greatest remaining variance. */
export interface Component {
  /** PC1, PC2, … */
  readonly name: string;
  readonly standardDeviation: number;
  /** Its share of the total variance, alone and with the components before it. */
  readonly varianceExplained: number;
  readonly cumulative: number;
  /** One for each column. Their squares add up to 1, and the largest is positive. */
  readonly loadings: readonly number[];
}

/** What R's `prcomp` gives. `String(result)` is its summary. */
export interface PrincipalComponents {
  readonly kind: "principalComponents";
  readonly columns: readonly string[];
  /** What each column was shifted and divided by. */
  readonly center: readonly number[];
  readonly scale: readonly number[];
  readonly components: readonly Component[];
  /** One column for each component and one row for each row of the data, missing where the row was incomplete. */
  readonly scores: Table;
  readonly notes: readonly string[];
  /** The scores of new rows. */
  transform(rows: TableLike): Table;
}

const MOST_PRINTED_COMPONENTS = 8;
const MOST_PRINTED_COLUMNS = 40;

function print({ columns, components, notes }: PrincipalComponents): string {
  const shown = components.slice(0, MOST_PRINTED_COMPONENTS);
  const line = (label: string, cell: (component: Component) => string): string[] => [label, ...shown.map(cell)];
  const names = line("", ({ name }) => name);
  const importance = alignColumns([
    names,
    line("Standard deviation", ({ standardDeviation }) => formatNumber(standardDeviation)),
    line("Share of variance", ({ varianceExplained }) => varianceExplained.toFixed(4)),
    line("Cumulative share", ({ cumulative }) => cumulative.toFixed(4)),
  ]);
  const loadings = columns
    .slice(0, MOST_PRINTED_COLUMNS)
    .map((column, index) => line(column, (component) => component.loadings[index].toFixed(4)));
  const isCut = shown.length < components.length || loadings.length < columns.length;
  const heading = `${counted(components.length, "principal component")} of ${counted(columns.length, "column")}`;
  return withNotes(
    [heading + (isCut ? " (the first are shown)" : ""), importance, `Loadings\n${alignColumns([names, ...loadings])}`],
    notes,
  );
}

/** The principal components of a table's numeric columns, as R's `prcomp` finds them. */
export async function principalComponents(
  data: TableLike,
  given?: PrincipalComponentsOptions,
): Promise<PrincipalComponents> {
  const { options, context } = startAnalysis("principalComponents", { count: wholeNumber(1) }, given);
  const { inputs, columns, rows, rowCount, notes } = measurementsOf("principalComponents", data, options.columns);
  const { count, scale = false } = options;
  const scaling = await scalingOnThreads(columns, rows, scale, context);
  const product = columns.length < rows.length ? await productOnThreads(columns, rows, scaling, context) : undefined;
  const learned = learnComponents(columns, rows, { count, variance: 1, scale }, scaling, product);
  if (learned.deviations.length === 0) {
    throw new FoldwiseError(
      "too-little-data",
      "principalComponents needs a column that varies over the complete rows.",
    );
  }
  checkCells("The scores", rowCount, learned.deviations.length);
  let cumulative = 0;
  const components = Array.from(learned.deviations, (standardDeviation, index): Component => {
    const varianceExplained = standardDeviation ** 2 / learned.totalVariance;
    cumulative = Math.min(1, cumulative + varianceExplained);
    const loadings = columns.map((_, column) => learned.loadings[index * columns.length + column]);
    return { name: `PC${index + 1}`, standardDeviation, varianceExplained, cumulative, loadings };
  });
  const tableOf = (scores: readonly Float64Array[]): Table =>
    fromColumns(
      components.map(({ name }) => name),
      scores.map((values) => ({ type: "number", values })),
    );
  const result: PrincipalComponents = {
    kind: "principalComponents",
    columns: inputs.map(({ name }) => name),
    center: Array.from(learned.centers),
    scale: Array.from(learned.scales),
    components,
    scores: tableOf(await scoresOnThreads(learned, columns, context)),
    notes,
    transform: (newRows) => {
      const measured = measureAgain(inputs, newRows);
      return tableOf(project(learned, measured, measured[0].length));
    },
  };
  return Object.freeze(printable(result, print));
}
