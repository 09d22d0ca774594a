import { mean, variance } from "../../src/math/index.ts";

export function correlation(x, y) {
  const [centreX, centreY] = [mean(x), mean(y)];
  const products = x.reduce((sum, value, row) => sum + (value - centreX) * (y[row] - centreY), 0);
  return products / (x.length - 1) / Math.sqrt(variance(x) * variance(y));
}
