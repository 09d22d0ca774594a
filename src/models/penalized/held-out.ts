import { designOf, type Frame, fillDesign } from "../../formula/index.ts";
import { borrowWorkspace } from "../../math/index.ts";
import type { Solutions } from "./path.ts";

const BLOCK_ROWS = 64;
/** The product's kernel takes this many columns at once. */
const TILE = 4;

/** The columns that any solution uses, in the order of their first use, and how many are in use by each solution. */
function usedColumns({ centres, solutions }: Solutions): { used: number[]; rankOf: Int32Array; counts: number[] } {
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

/**
 * The linear predictors of every solution from one matrix product, which skips the columns that have not yet entered.
 * Indexed `(solution * rows.length + row) * outputs + output`.
 */
export function scoreSolutions(path: Solutions, frame: Frame, rows: Int32Array): Float64Array {
  const { centres, solutions } = path;
  const { used, rankOf, counts } = usedColumns(path);
  const whole = designOf(frame.layout);
  const design = { ...whole, width: used.length, columns: used.map((column) => whole.columns[column]) };
  const outputs = solutions[0].intercepts.length;
  const scoreCount = TILE * Math.ceil((solutions.length * outputs) / TILE);
  const stride = Math.min(BLOCK_ROWS, TILE * Math.ceil(rows.length / TILE));
  const slopes = used.length * stride;
  const sums = slopes + used.length * scoreCount;
  const end = sums + scoreCount * stride;
  const scores = new Float64Array(solutions.length * rows.length * outputs);
  borrowWorkspace(end, ({ values, standardize, addProduct }) => {
    values.fill(0, 0, sums);
    for (const [index, solution] of solutions.entries()) {
      for (let entry = 0; entry < solution.places.length; entry++) {
        const place = solution.places[entry];
        const score = index * outputs + Math.floor(place / centres.length);
        values[slopes + score * used.length + rankOf[place % centres.length]] = solution.slopes[entry];
      }
    }
    for (let start = 0; start < rows.length; start += stride) {
      const count = Math.min(stride, rows.length - start);
      fillDesign(design, frame, rows, start, count, values, stride);
      for (let j = 0; j < used.length; j++) standardize(j * stride, centres[used[j]], 1, count);
      values.fill(0, sums, end);
      for (let score = 0; score < scoreCount; score += TILE) {
        const inner = counts[Math.floor((score + TILE - 1) / outputs)] ?? used.length;
        addProduct(
          0,
          stride,
          slopes + score * used.length,
          1,
          used.length,
          sums + score * stride,
          stride,
          stride,
          inner,
          TILE,
        );
      }
      for (let score = 0; score < solutions.length * outputs; score++) {
        const index = Math.floor(score / outputs);
        const intercept = solutions[index].intercepts[score % outputs];
        const first = (index * rows.length + start) * outputs + (score % outputs);
        for (let i = 0; i < count; i++) scores[first + i * outputs] = intercept + values[sums + score * stride + i];
      }
    }
  });
  if (frame.offset) {
    for (let entry = 0; entry < scores.length; entry++) scores[entry] += frame.offset[rows[entry % rows.length]];
  }
  return scores;
}
