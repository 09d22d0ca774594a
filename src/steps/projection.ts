import { allocate } from "../common/index.ts";
import { borrowWorkspace } from "../math/index.ts";
import type { Scaling } from "./scaling.ts";

/** Component k is Σⱼ (xⱼ − centers[j]) / scales[j] × loadings[k × columns + j]. */
export interface Projection extends Scaling {
  readonly loadings: Float64Array;
}

const BLOCK_ROWS = 128;

/** The components of every row. A missing value makes all of its row's components missing. */
export function project(
  { centers, scales, loadings }: Projection,
  columns: readonly Float64Array[],
  rowCount: number,
): Float64Array[] {
  const width = columns.length;
  const count = loadings.length / width;
  const components = Array.from({ length: count }, () => allocate<Float64Array>(Float64Array, rowCount));
  const stride = Math.min(rowCount, BLOCK_ROWS + 8);
  const right = width * stride;
  const out = right + loadings.length;
  const end = out + count * stride;
  borrowWorkspace(end, ({ values, addProduct }) => {
    values.set(loadings, right);
    for (let start = 0; start < rowCount; start += BLOCK_ROWS) {
      const size = Math.min(BLOCK_ROWS, rowCount - start);
      for (let j = 0; j < width; j++) {
        const [column, center, factor] = [columns[j], centers[j], 1 / scales[j]];
        for (let i = 0; i < size; i++) values[j * stride + i] = (column[start + i] - center) * factor;
      }
      values.fill(0, out, end);
      addProduct(0, stride, right, 1, width, out, stride, size, width, count);
      for (let k = 0; k < count; k++) {
        const component = components[k];
        for (let i = 0; i < size; i++) component[start + i] = values[out + k * stride + i];
      }
    }
  });
  return components;
}
