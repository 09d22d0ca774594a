import { allocate } from "../../../common/index.ts";
import { borrowWorkspace } from "../../../math/index.ts";
import { filler, fillHeight, type Sample } from "./sample.ts";

/** All that a Gaussian fit needs of its rows. The response follows the design as one more column. */
export interface Moments {
  readonly weight: number;
  readonly means: Float64Array;
  /** A square matrix whose upper triangle holds the weighted sums of products about the means. */
  readonly products: Float64Array;
}

const PRODUCT_ROWS = 256;

/** The cross-products of the columns less `origin`, and of a last column of ones, which gives their sums. */
function productsAbout(origin: Float64Array, sample: Sample): Float64Array {
  const { rows, width, response, weights } = sample;
  const fill = filler(sample);
  const size = width + 2;
  const height = fillHeight(rows.length, size);
  const ones = (size - 1) * height;
  const square = size * height;
  return borrowWorkspace(square + size * size, ({ values, standardize, multiplyEach, addDots }) => {
    values.fill(0, square, square + size * size);
    for (let start = 0; start < rows.length; start += height) {
      const count = Math.min(height, rows.length - start);
      fill(start, count, values, height);
      values.set(response.subarray(start, start + count), width * height);
      for (let i = 0; i < count; i++) values[ones + i] = weights ? Math.sqrt(weights[start + i]) : 1;
      for (let j = 0; j <= width; j++) {
        standardize(j * height, origin[j], 1, count);
        if (weights) multiplyEach(j * height, ones, j * height, count);
      }
      for (let first = 0; first < count; first += PRODUCT_ROWS) {
        addDots(first, size, first, size, Math.min(PRODUCT_ROWS, count - first), height, square, size, true);
      }
    }
    return values.slice(square, square + size * size);
  });
}

/** One pass over the rows, measured from the first, so that a large offset costs no digits and a constant gives 0. */
export function momentsOf(sample: Sample): Moments {
  const size = sample.width + 1;
  const origin = new Float64Array(size);
  filler(sample)(0, 1, origin, 1);
  origin[sample.width] = sample.response[0];
  const values = productsAbout(origin, sample);
  const sums = values.subarray(size * (size + 1));
  const weight = sums[size];
  const products = allocate<Float64Array>(Float64Array, size * size);
  for (let j = 0; j < size; j++) {
    const shift = sums[j] / weight;
    for (let i = 0; i <= j; i++) products[j * size + i] = values[j * (size + 1) + i] - sums[i] * shift;
  }
  return { weight, means: origin.map((first, j) => first + sums[j] / weight), products };
}

/** The moments of several sets of rows together, taking in one after another (Chan, Golub and LeVeque, 1979). */
export function mergeMoments([first, ...others]: readonly Moments[]): Moments {
  const size = first.means.length;
  const means = first.means.slice();
  const products = allocate<Float64Array>(Float64Array, size * size);
  products.set(first.products);
  let { weight } = first;
  for (const other of others) {
    const share = other.weight / (weight + other.weight);
    const gaps = other.means.map((mean, j) => mean - means[j]);
    const added = other.products;
    for (let j = 0; j < size; j++) {
      const factor = gaps[j] * weight * share;
      for (let i = 0, entry = j * size; i <= j; i++, entry++) products[entry] += added[entry] + gaps[i] * factor;
      means[j] += gaps[j] * share;
    }
    weight += other.weight;
  }
  return { weight, means, products };
}
