import { candidateText } from "../../validation/index.ts";
import { type Axis, categoryAxis, extent, logAxis, numberAxis, wholeAxis } from "../drawing/axis.ts";
import { numberText } from "../drawing/text.ts";

type Options = Readonly<Record<string, unknown>>;

/** One option that varies among candidates, and where each of them stands on its axis. */
export interface Dimension {
  readonly name: string;
  readonly axis: Axis;
  readonly positions: readonly number[];
  readonly isNumeric: boolean;
}

const NUMBER = /(?<![\w.])\d+(?:\.\d+)?/g;

export function numericDimension(name: string, values: readonly number[], label = name): Dimension {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const [low, high] = extent(sorted);
  const isSkewed = sorted.length > 2 && sorted[(sorted.length - 1) >> 1] - low < 0.15 * (high - low);
  if (isSkewed && low > 0) return { name, axis: logAxis(label, values), positions: values, isNumeric: true };
  if (isSkewed && low === 0 && sorted.length <= 60) {
    // A log scale has no place for zero, so the values stand evenly spaced.
    const ticks = sorted.map((value, place) => ({ value: place, text: numberText(value, 2) }));
    const axis = { ...numberAxis(`${label} (candidates evenly spaced)`, [0, sorted.length - 1]), ticks };
    return { name, axis, positions: values.map((value) => sorted.indexOf(value)), isNumeric: true };
  }
  const axis = values.every(Number.isInteger) ? wholeAxis(label, values) : numberAxis(label, values);
  return { name, axis, positions: values, isNumeric: true };
}

/** Formulas that differ in one number alone, such as a polynomial's degree, go along that number. */
function formulaDimension(formulas: readonly string[]): Dimension | undefined {
  if (new Set(formulas.map((formula) => formula.replace(NUMBER, "#"))).size > 1) return undefined;
  const numbers = formulas.map((formula) => (formula.match(NUMBER) ?? []).map(Number));
  const varying = [...numbers[0].keys()].filter((place) => numbers.some((own) => own[place] !== numbers[0][place]));
  if (varying.length !== 1) return undefined;
  let place = 0;
  const pattern = formulas[0].replace(NUMBER, (number) => (place++ === varying[0] ? "d" : number));
  const label = `${/\bpolym?\([^()]*\bd\)/.test(pattern) ? "Degree " : ""}d in ${pattern}`;
  return numericDimension(
    "formula",
    numbers.map((own) => own[varying[0]]),
    label,
  );
}

export function describe(candidate: Options, names: readonly string[]): string {
  const given = names.filter((name) => candidate[name] !== undefined);
  const text = candidateText(Object.fromEntries(given.map((name) => [name, candidate[name]])));
  return text.replace(/^formula = /, "") || "defaults";
}

function dimensionOf(name: string, candidates: readonly Options[]): Dimension {
  const values = candidates.map((candidate) => candidate[name]);
  if (values.every(Number.isFinite)) return numericDimension(name, values as number[]);
  const isText = name === "formula" && values.every((value) => typeof value === "string");
  const texts = candidates.map((candidate) => describe(candidate, [name]).replace(`${name} = `, ""));
  const names = [...new Set(texts)];
  const places = new Map(names.map((text, place) => [text, place]));
  const positions = texts.map((text) => places.get(text) as number);
  return (isText && formulaDimension(values)) || { name, axis: categoryAxis(name, names), positions, isNumeric: false };
}

/** The options that vary: numbers first, and of those the one with most values. */
export function dimensionsOf(candidates: readonly Options[]): Dimension[] {
  const size = ({ positions }: Dimension): number => new Set(positions).size;
  return [...new Set(candidates.flatMap(Object.keys))]
    .map((name) => dimensionOf(name, candidates))
    .filter((dimension) => size(dimension) > 1)
    .sort((a, b) => Number(b.isNumeric) - Number(a.isNumeric) || size(b) - size(a));
}
