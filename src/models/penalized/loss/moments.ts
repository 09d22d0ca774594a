import { allocate } from "../../../common/index.ts";
import { crossProduct } from "../../../math/index.ts";
import { filler, type Sample } from "./sample.ts";

/** All that a Gaussian fit needs of its rows. The response follows the design as one more column. */
export interface Moments {
  readonly weight: number;
  readonly means: Float64Array;
  /** The square matrix of weighted sums of products about the means. */
  readonly products: Float64Array;
}

/** One pass over the rows, measured from the first, so that a large offset costs no digits and a constant gives 0. */
export function momentsOf(sample: Sample): Moments {
  const { rows, width, response, weights } = sample;
  const fill = filler(sample);
  const size = width + 1;
  const origin = new Float64Array(size);
  fill(0, 1, origin, 1);
  origin[width] = response[0];
  // A last column of ones brings the sums and the total weight out of the same product.
  const { values } = crossProduct(rows.length, size + 1, (start, count, out, stride, workspace) => {
    const ones = size * stride;
    fill(start, count, out, stride);
    out.set(response.subarray(start, start + count), width * stride);
    for (let i = 0; i < count; i++) out[ones + i] = weights ? Math.sqrt(weights[start + i]) : 1;
    for (let j = 0; j < size; j++) {
      workspace.standardize(j * stride, origin[j], 1, count);
      if (weights) workspace.multiplyEach(j * stride, ones, j * stride, count);
    }
  });
  const sums = values.subarray(size * (size + 1));
  const weight = sums[size];
  const products = allocate<Float64Array>(Float64Array, size * size);
  for (let j = 0; j < size; j++) {
    const shift = sums[j] / weight;
    for (let i = 0; i < size; i++) products[j * size + i] = values[j * (size + 1) + i] - sums[i] * shift;
  }
  return { weight, means: origin.map((first, j) => first + sums[j] / weight), products };
}

/** The moments of two sets of rows together (Chan, Golub and LeVeque, 1979). */
export function mergeMoments(first: Moments, second: Moments): Moments {
  const size = first.means.length;
  const weight = first.weight + second.weight;
  const share = second.weight / weight;
  const gaps = second.means.map((mean, j) => mean - first.means[j]);
  const products = allocate<Float64Array>(Float64Array, size * size);
  for (let j = 0; j < size; j++) {
    const factor = gaps[j] * first.weight * share;
    for (let i = 0, entry = j * size; i < size; i++, entry++) {
      products[entry] = first.products[entry] + second.products[entry] + gaps[i] * factor;
    }
  }
  return { weight, means: first.means.map((mean, j) => mean + gaps[j] * share), products };
}
