import { type CategoricalFeature, type DesignColumn, designOf } from "../../formula/index.ts";
import type { LinearPredictor } from "../../models/linear-predictor/index.ts";
import { among, type Code, choice, constant, type Entry, lookup, missing, operation, product, sum } from "../code.ts";
import type { Definitions } from "../program.ts";
import type { Features } from "./features.ts";
import { levelText, unseenText } from "./levels.ts";

/** A column of the design whose slope is not zero. */
interface Slope extends DesignColumn {
  readonly slope: number;
  readonly centre: number;
}

function isLevelAlone({ levels }: DesignColumn): boolean {
  return levels.length === 1 && levels[0] >= 0;
}

/** The columns of one categorical feature, as each level's effect. An unseen level has the average one. */
function levelEffects({ layout, values }: Features, slopes: readonly Slope[]): Code {
  const [position] = slopes[0].features;
  const feature = layout.features[position] as CategoricalFeature;
  const reference = -slopes.reduce((total, { slope, centre }) => total + slope * centre, 0);
  const average = slopes.reduce((total, { slope, levels }) => total + slope * feature.shares[levels[0]], reference);
  const effects = slopes.map(({ slope, levels }): Entry => [[levelText(feature, levels[0])], reference + slope]);
  return lookup(values[position], [...effects, [[unseenText(feature)], average]], reference);
}

function columnEffect({ layout, values }: Features, { features, levels, slope, centre }: Slope): Code {
  const factors = features.map((position, at) => {
    const [feature, value] = [layout.features[position], values[position]];
    if (feature.kind === "numeric") return value;
    const isUnseen = among(value, [unseenText(feature)]);
    return choice(
      [
        [among(value, [levelText(feature, levels[at])]), 1],
        [isUnseen, feature.shares[levels[at]]],
      ],
      0,
    );
  });
  return operation(slope, "*", operation(product(factors), "-", centre));
}

function effectsOf(features: Features, slopes: readonly Slope[]): Code[] {
  const groups = new Map<number | Slope, Slope[]>();
  for (const slope of slopes) {
    const key = isLevelAlone(slope) ? slope.term : slope;
    if (!groups.get(key)?.push(slope)) groups.set(key, [slope]);
  }
  return Array.from(groups.values(), (group) =>
    isLevelAlone(group[0]) ? levelEffects(features, group) : columnEffect(features, group[0]),
  );
}

/** Each output's linear predictor. It is missing when any feature is, even one whose slopes are zero. */
export function linearScores(definitions: Definitions, model: LinearPredictor, features: Features): Code[] {
  const { columns, width } = designOf(features.layout, { coding: model.coding });
  const offsets = model.link === "softmax" ? [] : features.offsets;
  return Array.from(model.intercepts, (intercept, output) => {
    const slopes = columns
      .map((column, at) => ({ ...column, slope: model.slopes[output * width + at], centre: model.centres[at] }))
      .filter(({ slope }) => slope !== 0);
    const passedOn = new Set(
      slopes.flatMap((slope) => slope.features.filter((_, at) => isLevelAlone(slope) || slope.levels[at] < 0)),
    );
    const others = [...features.values.filter((_, at) => !passedOn.has(at)), ...features.offsets.slice(offsets.length)];
    const gaps = others.map((value) => [missing(value), Number.NaN] as const);
    const start = gaps.length > 0 ? definitions.define("intercept", choice(gaps, intercept)) : constant(intercept);
    return sum([start, ...offsets, ...effectsOf(features, slopes)]);
  });
}
