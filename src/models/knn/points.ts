import * as v from "valibot";
import type { StoredSchema } from "../../common/index.ts";
import type { Layout } from "../../formula/index.ts";
import type { Target, Training } from "../../learner/index.ts";
import { learnScaling, place, type Scaling, spaceOf } from "./space.ts";

/**
 * The training rows as points. Rows with the same coordinates, and in classification the same class, make one point,
 * so that a table of few distinct rows is quick to search however many of them tie.
 */
export interface Points extends Scaling {
  /** One point after another. */
  readonly coordinates: Float64Array;
  /** How many rows each point stands for. */
  readonly counts: Int32Array;
  /** The total weight of those rows. */
  readonly weights: Float64Array;
  /** Their mean response, or their class. */
  readonly responses: Float64Array;
}

function hashWords(words: Int32Array, start: number, length: number, seed: number): number {
  let hash = seed;
  for (let index = start; index < start + length; index++) {
    hash = Math.imul(hash ^ words[index], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

function sameRow(coordinates: Float64Array, first: number, second: number, dimensions: number): boolean {
  for (let axis = 0; axis < dimensions; axis++) {
    if (coordinates[first * dimensions + axis] !== coordinates[second * dimensions + axis]) return false;
  }
  return true;
}

export function learnPoints(training: Training, standardize: boolean): Points {
  const { frame, rows, response } = training;
  const space = spaceOf(frame.layout);
  const { dimensions } = space;
  const scaling = learnScaling(space, frame, rows, standardize);
  const coordinates = new Float64Array(rows.length * dimensions);
  place(space, scaling, frame, rows, coordinates);

  const byClass = training.target.task === "classification";
  const words = new Int32Array(coordinates.buffer);
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * rows.length))).fill(-1);
  const counts = new Int32Array(rows.length);
  const weights = new Float64Array(rows.length);
  const responses = new Float64Array(rows.length);
  let size = 0;
  for (let row = 0; row < rows.length; row++) {
    let slot = hashWords(words, 2 * row * dimensions, 2 * dimensions, byClass ? response[row] : 0) & (slots.length - 1);
    let point = slots[slot];
    while (
      point >= 0 &&
      !(sameRow(coordinates, point, row, dimensions) && (!byClass || responses[point] === response[row]))
    ) {
      slot = (slot + 1) & (slots.length - 1);
      point = slots[slot];
    }
    if (point < 0) {
      point = slots[slot] = size++;
      if (point < row) coordinates.copyWithin(point * dimensions, row * dimensions, (row + 1) * dimensions);
    }
    const weight = training.weights?.[row] ?? 1;
    counts[point]++;
    weights[point] += weight;
    responses[point] += (response[row] - responses[point]) * (weight / weights[point]);
  }
  return {
    ...scaling,
    coordinates: size === rows.length ? coordinates : coordinates.slice(0, size * dimensions),
    counts: counts.slice(0, size),
    weights: weights.slice(0, size),
    responses: responses.slice(0, size),
  };
}

export function pointsSchema(layout: Layout, target: Target): StoredSchema<Points> {
  const { dimensions, numericCount } = spaceOf(layout);
  const doubles = v.pipe(
    v.instance(Float64Array),
    v.check((values) => values.every(Number.isFinite)),
  );
  const isResponse = (value: number): boolean => target.task === "regression" || value in target.classes;
  const isConsistent = ({ centres, factors, coordinates, counts, weights, responses }: Points): boolean =>
    centres.length === numericCount &&
    factors.length === numericCount &&
    counts.length > 0 &&
    coordinates.length === counts.length * dimensions &&
    weights.length === counts.length &&
    responses.length === counts.length &&
    counts.every((count, point) => count > 0 && weights[point] > 0 && isResponse(responses[point]));
  const parts: StoredSchema<Points> = v.object({
    centres: doubles,
    factors: doubles,
    coordinates: doubles,
    counts: v.instance(Int32Array),
    weights: doubles,
    responses: doubles,
  });
  return v.pipe(parts, v.check(isConsistent));
}
