import { formatLevel } from "../../metrics/index.ts";
import type { Comparison } from "../../validation/index.ts";
import { numberAxis } from "../drawing/axis.ts";
import { checkKind, draw, readOptions, shownNote } from "../drawing/figure.ts";
import { dots, GUIDE, guide, intervals, keyOf, type Point, type Span } from "../drawing/marks.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { MOST_ROWS, numbersOf, rowPanel, spansOf } from "../drawing/rows.ts";
import { BLUE, GREY } from "../drawing/style.ts";
import { metricLabel } from "../drawing/text.ts";

const MOST_FOLDS = 50;

/** Each learner's held-out score, the best first, and whether it can be told from the best. */
export function comparisonPlot(comparison: Comparison, options?: PictureOptions): Picture {
  const checked = readOptions("comparisonPlot", options, {});
  checkKind("comparisonPlot", comparison, "comparison", "compare");
  const { metric, direction, level, resampling } = comparison;
  const ranking = comparison.ranking.slice(0, MOST_ROWS);
  const best = ranking[0].mean;
  // Set around the best score, an interval crosses that line exactly when the difference may be zero.
  const rows = ranking.map(({ name, mean, difference: { estimate, lower, upper } }) => {
    return { name, value: mean, lower: mean + lower - estimate, upper: mean + upper - estimate };
  });
  const folds = ranking.flatMap(({ folds }, row) =>
    folds.length > MOST_FOLDS ? [] : folds.map((score): Point => [score, row + 0.27]),
  );
  const better = direction === "minimize" ? "lower" : "higher";
  const x = numberAxis(
    `${metricLabel(metric)} (${better} is better)`,
    numbersOf(rows),
    folds.map(([score]) => score),
  );
  const spans: Span[] = spansOf(rows).slice(1);
  const marks = [
    guide("x", best),
    dots(folds, { color: GREY }, { r: 1.8, fillOpacity: 0.7 }),
    intervals(spans, BLUE),
    dots(
      rows.map(({ value }, row) => [value, row]),
      { color: BLUE },
      { r: 4.5 },
    ),
  ];
  const keys = [
    keyOf("Mean", "point", { color: BLUE }),
    ...(folds.length > 0 ? [keyOf("One fold", "point", { color: GREY })] : []),
    keyOf("Best", "line", GUIDE),
  ];
  const notes = [
    `By ${resampling}. Bars are ${formatLevel(level)} intervals of the difference from the best: a learner whose bar crosses the line may be as good.`,
    shownNote(ranking.length, comparison.ranking.length, "best", "learners"),
  ];
  const title = `Learners compared by ${metricLabel(metric)}`;
  return draw(
    { title, panels: [rowPanel(rows, x, marks)], keys, notes },
    { height: 70 + 30 * rows.length, ...checked },
  );
}
