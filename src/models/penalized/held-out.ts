import { borrowWorkspace } from "../../math/index.ts";
import { type DesignRows, filler, fillHeight } from "./loss/sample.ts";
import type { Solutions } from "./path.ts";

const PRODUCT_ROWS = 128;
/** The product's kernel takes this many columns at once. */
const TILE = 4;

/** The columns that any solution uses, in the order of their first use. */
interface Usage {
  readonly used: readonly number[];
  readonly rankOf: Int32Array;
  /** How many have been used up to each solution. */
  readonly counts: readonly number[];
}

function usageOf({ centres, solutions }: Solutions): Usage {
  const used: number[] = [];
  const rankOf = new Int32Array(centres.length).fill(-1);
  const counts = solutions.map(({ places }) => {
    for (let index = 0; index < places.length; index++) {
      const column = places[index] % centres.length;
      if (rankOf[column] < 0) rankOf[column] = used.push(column) - 1;
    }
    return used.length;
  });
  return { used, rankOf, counts };
}

/** Writes the slopes of the used columns, for one output of one solution after another. */
function writeSlopes({ centres, solutions }: Solutions, { used, rankOf }: Usage, out: Float64Array): void {
  for (const [index, { intercepts, places, slopes }] of solutions.entries()) {
    for (let entry = 0; entry < places.length; entry++) {
      const output = (places[entry] / centres.length) | 0;
      out[(index * intercepts.length + output) * used.length + rankOf[places[entry] - output * centres.length]] =
        slopes[entry];
    }
  }
}

/**
 * The linear predictors of every solution from one matrix product, which skips the columns that have not yet entered.
 * Indexed `(solution * rows.length + row) * outputs + output`.
 */
export function scoreSolutions(path: Solutions, heldOut: DesignRows): Float64Array {
  const { centres, solutions } = path;
  const { rows, offset } = heldOut;
  const usage = usageOf(path);
  const width = usage.used.length;
  const fill = filler(heldOut, usage.used);
  const outputs = solutions[0].intercepts.length;
  const scoreCount = TILE * Math.ceil((solutions.length * outputs) / TILE);
  const height = fillHeight(rows.length, width + scoreCount);
  const slopes = width * height;
  const sums = slopes + width * scoreCount;
  const end = sums + scoreCount * height;
  const scores = new Float64Array(solutions.length * rows.length * outputs);
  borrowWorkspace(end, ({ values, standardize, addProduct }) => {
    writeSlopes(path, usage, values.fill(0, 0, sums).subarray(slopes));
    for (let start = 0; start < rows.length; start += height) {
      const count = Math.min(height, rows.length - start);
      fill(start, count, values, height);
      for (let j = 0; j < width; j++) standardize(j * height, centres[usage.used[j]], 1, count);
      values.fill(0, sums, end);
      for (let first = 0; first < count; first += PRODUCT_ROWS) {
        const length = Math.min(PRODUCT_ROWS, TILE * Math.ceil((count - first) / TILE));
        for (let score = 0; score < scoreCount; score += TILE) {
          const inner = usage.counts[Math.floor((score + TILE - 1) / outputs)] ?? width;
          const out = sums + score * height + first;
          addProduct(first, height, slopes + score * width, 1, width, out, height, length, inner, TILE);
        }
      }
      for (let score = 0; score < solutions.length * outputs; score++) {
        const index = Math.floor(score / outputs);
        const intercept = solutions[index].intercepts[score % outputs];
        const first = (index * rows.length + start) * outputs + (score % outputs);
        for (let i = 0; i < count; i++) scores[first + i * outputs] = intercept + values[sums + score * height + i];
      }
    }
  });
  if (offset) for (let entry = 0; entry < scores.length; entry++) scores[entry] += offset[entry % rows.length];
  return scores;
}
