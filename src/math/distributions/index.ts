export { logGamma } from "./gamma.ts";
export { betaQuantile, binomialInterval, chiSquaredQuantile, fQuantile, tQuantile } from "./quantiles.ts";
export { mean, quantile, variance } from "./sample.ts";
export { selectQuantile, selectRank } from "./select.ts";
export { betaCdf, binomialUpper, chiSquaredUpper, fUpper, normalCdf, normalUpper, tTwoSided, tUpper } from "./tails.ts";
