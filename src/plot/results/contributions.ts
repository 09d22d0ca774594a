import { counted, FoldwiseError, wholeNumber } from "../../common/index.ts";
import type { ColumnContributions } from "../../explain/index.ts";
import { numberAxis } from "../drawing/axis.ts";
import { checkKind, draw, readOptions } from "../drawing/figure.ts";
import { errorBars, GUIDE, guide, keyOf, rowBars, type Span } from "../drawing/marks.ts";
import type { Picture } from "../drawing/picture.ts";
import { type Estimate, rowPanel } from "../drawing/rows.ts";
import { BLUE, INK, ORANGE } from "../drawing/style.ts";
import { numberText } from "../drawing/text.ts";
import { type TopOptions, topOption } from "./importance.ts";

export interface ContributionPlotOptions extends TopOptions {
  /** The row's position among those explained. Default 0. */
  readonly row?: number;
}

/** The largest contributions, and the rest as one. */
function largest(values: Readonly<Record<string, number>>, top: number): Estimate[] {
  const parts = Object.entries(values).map(([name, value]) => ({ name, value }));
  parts.sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  if (parts.length <= top) return parts;
  const rest = parts.splice(top - 1);
  return [
    ...parts,
    { name: counted(rest.length, "other column"), value: rest.reduce((sum, { value }) => sum + value, 0) },
  ];
}

/** How each column moves one row's prediction, step by step from the baseline. */
export function contributionPlot(result: ColumnContributions, given?: ContributionPlotOptions): Picture {
  checkKind("contributionPlot", result, "contributions");
  const own = { top: topOption(), row: wholeNumber(0, result.rows.length - 1) };
  const { row = 0, top = 12, ...options } = readOptions("contributionPlot", given, own);
  const explained = result.rows[row];
  if (!explained) throw new FoldwiseError("bad-data", `Row ${row} has no prediction, and so no contributions.`);
  const { baseline, total, values } = explained;
  const rows = largest(values, top);
  let reached = baseline;
  const steps = rows.map(({ value }, place): Span => {
    reached += value;
    return [place, reached - value, reached];
  });
  const scale = explained.class === undefined ? result.scale : `${result.scale} of ${explained.class}`;
  const x = numberAxis(
    scale === "response" ? "Prediction" : `Prediction (${scale})`,
    [baseline],
    steps.map(([, , end]) => end),
  );
  const marks = [
    guide("x", baseline),
    guide("x", total, { color: INK }),
    errorBars(
      steps.slice(0, -1).map(([place, , end]) => [end, place, place + 1]),
      INK,
    ),
    rowBars(
      steps.filter(([, start, end]) => end >= start),
      ORANGE,
    ),
    rowBars(
      steps.filter(([, start, end]) => end < start),
      BLUE,
    ),
  ];
  const asides = rows.map(({ value }) => `${value > 0 ? "+" : ""}${numberText(value)}`);
  const keys = [
    keyOf("Raises", "area", { color: ORANGE }),
    keyOf("Lowers", "area", { color: BLUE }),
    keyOf(`Baseline ${numberText(baseline, 4)}`, "line", GUIDE),
    keyOf(`This row ${numberText(total, 4)}`, "line", { color: INK }),
  ];
  return draw(
    {
      title: `Contributions to the prediction for row ${row}`,
      panels: [{ ...rowPanel(rows, x, marks), asides }],
      keys,
    },
    options,
  );
}
