import type { Model } from "../../learner/index.ts";
import { normalQuantile } from "../../math/index.ts";
import type { LinearFields } from "../../models/linear/index.ts";
import type { Influence } from "../../models/regression/index.ts";
import { sortedFinite } from "../data/variable.ts";
import { extent, numberAxis } from "../drawing/axis.ts";
import { cloudMarks, cloudNote } from "../drawing/cloud.ts";
import { draw, readOptions } from "../drawing/figure.ts";
import { GUIDE, guide, keyOf, line, type Point, ring } from "../drawing/marks.ts";
import type { Panel } from "../drawing/panel.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { INK } from "../drawing/style.ts";
import { numberText } from "../drawing/text.ts";
import { FAINT, TREND_KEY, trendPanel } from "../results/errors.ts";
import { modelWith } from "./model.ts";

const STANDARDIZED = "Standardized residual";
const MARKED = 3;
const WHOLE_TAIL = 100;

/** The sorted residuals against R's `ppoints`. Of many, the tails are drawn whole and the middle is thinned. */
function quantilePanel(residuals: Float64Array): Panel {
  const sorted = sortedFinite(residuals);
  const count = sorted.length;
  const shift = count <= 10 ? 3 / 8 : 1 / 2;
  const [xs, ys]: number[][] = [[], []];
  const strideAt = (rank: number): number =>
    count > 2000 ? Math.ceil((Math.min(rank, count - 1 - rank) + 1) / WHOLE_TAIL) : 1;
  for (let rank = 0; rank < count; rank += strideAt(rank)) {
    xs.push(normalQuantile((rank + 1 - shift) / (count + 1 - 2 * shift)));
    ys.push(sorted[rank]);
  }
  const ends = extent(xs);
  const marks = [
    cloudMarks({ xs, ys }, FAINT),
    line(
      ends.map((end) => [end, end]),
      GUIDE,
    ),
  ];
  return { x: numberAxis("Normal quantile", xs), y: numberAxis(STANDARDIZED, ys, ends), marks, heading: "Normal Q-Q" };
}

function mostInfluential({ cooksDistance }: Influence): number[] {
  const entries: number[] = [];
  for (let entry = 0; entry < cooksDistance.length; entry++) {
    if (!(cooksDistance[entry] > (cooksDistance[entries[MARKED - 1]] ?? 0))) continue;
    entries.push(entry);
    entries.sort((a, b) => cooksDistance[b] - cooksDistance[a]).splice(MARKED);
  }
  return entries;
}

/** The four classic views of a regression's training residuals. */
export function diagnosticPlot(source: Model, given?: PictureOptions): Picture {
  const options = readOptions("diagnosticPlot", given, {});
  const model = modelWith<LinearFields>("diagnosticPlot", source, "influence", "linear, logistic or glm model");
  const influence = model.influence();
  const { rows, fitted, residuals, standardizedResiduals: standardized, leverage, cooksDistance } = influence;
  const x = numberAxis(`Fitted ${model.response}`, fitted);
  const marked = mostInfluential(influence);
  const rings = marked
    .map((entry): Point => [leverage[entry], standardized[entry]])
    .map((point) => ring(point, { color: INK }, 5.5));
  const roots = standardized.map((residual) => Math.sqrt(Math.abs(residual)));
  const panels: Panel[] = [
    { ...trendPanel(x, "Residual", fitted, residuals), heading: "Residuals against fitted" },
    quantilePanel(standardized),
    { ...trendPanel(x, `√|${STANDARDIZED}|`, fitted, roots), heading: "Scale and location" },
    {
      x: numberAxis("Leverage", leverage, [0]),
      y: numberAxis(STANDARDIZED, standardized),
      marks: [cloudMarks({ xs: leverage, ys: standardized }, FAINT), guide("y", 0), rings],
      heading: "Residuals against leverage",
    },
  ];
  const distances = marked.map((entry) => `row ${rows[entry]} (${numberText(cooksDistance[entry], 2)})`);
  const notes = [
    marked.length > 0 && `The largest Cook's distances, counting rows from 0: ${distances.join(", ")}.`,
    cloudNote(rows.length),
  ];
  const keys = [TREND_KEY, keyOf("Largest Cook's distances", "ring", { color: INK })];
  return draw({ title: `Residual diagnostics for ${model.response}`, panels, keys, notes }, { width: 720, ...options });
}
