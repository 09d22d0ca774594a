import * as v from "valibot";
import { allocate, allRows, type StoredSchema } from "../../common/index.ts";
import { checkCells, type Design, type Frame, fillDesign, momentsOf, refuseOffset } from "../../formula/index.ts";
import type { Training } from "../../learner/index.ts";
import { doublesSchema } from "../regression/index.ts";

/** Takes each column of a design to `(value − centre) · factor`, and the response to `(value − centre) / spread`. */
export interface Units {
  readonly centres: Float64Array;
  /** 0 for a constant column. */
  readonly factors: Float64Array;
  readonly responseCentre: number;
  readonly responseSpread: number;
}

/** Training rows in standard units. */
export interface Standardized {
  readonly width: number;
  /** Row after row. */
  readonly inputs: Float64Array;
  readonly response: Float64Array;
  /** Their mean is 1, so that only their ratios matter. */
  readonly weights: Float64Array;
}

/** What is done to numbers. The indicators of a category's levels always stay 0 and 1. */
export type Treatment = "standardize" | "centre" | "keep";

/** Keeps sums of products of inputs finite. */
const FARTHEST = 1e100;
const PLACED_TOGETHER = 64;

/** The mean and the standard deviation, worked out on a unit range so that no square overflows. Spoils `values`. */
function centreAndSpread(values: Float64Array, all: Int32Array): [number, number] {
  const first = values[0];
  let reach = 0;
  for (let row = 0; row < values.length; row++) reach = Math.max(reach, Math.abs(values[row] - first));
  if (reach === 0) return [first, 0];
  for (let row = 0; row < values.length; row++) values[row] = (values[row] - first) / reach;
  const { mean, squares } = momentsOf(values, all);
  return [first + mean * reach, reach * Math.sqrt(squares / (values.length - 1))];
}

function learnUnits(design: Design, { frame, rows, response, target }: Training, treatment: Treatment): Units {
  const all = allRows(rows.length);
  const centres = new Float64Array(design.width);
  const factors = new Float64Array(design.width).fill(1);
  const values = new Float64Array(rows.length);
  for (const [index, column] of design.columns.entries()) {
    if (treatment === "keep" || column.levels.every((level) => level >= 0)) continue;
    fillDesign({ ...design, width: 1, columns: [column] }, frame, rows, 0, rows.length, values, 0);
    const [centre, spread] = centreAndSpread(values, all);
    centres[index] = centre;
    if (treatment === "standardize") factors[index] = spread > 0 ? 1 / spread : 0;
  }
  const [responseCentre, spread] = target.task === "regression" ? centreAndSpread(response.slice(), all) : [0, 1];
  return { centres, factors, responseCentre, responseSpread: treatment === "standardize" ? spread || 1 : 1 };
}

/** The design's values for some rows, in standard units, row after row. */
export function standardInputs(design: Design, units: Units, frame: Frame, rows: Int32Array): Float64Array {
  const { width } = design;
  const inputs = allocate<Float64Array>(Float64Array, rows.length * width);
  const stride = Math.min(PLACED_TOGETHER, rows.length);
  const block = new Float64Array(stride * width);
  for (let start = 0; start < rows.length; start += stride) {
    const count = Math.min(stride, rows.length - start);
    fillDesign(design, frame, rows, start, count, block, stride);
    for (let column = 0; column < width; column++) {
      const centre = units.centres[column];
      const factor = units.factors[column];
      for (let row = 0; row < count; row++) {
        const value = (block[column * stride + row] - centre) * factor;
        inputs[(start + row) * width + column] = Math.abs(value) < FARTHEST ? value : Math.sign(value || 0) * FARTHEST;
      }
    }
  }
  return inputs;
}

function relativeWeights({ rows, weights }: Training): Float64Array {
  const relative = allocate<Float64Array>(Float64Array, rows.length).fill(1);
  if (weights === undefined) return relative;
  const mean = weights.reduce((sum, weight) => sum + weight / weights.length, 0);
  for (let row = 0; row < rows.length; row++) relative[row] = weights[row] / mean;
  return relative;
}

/** Learns the units from the training rows, and puts those rows in them. `owner` names the family in messages. */
export function standardizeTraining(
  owner: string,
  design: Design,
  training: Training,
  treatment: Treatment,
): [Standardized, Units] {
  const { frame, rows } = training;
  refuseOffset(owner, frame);
  checkCells(`The inputs of ${owner}`, rows.length, design.width);
  const units = learnUnits(design, training, treatment);
  const response = allocate<Float64Array>(Float64Array, rows.length);
  for (let row = 0; row < rows.length; row++)
    response[row] = (training.response[row] - units.responseCentre) / units.responseSpread;
  const inputs = standardInputs(design, units, frame, rows);
  return [{ width: design.width, inputs, response, weights: relativeWeights(training) }, units];
}

/** Predictions on the formula's scale, in place. */
export function restoreResponse(values: Float64Array, { responseCentre, responseSpread }: Units): Float64Array {
  for (let row = 0; row < values.length; row++) values[row] = responseCentre + responseSpread * values[row];
  return values;
}

export function unitsSchema({ width }: Design): StoredSchema<Units> {
  const columns = doublesSchema(width);
  return v.object({ centres: columns, factors: columns, responseCentre: v.number(), responseSpread: v.number() });
}
