import * as Plot from "@observablehq/plot";
import { columnName } from "../../common/index.ts";
import type { Model } from "../../learner/index.ts";
import { asTable, type Label, type Table, type TableLike } from "../../table/index.ts";
import { jittered } from "../data/scatter.ts";
import { axisOf, type Variable } from "../data/variable.ts";
import { type Axis, extent, padded } from "../drawing/axis.ts";
import { cloudKeys, cloudMarks, cloudNote } from "../drawing/cloud.ts";
import { draw, readOptions, refuse } from "../drawing/figure.ts";
import type { Legend } from "../drawing/legend.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { drawn } from "../drawing/render.ts";
import { DARK, GREY, paleBlues, styleAt, tint } from "../drawing/style.ts";
import { numberTicks } from "../drawing/ticks.ts";
import { modelWith } from "./model.ts";
import { partitionOf, tileMarkup } from "./partition.ts";
import { inputsOf, predictorOf, responseOf, type Sweep, sweptRows } from "./sweep.ts";

export interface RegionOptions extends PictureOptions {
  /** Default: the model's first two predictors. */
  readonly x?: string;
  readonly y?: string;
}

interface Surface {
  readonly marks: Plot.Markish;
  readonly fillOf: (prediction: Label) => string;
  readonly legend: Legend;
}

const GRID = 120;
const MOST_CLASSES = 42;

/** The centres of a square grid of cells, row after row. */
function gridSweeps(variables: readonly Variable[], axes: readonly Axis[]): Sweep[] {
  return axes.map(({ domain: [low, high] }, side) => {
    const stepOf = (cell: number): number => (side === 0 ? cell % GRID : Math.floor(cell / GRID));
    const places = Float64Array.from(
      { length: GRID * GRID },
      (_, cell) => low + ((high - low) * (stepOf(cell) + 0.5)) / GRID,
    );
    return { variable: variables[side], places };
  });
}

/** Fills whatever reaches each threshold, from the lowest up. */
function contours(
  values: readonly number[],
  [x, y]: readonly Axis[],
  thresholds: number[],
  fillOf: (level: number) => string,
): Plot.Markish {
  const grid = { width: GRID, height: GRID, x1: x.domain[0], x2: x.domain[1], y1: y.domain[0], y2: y.domain[1] };
  const fill = ({ value }: { value: number }): string => fillOf(value);
  return Plot.contour(values, { ...grid, value: Plot.identity, thresholds, fill, stroke: GREY, strokeWidth: 0.6 });
}

function valueSurface(model: Model, rows: Table, axes: readonly Axis[], response: Variable): Surface {
  const values = model.predict(rows).map((value) => (value ?? NaN) as number);
  const [low, high] = extent(values);
  const ramp = paleBlues(`Predicted ${response.name}`, [low, high]);
  const levels = numberTicks(...padded([low, high], 0), 10)
    .map(({ value }) => value)
    .filter((level) => level > low && level < high);
  const fillOf = (level: number): string =>
    ramp.colorOf((Math.max(level, low) + (levels.find((next) => next > level) ?? high)) / 2);
  const marks = contours(values, axes, [padded([low, high])[0], ...levels], fillOf);
  return {
    marks,
    fillOf: (prediction) => ramp.colorOf(Math.max(low, Math.min(high, prediction as number))),
    legend: { ramp },
  };
}

function classSurface(model: Model, rows: Table, axes: readonly Axis[], response: Variable): Surface {
  if (model.classes.length > MOST_CLASSES) refuse("regionPlot", `a model of at most ${MOST_CLASSES} classes`);
  const predictions = model.predict(rows);
  // The winner's lead over the runner-up places each border between the points of the grid, which makes it smooth.
  const leads = model.probabilities(rows).map((chances) => {
    const [first, second = 0] = Object.values(chances ?? {}).sort((a, b) => b - a);
    return Math.max(first - second, 1e-6);
  });
  const fillOf = (label: Label): string => tint(styleAt(model.classes.indexOf(label)).color, 0.2);
  const marks = model.classes
    .filter((label) => predictions.includes(label))
    .map((label) =>
      contours(
        leads.map((lead, cell) => (predictions[cell] === label ? lead : -lead)),
        axes,
        [0],
        () => fillOf(label),
      ),
    );
  return {
    marks,
    fillOf,
    legend: {
      legendTitle: response.name,
      keys: cloudKeys(response.levels?.slice(0, MOST_CLASSES), response.values.length),
    },
  };
}

/** What a model predicts over the plane of two predictors, under the data: a tree's partition, decision regions or contours. */
export function regionPlot(source: Model, data: TableLike, given?: RegionOptions): Picture {
  const options = readOptions("regionPlot", given, { x: columnName(), y: columnName() });
  const [model, table] = [modelWith<Model>("regionPlot", source, "inputs", "model"), asTable(data)];
  const inputs = inputsOf(model, table);
  const first = options.x ?? inputs.names.find((name) => name !== options.y);
  const second = options.y ?? inputs.names.find((name) => name !== first);
  if (first === undefined || second === undefined || first === second)
    refuse("regionPlot", "two predictors. For one, use fitPlot");
  const variables = [first, second].map((name) => predictorOf(model, inputs, name));
  const [response, axes] = [responseOf(model, table), variables.map((variable) => axisOf(variable))];
  const { rows, note } = sweptRows(inputs, gridSweeps(variables, axes));
  const surface = (response.levels ? classSurface : valueSurface)(model, rows, axes, response);
  const tiles = partitionOf(model, axes);
  const ground =
    tiles &&
    drawn("partition", (area) => tiles.map((tile) => tileMarkup(tile, surface.fillOf(tile.prediction), area)).join(""));
  const [xs, ys] = variables.map((variable, side) => jittered(variable, side + 1));
  const points = response.levels
    ? cloudMarks({ xs, ys, groups: response.values }, { fillOpacity: 0.9 })
    : cloudMarks({ xs, ys, styleOf: () => ({ color: DARK }) }, { r: 1.8, fillOpacity: 0.4 });
  const panels = [{ x: axes[0], y: axes[1], marks: [ground ?? surface.marks, points], hasGrid: false }];
  const notes = [
    response.levels && "Regions have the colour of the predicted class, and points that of the actual one.",
    !tiles && note,
    cloudNote(xs.length),
  ];
  return draw(
    { title: `Predicted ${response.name} by ${first} and ${second}`, panels, ...surface.legend, notes },
    options,
  );
}
