import type * as Plot from "@observablehq/plot";
import { columnName, FoldwiseError, gather } from "../../common/index.ts";
import type { Model } from "../../learner/index.ts";
import { formatLevel, levelOption } from "../../metrics/index.ts";
import type { LinearFields } from "../../models/linear/index.ts";
import { asTable, type Table, type TableLike } from "../../table/index.ts";
import { jittered } from "../data/scatter.ts";
import { axisOf, type Grouping, groupingOf, rowsByGroup, type Variable } from "../data/variable.ts";
import { extent, numberAxis } from "../drawing/axis.ts";
import { cloudMarks, cloudNote } from "../drawing/cloud.ts";
import { draw, readOptions, refuse } from "../drawing/figure.ts";
import { band, dots, errorBars, keyOf, line, type Point, type Span } from "../drawing/marks.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { GREY, type Style, styleAt } from "../drawing/style.ts";
import { isModel } from "./model.ts";
import { inputsOf, predictorOf, responseOf, type Sweep, sweptRows } from "./sweep.ts";

export interface FitOptions extends PictureOptions {
  /** The predictor to follow. Default: the model's first. */
  readonly x?: string;
  /** Another predictor, whose values each get a curve. */
  readonly group?: string;
  /** Of the confidence band, which `linear`, `logistic` and `glm` models have. Default 0.95. */
  readonly level?: number;
}

interface Curve {
  readonly names: readonly (string | undefined)[];
  readonly points: readonly Point[];
  readonly spans: readonly Span[];
}

interface Scene {
  readonly table: Table;
  readonly x: Variable;
  readonly grouping?: Grouping;
  readonly level: number;
}

const STEPS = 400;
const MOST_CURVES = 21;

/** The chance of the positive class, or of each class, or the prediction. */
function heightsOf(model: Model, rows: Table): [string | undefined, (number | null | undefined)[]][] {
  if (model.task === "regression") return [[undefined, model.predict(rows) as (number | null)[]]];
  const chances = model.probabilities(rows);
  const chanceOf = (label: unknown): (number | undefined)[] => chances.map((chance) => chance?.[String(label)]);
  if (model.classes.length === 2) return [[undefined, chanceOf(model.positive)]];
  return model.classes.map((label) => [String(label), chanceOf(label)]);
}

function spansOf(model: Model & Partial<LinearFields>, rows: Table, places: Float64Array, level: number): Span[] {
  const hasBand = model.classes.length <= 2 && model.coefficients?.some(({ se }) => Number.isFinite(se));
  const intervals = (hasBand && model.intervals?.(rows, { level })) || [];
  return intervals.map((interval, at) => [places[at], interval?.lower ?? NaN, interval?.upper ?? NaN]);
}

function curvesOf(
  name: string | undefined,
  model: Model,
  { table, x, grouping, level }: Scene,
): [Curve[], string | false] {
  const inputs = inputsOf(model, table);
  let note: string | false = false;
  const curves = rowsByGroup(grouping, x).flatMap((members, group) => {
    const [low, high] = extent(gather(x.values, members));
    const steps = x.levels ? high - low : STEPS;
    const places = Float64Array.from({ length: steps + 1 }, (_, step) => low + ((high - low) * step) / (steps || 1));
    const sweeps: Sweep[] = [{ variable: x, places }];
    if (grouping) sweeps.push({ variable: grouping, places: places.map(() => group) });
    const swept = sweptRows(inputs, sweeps);
    note = swept.note;
    return heightsOf(model, swept.rows).map(
      ([label, heights]): Curve => ({
        names: [name, grouping?.levels[group], label],
        points: heights.map((height, at) => [places[at], members.length > 0 ? (height ?? NaN) : NaN]),
        spans: members.length > 0 ? spansOf(model, swept.rows, places, level) : [],
      }),
    );
  });
  return [curves, note];
}

function curveMarks({ points, spans }: Curve, style: Style, x: Variable): Plot.Markish {
  if (x.levels) return [errorBars(spans, style.color, { strokeWidth: 2.5 }), dots(points, style, { r: 3.5 })];
  return [band(spans, style.color), line(points, style, { strokeWidth: 2.2 })];
}

/** The rows' own heights: their values, or 1 for the positive class and 0 for the other. */
function observedHeights(model: Model, response: Variable): Float64Array {
  if (model.task === "regression") return response.values;
  if (model.classes.length !== 2) return new Float64Array(0);
  const positive = model.classes.indexOf(model.positive as string);
  const values = response.values.map((place) => (Number.isNaN(place) ? NaN : Number(place === positive)));
  return jittered({ ...response, values }, 2, 0.04);
}

function namedModels(source: unknown): [string | undefined, Model][] {
  const named: [string | undefined, unknown][] = isModel(source) ? [[undefined, source]] : Object.entries(source ?? {});
  if (named.length === 0 || !named.every(([, model]) => isModel(model)))
    refuse("fitPlot", "a fitted model, or several by name");
  return named as [string | undefined, Model][];
}

/** One model's predictions, or several models', along a predictor and over the data. */
export function fitPlot(source: Model | Readonly<Record<string, Model>>, data: TableLike, given?: FitOptions): Picture {
  const own = { x: columnName(), group: columnName(), level: levelOption() };
  const { group, level = 0.95, ...options } = readOptions("fitPlot", given, own);
  const [models, table] = [namedModels(source), asTable(data)];
  const lead = (models.find(([, { inputs }]) => inputs.length > 0) ?? refuse("fitPlot", "a model with a predictor"))[1];
  const [inputs, response] = [inputsOf(lead, table), responseOf(lead, table)];
  if (models.some(([, model]) => model.task !== lead.task || responseOf(model, table).name !== response.name)) {
    throw new FoldwiseError("bad-option", "The models of one fitPlot must predict the same column.");
  }
  const x = predictorOf(lead, inputs, options.x ?? inputs.names.find((name) => name !== group) ?? inputs.names[0]);
  const grouping = group === undefined ? undefined : groupingOf(inputs, predictorOf(lead, inputs, group).name);
  const results = models.map(([name, model]) => curvesOf(name, model, { table, x, grouping, level }));
  const curves = results.flatMap(([own]) => own);
  if (curves.length > MOST_CURVES) {
    throw new FoldwiseError(
      "limit-exceeded",
      `fitPlot draws up to ${MOST_CURVES} curves, not ${curves.length}. Give fewer models or groups.`,
    );
  }
  const ys = observedHeights(lead, response);
  const isByGroup = curves.length === grouping?.levels.length;
  const cloud = {
    xs: jittered(x, 1).subarray(0, ys.length),
    ys,
    ...(isByGroup ? { groups: grouping.values } : { styleOf: () => ({ color: GREY }) }),
  };
  const marks = [
    cloudMarks(cloud, { fillOpacity: 0.4 }),
    curves.map((curve, index) => curveMarks(curve, styleAt(index), x)),
  ];
  const label =
    lead.task === "regression"
      ? response.name
      : lead.classes.length === 2
        ? `Probability that ${response.name} is ${lead.positive}`
        : `Probability of each ${response.name}`;
  const heights = curves.flatMap(({ points, spans }) => [...points, ...spans].flatMap((point) => point.slice(1)));
  const keys = curves.map(({ names }, index) =>
    keyOf(
      names.filter((name) => name !== undefined).join(", ") || lead.family,
      x.levels ? "point" : "line",
      styleAt(index),
    ),
  );
  const notes = [
    curves.some(({ spans }) => spans.length > 0) &&
      `With ${formatLevel(level)} confidence ${x.levels ? "intervals" : "bands"}.`,
    ...new Set(results.map(([, note]) => note)),
    cloudNote(ys.length),
  ];
  const panels = [{ x: axisOf(x), y: numberAxis(label, ys, heights), marks }];
  return draw(
    {
      title: `Fit of ${response.name} along ${x.name}`,
      panels,
      keys,
      legendTitle: isByGroup ? group : undefined,
      notes,
    },
    options,
  );
}
