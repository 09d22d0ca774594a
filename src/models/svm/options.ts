import { flag, numberIn, type OptionSchemas, oneOf, positiveNumber, wholeNumber } from "../../common/index.ts";
import { type Design, designOf, type Layout } from "../../formula/index.ts";

/** The options of `svm`. The defaults are those of R's e1071. */
export interface SvmOptions {
  /** Default "radial". */
  readonly kernel?: "linear" | "polynomial" | "radial";
  /** The price of a row on the wrong side of its margin. Default 1. */
  readonly cost?: number;
  /** The scale of the radial and polynomial kernels. Default: 1 over the number of columns. */
  readonly gamma?: number;
  /** Of the polynomial kernel. Default 3. */
  readonly degree?: number;
  /** The constant of the polynomial kernel. Default 0. */
  readonly coef0?: number;
  /** In regression, the error that costs nothing, in standard deviations of the response. Default 0.1. */
  readonly epsilon?: number;
  /** Whether numeric predictors and a numeric response are standardised. Default true. */
  readonly standardize?: boolean;
  /** The solver stops when no pair of rows breaks the optimality conditions by more. Default 0.001. */
  readonly tolerance?: number;
  /** The most memory for kernel values, on each thread. It changes the time, never the result. Default 200. */
  readonly cacheMegabytes?: number;
}

export type Settings = Required<SvmOptions>;

export function svmOptions(): OptionSchemas<SvmOptions> {
  return {
    kernel: oneOf("linear", "polynomial", "radial"),
    cost: positiveNumber(1e12),
    gamma: positiveNumber(1e30),
    degree: wholeNumber(1, 100),
    coef0: numberIn(-1e30, 1e30),
    epsilon: numberIn(0),
    standardize: flag(),
    tolerance: numberIn(1e-12, 1),
    cacheMegabytes: positiveNumber(4000),
  };
}

export function settingsOf(options: SvmOptions, width: number): Settings {
  const { kernel = "radial", cost = 1, gamma = 1 / Math.max(1, width), degree = 3, coef0 = 0, epsilon = 0.1 } = options;
  const { standardize = true, tolerance = 0.001, cacheMegabytes = 200 } = options;
  return { kernel, cost, gamma, degree, coef0, epsilon, standardize, tolerance, cacheMegabytes };
}

/** As e1071 codes a formula: without an intercept, so that the first category keeps all of its levels. */
export function svmDesign(layout: Layout): Design {
  return designOf({ ...layout, intercept: false });
}
