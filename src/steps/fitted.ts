import { allocate } from "../common/index.ts";
import { type Frame, type Layout, MISSING, mapValues, recode, withoutInfinities } from "../formula/index.ts";
import { type Projection, project } from "./projection.ts";

/** How one feature after a step comes from the feature at position `from` before it. */
export type Derivation =
  | { readonly op: "keep"; readonly from: number }
  /** A missing number or code becomes `value`. */
  | { readonly op: "fill"; readonly from: number; readonly value: number }
  /** 1 where the feature is missing, else 0. */
  | { readonly op: "isMissing"; readonly from: number }
  | { readonly op: "scale"; readonly from: number; readonly center: number; readonly scale: number }
  /** Code k becomes `codes[k]`, and an unseen level becomes `unseen`. */
  | { readonly op: "recode"; readonly from: number; readonly codes: Int32Array; readonly unseen: number }
  /** Here `from` counts the components of the step's projection. */
  | { readonly op: "component"; readonly from: number };

/** What a step learned, as plain data: one derivation for each feature of its layout. */
export interface FittedStep {
  readonly step: string;
  readonly layout: Layout;
  readonly derivations: readonly Derivation[];
  readonly projection?: Projection & { readonly features: readonly number[] };
}

type Values = Float64Array | Int32Array;

function fill(values: Values, value: number): Values {
  if (values instanceof Float64Array) {
    return values.includes(Number.NaN) ? mapValues(values, (given) => (Number.isNaN(given) ? value : given)) : values;
  }
  if (!values.includes(MISSING)) return values;
  const filled = allocate<Int32Array>(Int32Array, values.length);
  for (let row = 0; row < values.length; row++) filled[row] = values[row] === MISSING ? value : values[row];
  return filled;
}

function flagMissing(values: Values): Float64Array {
  const flags = allocate<Float64Array>(Float64Array, values.length);
  const missing = values instanceof Float64Array ? Number.NaN : MISSING;
  for (let row = 0; row < values.length; row++) flags[row] = Number(Object.is(values[row], missing));
  return flags;
}

function rescale(values: Float64Array, center: number, scale: number): Float64Array {
  const scaled = allocate<Float64Array>(Float64Array, values.length);
  for (let row = 0; row < values.length; row++) {
    const value = (values[row] - center) / scale;
    scaled[row] = Number.isFinite(value) ? value : Number.NaN;
  }
  return scaled;
}

function derive(derivation: Derivation, before: readonly Values[], components: readonly Float64Array[]): Values {
  const values = before[derivation.from];
  switch (derivation.op) {
    case "keep":
      return values;
    case "fill":
      return fill(values, derivation.value);
    case "isMissing":
      return flagMissing(values);
    case "scale":
      return rescale(values as Float64Array, derivation.center, derivation.scale);
    case "recode":
      return recode(values as Int32Array, derivation.codes, derivation.unseen);
    case "component":
      return withoutInfinities(components[derivation.from]);
  }
}

/** A frame after a step. Features that the step leaves alone are not copied. */
export function applyStep({ layout, derivations, projection }: FittedStep, { rowCount, values, offset }: Frame): Frame {
  const columns = projection?.features.map((feature) => values[feature] as Float64Array);
  const components = projection && columns ? project(projection, columns, rowCount) : [];
  return { layout, rowCount, values: derivations.map((derivation) => derive(derivation, values, components)), offset };
}
