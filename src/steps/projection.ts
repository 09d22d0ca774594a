import { allocate } from "../common/index.ts";
import { borrowWorkspace } from "../math/index.ts";
import type { Scaling } from "./scaling.ts";

/** Component k is Σⱼ (xⱼ − centers[j]) / scales[j] × loadings[k × columns + j]. */
export interface Projection extends Scaling {
  readonly loadings: Float64Array;
}

const BLOCK_ROWS = 256;

/** The components of every row. A missing value makes all of its row's components missing. */
export function project(projection: Projection, columns: readonly Float64Array[], rowCount: number): Float64Array[] {
  const components = emptyComponents(projection, rowCount);
  projectRange(projection, columns, components, 0, rowCount);
  return components;
}

export function emptyComponents({ centers, loadings }: Projection, rowCount: number): Float64Array[] {
  return Array.from({ length: loadings.length / centers.length }, () => allocate<Float64Array>(Float64Array, rowCount));
}

/** Writes the components of the rows `first` … `last − 1`. */
export function projectRange(
  { centers, scales, loadings }: Projection,
  columns: readonly Float64Array[],
  components: readonly Float64Array[],
  first: number,
  last: number,
): void {
  const width = columns.length;
  const count = components.length;
  const stride = Math.min(last - first, BLOCK_ROWS + 8);
  const right = width * stride;
  const out = right + loadings.length;
  const end = out + count * stride;
  borrowWorkspace(end, ({ values, standardize, addProduct }) => {
    values.set(loadings, right);
    for (let start = first; start < last; start += BLOCK_ROWS) {
      const size = Math.min(BLOCK_ROWS, last - start);
      for (let j = 0; j < width; j++) {
        if (size === 1) values[j * stride] = columns[j][start];
        else values.set(columns[j].subarray(start, start + size), j * stride);
        standardize(j * stride, centers[j], 1 / scales[j], size);
      }
      values.fill(0, out, end);
      addProduct(0, stride, right, 1, width, out, stride, size, width, count);
      for (let k = 0; k < count; k++) {
        if (size === 1) components[k][start] = values[out + k * stride];
        else components[k].set(values.subarray(out + k * stride, out + k * stride + size), start);
      }
    }
  });
}
