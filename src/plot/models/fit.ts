import type * as Plot from "@observablehq/plot";
import { columnName, FoldwiseError } from "../../common/index.ts";
import type { Model } from "../../learner/index.ts";
import { formatLevel, levelOption } from "../../metrics/index.ts";
import { asTable, type Table, type TableLike } from "../../table/index.ts";
import { jittered } from "../data/scatter.ts";
import { axisOf, groupingOf, type Variable } from "../data/variable.ts";
import { numberAxis } from "../drawing/axis.ts";
import { cloudMarks, cloudNote } from "../drawing/cloud.ts";
import { draw, readOptions, refuse } from "../drawing/figure.ts";
import { band, dots, errorBars, line, seriesKeys } from "../drawing/marks.ts";
import type { Panel } from "../drawing/panel.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { GREY, type Style, styleAt } from "../drawing/style.ts";
import { type Curve, curvesOf } from "./fit-curves.ts";
import { isModel } from "./model.ts";
import { inputsOf, predictorOf, responseOf } from "./sweep.ts";

export interface FitOptions extends PictureOptions {
  /** The predictor to follow. Default: the model's first. */
  readonly x?: string;
  /** Another predictor, whose values each get a curve. */
  readonly group?: string;
  /** Of the confidence band, which `linear`, `logistic` and `glm` models have. Default 0.95. */
  readonly level?: number;
}

const MOST_CURVES = 21;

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

/** The first model with a predictor, which names the axes. */
function leadOf(models: readonly Model[], table: Table): Model {
  const lead = models.find(({ inputs }) => inputs.length > 0) ?? refuse("fitPlot", "a model with a predictor");
  const subjects = new Set(models.map((model) => `${model.task} ${responseOf(model, table).name}`));
  return subjects.size === 1 ? lead : refuse("fitPlot", "models that predict the same column");
}

function heightLabel({ task, classes, positive }: Model, response: string): string {
  if (task === "regression") return response;
  return classes.length === 2 ? `Probability that ${response} is ${positive}` : `Probability of each ${response}`;
}

/** The rows are grey, unless each of `groups` has a curve whose colour they can take. */
function fitPanel(curves: readonly Curve[], x: Variable, y: Variable, groups?: Float64Array): Panel {
  if (curves.length > MOST_CURVES) {
    const message = `fitPlot draws up to ${MOST_CURVES} curves, not ${curves.length}. Give fewer models or groups.`;
    throw new FoldwiseError("limit-exceeded", message);
  }
  const styleOf = groups ? styleAt : (): Style => ({ color: GREY });
  const marks = [
    cloudMarks(
      { xs: jittered(x, 1).subarray(0, y.values.length), ys: y.values, groups, styleOf },
      { fillOpacity: 0.4 },
    ),
    curves.map((curve, index) => curveMarks(curve, styleAt(index), x)),
  ];
  const heights = curves.flatMap(({ points, spans }) => [...points, ...spans].flatMap((point) => point.slice(1)));
  return { x: axisOf(x), y: numberAxis(y.name, y.values, heights), marks };
}

/** One model's predictions, or several models', along a predictor and over the data. */
export function fitPlot(source: Model | Readonly<Record<string, Model>>, data: TableLike, given?: FitOptions): Picture {
  const own = { x: columnName(), group: columnName(), level: levelOption() };
  const { group, level = 0.95, ...options } = readOptions("fitPlot", given, own);
  const [models, table] = [namedModels(source), asTable(data)];
  const lead = leadOf(
    models.map(([, model]) => model),
    table,
  );
  const [inputs, response] = [inputsOf(lead, table), responseOf(lead, table)];
  const x = predictorOf(lead, inputs, options.x ?? inputs.names.find((name) => name !== group) ?? inputs.names[0]);
  const y = { name: heightLabel(lead, response.name), values: observedHeights(lead, response) };
  const grouping = group === undefined ? undefined : groupingOf(inputs, predictorOf(lead, inputs, group).name);
  const results = models.map(([name, model]) => curvesOf(name, model, { table, x, grouping, level }));
  const curves = results.flatMap(([own]) => own);
  const colors = curves.length === grouping?.levels.length ? grouping : undefined;
  const keys = seriesKeys(
    curves.map(({ name }) => name || lead.family),
    x.levels ? "point" : "line",
  );
  const notes = [
    curves.some(({ spans }) => spans.length > 0) &&
      `With ${formatLevel(level)} confidence ${x.levels ? "intervals" : "bands"}.`,
    ...new Set(results.map(([, note]) => note)),
    cloudNote(y.values.length),
  ];
  const panels = [fitPanel(curves, x, y, colors?.values)];
  return draw(
    { title: `Fit of ${response.name} along ${x.name}`, panels, keys, legendTitle: colors?.name, notes },
    options,
  );
}
