import {
  type CategoricalFeature,
  type EncodedVariable,
  type Expression,
  type Layout,
  plainColumn,
} from "../../formula/index.ts";
import type { Pipeline } from "../../learner/index.ts";
import type { Derivation, FittedStep } from "../../steps/index.ts";
import {
  type Code,
  choice,
  constant,
  type Entry,
  lookup,
  missing,
  operation,
  type Reference,
  standardized,
  sum,
} from "../code.ts";
import type { Definitions } from "../program.ts";
import { arithmetic, type ColumnReader } from "./arithmetic.ts";
import { polynomialFeatures, splineFeatures } from "./bases.ts";
import { Inputs } from "./inputs.ts";
import { levelOfNumber, levelOfText, levelText, textMatches, unseenText } from "./levels.ts";

/** One row as a family sees it. */
export interface Features {
  readonly layout: Layout;
  readonly values: readonly Reference[];
  readonly offsets: readonly Reference[];
  /** For each categorical variable, what the row gave for it. */
  readonly given: ReadonlyMap<string, Reference>;
}

function encode(definitions: Definitions, { inputs: columns, encoding }: Pipeline): Features {
  const inputs = new Inputs(definitions, columns);
  const given = new Map<string, Reference>();
  const asGiven = (name: string): Reference => inputs.read(name, `${name} given`, false);
  const read: ColumnReader = (step) =>
    step.op === "column" ? asGiven(step.name) : textMatches(asGiven(step.name), inputs.column(step.name), step);
  const numberFor = (meaning: string, expression: Expression): Reference => {
    const name = plainColumn(expression);
    if (name !== undefined) return inputs.read(name, meaning, true);
    return definitions.define(meaning, arithmetic(definitions, expression, read));
  };
  const featuresOf = ({ name, operands, coding }: EncodedVariable): Code[] => {
    const [first] = operands;
    if (coding.kind === "number") return [numberFor(name, first)];
    if (coding.kind === "levels") {
      const text = coding.type === "category" ? plainColumn(first) : undefined;
      const value = text === undefined ? numberFor(`${name} given`, first) : asGiven(text);
      given.set(name, value);
      if (text === undefined) return [levelOfNumber(value, coding.type, coding.levels)];
      return [levelOfText(value, inputs.column(text), coding.levels)];
    }
    const values = operands.map((operand) => numberFor(plainColumn(operand) ?? "operand", operand));
    return coding.kind === "spline"
      ? splineFeatures(coding, values[0])
      : polynomialFeatures(definitions, coding, values);
  };
  const { layout, variables, offsets } = encoding;
  return {
    layout,
    values: variables.flatMap(featuresOf).map((code, at) => definitions.define(layout.features[at].name, code)),
    offsets: offsets.map((offset) => numberFor("offset", offset)),
    given,
  };
}

function components(definitions: Definitions, { projection }: FittedStep, { layout, values }: Features): Code[] {
  if (!projection) return [];
  const { features, centers, scales, loadings } = projection;
  const scaled = features.map((feature, at) =>
    definitions.define(
      `${layout.features[feature].name} scaled`,
      operation(operation(values[feature], "-", centers[at]), "*", 1 / scales[at]),
    ),
  );
  return Array.from({ length: loadings.length / features.length }, (_, component) =>
    sum(scaled.map((value, at) => operation(loadings[component * features.length + at], "*", value))),
  );
}

function recoded(
  value: Reference,
  { codes, unseen }: Derivation & { op: "recode" },
  before: CategoricalFeature,
  after: CategoricalFeature,
): Code {
  if (unseen < 0 && codes.every((code, level) => code === level)) return value;
  const entries = after.levels.map((level): [string[], string] => [[], String(level)]);
  const lost: string[] = [];
  for (const [level, code] of codes.entries()) (entries[code]?.[0] ?? lost).push(levelText(before, level));
  if (unseen < 0) return lookup(value, entries, unseenText(after));
  const others: Entry[] = entries.filter((_, level) => level !== unseen);
  return lookup(value, [...others, [lost, unseenText(after)]], levelText(after, unseen));
}

function applyStep(definitions: Definitions, step: FittedStep, before: Features): Features {
  definitions.begin(`Step: ${step.step}`);
  const projected = components(definitions, step, before);
  const values = step.derivations.map((derivation, position) => {
    const feature = step.layout.features[position];
    const value = before.values[derivation.from];
    switch (derivation.op) {
      case "fill": {
        const filler = feature.kind === "numeric" ? derivation.value : levelText(feature, derivation.value);
        return definitions.define(`${feature.name} filled`, choice([[missing(value), constant(filler)]], value));
      }
      case "isMissing":
        return definitions.define(feature.name, choice([[missing(value), 1]], 0));
      case "scale":
        return definitions.define(`${feature.name} scaled`, standardized(value, derivation.center, derivation.scale));
      case "recode": {
        const earlier = before.layout.features[derivation.from] as CategoricalFeature;
        return definitions.define(
          `${feature.name} grouped`,
          recoded(value, derivation, earlier, feature as CategoricalFeature),
        );
      }
      case "component":
        return definitions.define(feature.name, projected[derivation.from]);
      default:
        return value;
    }
  });
  return { ...before, layout: step.layout, values };
}

/** A row through the encoding and the steps, in the section that is open and one more for each step. */
export function defineFeatures(definitions: Definitions, pipeline: Pipeline): Features {
  return pipeline.steps.reduce((before, step) => applyStep(definitions, step, before), encode(definitions, pipeline));
}
