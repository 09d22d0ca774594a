import * as Plot from "@observablehq/plot";
import { formatCount } from "../../common/index.ts";
import { type ConfusionMatrix, confusionMatrix, type HasScored } from "../../metrics/index.ts";
import { categoryAxis, rowAxis } from "../drawing/axis.ts";
import { draw, kindOf, readOptions } from "../drawing/figure.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { type Area, drawn } from "../drawing/render.ts";
import { DARK, paleBlues } from "../drawing/style.ts";
import { textAt } from "../drawing/svg.ts";
import { numberText, percentText, textWidth } from "../drawing/text.ts";
import { checkScored } from "./scored.ts";

interface Cell {
  readonly actual: number;
  readonly predicted: number;
  readonly count: number;
  /** Of the actual class. */
  readonly share: number;
}

const MOST_CLASSES = 30;

/** The commonest classes in their own order, and any others as one. */
function tabulate({ classes, counts, byClass }: ConfusionMatrix): { names: string[]; cells: Cell[] } {
  const commonest = [...classes.keys()].sort((a, b) => byClass[b].prevalence - byClass[a].prevalence);
  const isLumped = classes.length > MOST_CLASSES;
  const kept = commonest.slice(0, MOST_CLASSES - Number(isLumped)).sort((a, b) => a - b);
  const places = classes.map((_, position) => (kept.includes(position) ? kept.indexOf(position) : kept.length));
  const names = kept.map((position) => String(classes[position]));
  if (isLumped) names.push(`${classes.length - kept.length} others`);
  const sums = names.map(() => names.map(() => 0));
  for (const [predicted, row] of counts.entries()) {
    for (const [actual, count] of row.entries()) sums[places[actual]][places[predicted]] += count;
  }
  const cells = sums.flatMap((column, actual) => {
    const total = column.reduce((sum, count) => sum + count);
    return column.map((count, predicted) => ({ actual, predicted, count, share: count / total || 0 }));
  });
  return { names, cells };
}

function cellLabels(cells: readonly Cell[], area: Area): string {
  const [width, height] = [area.x(1) - area.x(0), area.y(1) - area.y(0)];
  const isRoomy = height > 40 && width > 40;
  const labels = cells.map(({ actual, predicted, count, share }) => {
    const text = Number.isInteger(count) ? formatCount(count) : numberText(count);
    const size = Math.floor(Math.min(isRoomy ? 15 : 11, height - 2, (width - 3) / textWidth(text, 1)));
    if (size < 7 || (count === 0 && !isRoomy)) return "";
    const [x, y] = [area.x(actual), area.y(predicted)];
    const below = isRoomy ? textAt(percentText(share), x, y + 9, { fill: DARK, "font-size": 11 }) : "";
    return textAt(text, x, isRoomy ? y - 7 : y, { fill: DARK, "font-size": size }) + below;
  });
  return labels.join("");
}

/** How often each actual class is predicted as each class. */
export function confusionPlot(source: ConfusionMatrix | HasScored, options?: PictureOptions): Picture {
  const checked = readOptions("confusionPlot", options, {});
  const isMatrix = kindOf(source) === "confusionMatrix";
  const matrix = isMatrix ? (source as ConfusionMatrix) : confusionMatrix(checkScored("confusionPlot", source));
  const { names, cells } = tabulate(matrix);
  const ramp = paleBlues("Percent of the actual class", [0, 100]);
  const tiles = Plot.rect(cells, {
    x1: ({ actual }: Cell) => actual - 0.5,
    x2: ({ actual }: Cell) => actual + 0.5,
    y1: ({ predicted }: Cell) => predicted - 0.5,
    y2: ({ predicted }: Cell) => predicted + 0.5,
    fill: ({ share }: Cell) => ramp.colorOf(100 * share),
    inset: 0.5,
  });
  const marks = [tiles, drawn("counts", (area) => cellLabels(cells, area))];
  const panels = [{ x: categoryAxis("Actual", names), y: rowAxis("Predicted", names), marks }];
  const notes = [`Accuracy ${numberText(matrix.accuracy)} on ${formatCount(matrix.rowCount)} rows.`];
  const width = names.length > 10 ? 720 : names.length > 3 ? 520 : 400;
  return draw({ title: "Confusion matrix", panels, ramp, notes, isSquare: true }, { width, ...checked });
}
