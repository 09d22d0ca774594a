import { alignColumns, checkValue, formatCount, oneOf, printable } from "../../common/index.ts";
import { chiSquaredUpper, fUpper } from "../../math/index.ts";
import { finiteOrNull, type RegressionFit } from "./inference.ts";
import { formatAligned, formatP, STARS_LEGEND, stars } from "./print.ts";
import type { Regression } from "./regression.ts";
import { treatmentDesign } from "./sample.ts";

/** One line of an analysis of variance or deviance. Where nothing is tested, the last four are `null`. */
export interface AnovaRow {
  /** A term, or the formula of a model. */
  readonly term: string;
  readonly dfResidual: number;
  /** What this line's model leaves: for a linear one, the residual sum of squares. */
  readonly deviance: number;
  readonly df: number | null;
  /** The deviance that the tested terms remove. */
  readonly reduction: number | null;
  readonly statistic: number | null;
  readonly p: number | null;
}

/** Tests of terms or nested models. `String(result)` prints the table. */
export interface Anova {
  /** F where the dispersion is estimated, and otherwise the likelihood ratio. */
  readonly test: "F" | "chi-squared";
  readonly rows: readonly AnovaRow[];
}

/** A model whose terms can each be tested as a whole. */
export interface TermTests {
  /**
   * Tests each term by leaving it out, unless an interaction contains it, as R's `drop1` does. With `"sequential"`,
   * tests each against the terms before it, as `anova(model)` does.
   */
  termTests(order?: "last" | "sequential"): Anova;
}

/** What a model explains with how many coefficients. */
export type Submodel = Pick<Regression, "rank" | "deviance">;

/** Describes `shown`, and tests the step between it and `other` by the dispersion of `largest`. */
export function anovaRow(term: string, shown: Submodel, other: Submodel | undefined, largest: Regression): AnovaRow {
  const described = { term, dfResidual: largest.dfResidual + largest.rank - shown.rank, deviance: shown.deviance };
  if (!other) return { ...described, df: null, reduction: null, statistic: null, p: null };
  const df = Math.abs(shown.rank - other.rank);
  const reduction = df === 0 ? 0 : Math.max(0, (other.deviance - shown.deviance) * Math.sign(shown.rank - other.rank));
  const { dispersion, dfResidual } = largest;
  const statistic = dispersion === undefined ? reduction : reduction / df / dispersion;
  if (df === 0 || Number.isNaN(statistic)) return { ...described, df, reduction, statistic: null, p: null };
  const p = dispersion === undefined ? chiSquaredUpper(statistic, df) : fUpper(statistic, df, dfResidual);
  return { ...described, df, reduction, statistic, p: finiteOrNull(p) };
}

function printAnova({ test, rows }: Anova, title: string, isLinear: boolean): string {
  const column = (heading: string, key: "deviance" | "reduction" | "statistic"): string[] => [
    heading,
    ...formatAligned(rows.map((row) => row[key])).map((text) => (text === "NA" ? "" : text)),
  ];
  const columns = [
    ["", ...rows.map(({ term }) => term)],
    ["Resid. df", ...rows.map(({ dfResidual }) => formatCount(dfResidual))],
    column(isLinear ? "RSS" : "Deviance", "deviance"),
    ["Df", ...rows.map(({ df }) => String(df ?? ""))],
    column(isLinear ? "Sum of squares" : "Reduction", "reduction"),
    ...(test === "F" ? [column("F", "statistic")] : []),
    [test === "F" ? "Pr(>F)" : "Pr(>Chi)", ...rows.map(({ p }) => (p === null ? "" : formatP(p)))],
    ["", ...rows.map(({ p }) => stars(p))],
  ];
  const cells = columns[0].map((_, row) => columns.map((texts) => texts[row]));
  const table = alignColumns(cells, `l${"r".repeat(columns.length - 2)}l`);
  const legend = rows.some(({ p }) => stars(p)) ? `\n${STARS_LEGEND}` : "";
  return `Analysis of ${isLinear ? "variance" : "deviance"}: ${title}\n\n${table}${legend}`;
}

export function anovaTable(rows: readonly AnovaRow[], largest: Regression, title: string): Anova {
  const result: Anova = { test: largest.dispersion === undefined ? "chi-squared" : "F", rows };
  return printable(result, () => printAnova(result, title, "reduction" in largest));
}

/** `refit` fits the model on the columns of its design that `uses` accepts. */
export function termTests(fit: RegressionFit, refit: (uses: (column: number) => boolean) => Submodel): TermTests {
  const { state, layout } = fit;
  const withTerms = (uses: (term: number) => boolean): Submodel => {
    const { columns } = treatmentDesign(layout);
    return refit((column) => uses(columns[column].term));
  };
  const sequential = (): Anova => {
    const steps = [...layout.terms.map((_, next) => withTerms((term) => term < next)), state];
    const rows = steps.map((step, count) =>
      anovaRow(layout.terms[count - 1]?.label ?? "(no terms)", step, steps[count - 1], state),
    );
    return anovaTable(rows, state, "terms added in order");
  };
  const last = (): Anova => {
    const rows = layout.terms.flatMap(({ label, variables }, tested) => {
      const isContained = layout.terms.some(
        (other, term) => term !== tested && variables.every((variable) => other.variables.includes(variable)),
      );
      return isContained
        ? []
        : anovaRow(
            label,
            withTerms((term) => term !== tested),
            state,
            state,
          );
    });
    return anovaTable([anovaRow("(all terms)", state, undefined, state), ...rows], state, "each term left out");
  };
  return {
    termTests: (order = "last") =>
      checkValue("The order of termTests", oneOf("last", "sequential"), order) === "last" ? last() : sequential(),
  };
}
