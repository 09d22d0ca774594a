import type * as Plot from "@observablehq/plot";
import type { Tuning, ValidationCurve } from "../../validation/index.ts";
import { type Axis, numberAxis } from "../drawing/axis.ts";
import { draw, type Figure, kindOf, readOptions, refuse, shownNote } from "../drawing/figure.ts";
import {
  band,
  dots,
  errorBars,
  GUIDE,
  guide,
  intervals,
  keyOf,
  line,
  type Point,
  ring,
  type Span,
  seriesKeys,
} from "../drawing/marks.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { type Estimate, MOST_ROWS, numbersOf, rowPanel, spansOf } from "../drawing/rows.ts";
import { BLUE, DASHED, INK, ORANGE, RED, type Style, styleAt } from "../drawing/style.ts";
import { metricLabel } from "../drawing/text.ts";
import { type Dimension, describe, dimensionsOf } from "./candidates.ts";

type Searched = Tuning<object> | ValidationCurve<object>;

interface Trial extends Required<Estimate> {
  readonly index: number;
  readonly options: Readonly<Record<string, unknown>>;
  readonly training: number;
}

interface Search {
  readonly trials: readonly Trial[];
  readonly best: Trial;
  readonly oneSE: Trial;
  /** The worst score within one standard error of the best. */
  readonly limit: number;
  readonly scores: Axis;
  readonly hasTraining: boolean;
}

type Layout = Pick<Figure, "panels" | "keys" | "notes">;

const MOST_LINES = 10;
const MOST_BARS = 50;
const BEST: Style = { color: RED };

function oneSEStyle(): Style {
  return { color: INK, outline: styleAt(3).outline };
}

function searchOf(result: Searched): Search {
  const points =
    result.kind === "tuning"
      ? result.candidates.map(({ options, metrics }) => ({ options, heldOut: metrics[result.metric], training: NaN }))
      : result.points;
  const trials = points.map(({ options, heldOut: { mean, se }, training }, index): Trial => {
    const name = describe(options, Object.keys(options));
    return { index, name, options, training, value: mean, lower: mean - se, upper: mean + se };
  });
  const [best, oneSE] = [trials[result.best], trials[result.oneSE]];
  const scores = numberAxis(
    metricLabel(result.metric),
    numbersOf(trials),
    trials.map(({ training }) => training),
  );
  const limit = result.direction === "minimize" ? best.upper : best.lower;
  return { trials, best, oneSE, limit, scores, hasTraining: result.kind === "validationCurve" };
}

function choiceMarks({ best, oneSE, limit }: Search, along: "x" | "y", pointOf: (trial: Trial) => Point): Plot.Markish {
  return [guide(along, limit), ring(pointOf(best), BEST, 6), ring(pointOf(oneSE), oneSEStyle(), 8)];
}

function heldOutKeys({ hasTraining }: Search): Layout["keys"] {
  return hasTraining ? [keyOf("Held out", "point", styleAt(0)), keyOf("Training", "point", styleAt(1))] : [];
}

function curves(search: Search, { axis, positions }: Dimension, series: ReadonlyMap<string, Trial[]>): Layout {
  const pointOf = (trial: Trial): Point => [positions[trial.index], trial.value];
  const isDense = search.trials.length > MOST_BARS;
  const marks = [...series.values()].map((members, index) => {
    const trials = members.toSorted((a, b) => positions[a.index] - positions[b.index]);
    const spans = trials.map(({ index, lower, upper }): Span => [positions[index], lower, upper]);
    const training = trials.map(({ index, training }): Point => [positions[index], training]);
    const style = styleAt(index);
    const trainingStyle = series.size > 1 ? { ...style, dash: DASHED } : styleAt(1);
    return [
      isDense ? band(spans, style.color) : errorBars(spans, style.color),
      search.hasTraining ? [line(training, trainingStyle), isDense ? null : dots(training, trainingStyle)] : null,
      line(trials.map(pointOf), style),
      isDense ? null : dots(trials.map(pointOf), style),
    ];
  });
  return {
    panels: [{ x: axis, y: search.scores, marks: [marks, choiceMarks(search, "y", pointOf)] }],
    keys: series.size > 1 ? seriesKeys([...series.keys()], isDense ? "line" : "point") : heldOutKeys(search),
    notes: [
      `${isDense ? "Bands" : "Bars"} reach one standard error each way.`,
      search.hasTraining && series.size > 1 && "Dashed curves are training scores.",
    ],
  };
}

function ranked(search: Search): Layout {
  const { trials, best, oneSE } = search;
  const distance = (trial: Trial): number => (trial === oneSE ? 0 : Math.abs(trial.value - best.value));
  const nearest = new Set(trials.toSorted((a, b) => distance(a) - distance(b)).slice(0, MOST_ROWS)).add(best);
  const rows = trials.filter((trial) => nearest.has(trial));
  const pointOf = (trial: Trial): Point => [trial.value, rows.indexOf(trial)];
  const marks = [
    intervals(spansOf(rows), BLUE, 1.2),
    dots(
      rows.map(({ training }, row) => [training, row]),
      { ...styleAt(1), color: ORANGE },
    ),
    dots(rows.map(pointOf), styleAt(0)),
    choiceMarks(search, "x", pointOf),
  ];
  const notes = [
    "Bars reach one standard error each way.",
    shownNote(rows.length, trials.length, "best", "candidates"),
  ];
  return { panels: [rowPanel(rows, search.scores, marks)], keys: heldOutKeys(search), notes };
}

/** For a random search or a large grid: the scores against each option in turn. */
function scattered(search: Search, dimensions: readonly Dimension[]): Layout {
  const panels = dimensions.map(({ axis, positions }) => {
    const pointOf = (trial: Trial): Point => [positions[trial.index], trial.value];
    const marks = [
      dots(search.trials.map(pointOf), styleAt(0), { fillOpacity: 0.6 }),
      choiceMarks(search, "y", pointOf),
    ];
    return { x: axis, y: search.scores, marks };
  });
  return { panels, notes: ["Each point is one candidate."] };
}

function layoutOf(search: Search): Layout {
  const dimensions = dimensionsOf(search.trials.map(({ options }) => options));
  if (!dimensions[0]?.isNumeric) return ranked(search);
  const others = dimensions.slice(1).map(({ name }) => name);
  const series = new Map<string, Trial[]>();
  for (const trial of search.trials) {
    const name = describe(trial.options, others);
    if (!series.get(name)?.push(trial)) series.set(name, [trial]);
  }
  const isGrid = series.size <= MOST_LINES && 2 * series.size <= search.trials.length;
  return isGrid ? curves(search, dimensions[0], series) : scattered(search, dimensions);
}

/** The held-out score of each candidate, with the best and the one-standard-error choice. A validation curve adds the training score. */
export function tuningPlot(source: Searched | { readonly tuning?: Tuning<object> }, options?: PictureOptions): Picture {
  const checked = readOptions("tuningPlot", options, {});
  const result = ((source as { tuning?: Searched } | undefined)?.tuning ?? source) as Searched;
  if (kindOf(result) !== "tuning" && kindOf(result) !== "validationCurve") {
    refuse("tuningPlot", "a tuned model, its tuning, or the result of validationCurve(…)");
  }
  const search = searchOf(result);
  const { panels, keys = [], notes = [] } = layoutOf(search);
  const choices = [
    keyOf("Best", "ring", BEST),
    keyOf("Simplest within one SE", "ring", oneSEStyle()),
    keyOf("One SE from the best", "line", GUIDE),
  ];
  const outcome = `Best: ${search.best.name}.${search.oneSE === search.best ? "" : ` Simplest within one SE: ${search.oneSE.name}.`}`;
  const title = `${search.scores.label} of each candidate`;
  return draw(
    { title, panels, keys: [...keys, ...choices], notes: [`By ${result.resampling}.`, ...notes, outcome] },
    checked,
  );
}
