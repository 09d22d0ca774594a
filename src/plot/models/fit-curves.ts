import { gather } from "../../common/index.ts";
import type { Model } from "../../learner/index.ts";
import type { LinearFields } from "../../models/linear/index.ts";
import type { Table } from "../../table/index.ts";
import { type Grouping, rowsByGroup, type Variable } from "../data/variable.ts";
import { extent } from "../drawing/axis.ts";
import type { Point, Span } from "../drawing/marks.ts";
import { inputsOf, type Sweep, sweptRows } from "./sweep.ts";

/** Predictions along one predictor. */
export interface Curve {
  /** Its model, group and class, where there are several. */
  readonly name: string;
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

/** Even steps, and the values themselves where they are few, so that a curve misses no row that the model fits. */
function placesAlong(x: Variable, values: Float64Array): Float64Array {
  const [low, high] = extent(values);
  const steps = x.levels ? high - low : STEPS;
  const even = Float64Array.from({ length: steps + 1 }, (_, step) => low + ((high - low) * step) / (steps || 1));
  if (x.levels || values.length > STEPS) return even;
  return Float64Array.from([...even, ...new Set(values.filter(Number.isFinite))]).sort();
}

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

/** A curve for each group and class, and a sentence on the predictors that are held still. */
export function curvesOf(
  name: string | undefined,
  model: Model,
  { table, x, grouping, level }: Scene,
): [Curve[], string | false] {
  const inputs = inputsOf(model, table);
  let note: string | false = false;
  const curves = rowsByGroup(grouping, x).flatMap((members, group) => {
    const places = placesAlong(x, gather(x.values, members));
    const sweeps: Sweep[] = [{ variable: x, places }];
    if (grouping) sweeps.push({ variable: grouping, places: places.map(() => group) });
    const swept = sweptRows(inputs, sweeps);
    note = swept.note;
    return heightsOf(model, swept.rows).map(
      ([label, heights]): Curve => ({
        name: [name, grouping?.levels[group], label].filter((part) => part !== undefined).join(", "),
        points: heights.map((height, at) => [places[at], members.length > 0 ? (height ?? NaN) : NaN]),
        spans: members.length > 0 ? spansOf(model, swept.rows, places, level) : [],
      }),
    );
  });
  return [curves, note];
}
