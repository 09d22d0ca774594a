import { counted, FoldwiseError, formatNumber, quote } from "../../common/index.ts";
import type { Target, Training } from "../../learner/index.ts";
import type { LinkName } from "../linear-predictor/index.ts";
import { refuseTooManyCoefficients, sampleOf } from "../regression/index.ts";
import { distributions, type GlmFamily } from "./distributions.ts";
import type { Likelihood } from "./row-terms.ts";

/** The options of `logistic`. */
export interface LogisticOptions {
  /** Firth's penalty, which keeps estimates finite under separation and lessens their bias. For two classes. */
  readonly firth?: boolean;
}

/** The options of `glm`. */
export interface GlmOptions extends LogisticOptions {
  /** Default: "gaussian" for a numeric response and "binomial" for classes, which is multinomial for more than two. */
  readonly family?: GlmFamily | "multinomial" | "Gamma";
  /** Default: the family's canonical link. */
  readonly link?: LinkName;
}

/** The work for each row grows with the square of this. */
const MOST_CLASSES = 200;
const OTHER_NAMES = { multinomial: "binomial", Gamma: "gamma" } as const;

export function familyOf({ family }: GlmOptions, { task }: Target): GlmFamily {
  if (family === undefined) return task === "regression" ? "gaussian" : "binomial";
  return family === "multinomial" || family === "Gamma" ? OTHER_NAMES[family] : family;
}

function checkChoices({ family, link, outputs, sample }: Likelihood, { firth }: GlmOptions): void {
  const allowed = outputs > 1 ? ["logit"] : distributions[family].links;
  if (!allowed.includes(link)) {
    const owner = outputs > 1 ? "more than two classes" : `the ${family} family`;
    throw new FoldwiseError(
      "bad-option",
      `The link for ${owner} must be ${allowed.map(quote).join(" or ")}, not ${quote(link)}.`,
    );
  }
  if (firth && (link !== "logit" || outputs > 1)) {
    throw new FoldwiseError(
      "unsupported",
      "Firth's fit needs two classes and the logit link. For other models, ridge keeps the estimates finite.",
    );
  }
  if (outputs > 1 && sample.frame.offset) {
    throw new FoldwiseError(
      "unsupported",
      "A model of more than two classes cannot have an offset. Remove offset() from the formula.",
    );
  }
}

function checkResponse(family: GlmFamily, { rows, response, target }: Training): void {
  if (target.classes.length === 1) {
    const message = `Every row of ${quote(target.name)} is ${quote(target.classes[0])}, and a logistic regression needs two classes.`;
    throw new FoldwiseError("too-little-data", message);
  }
  if (target.classes.length > MOST_CLASSES) {
    const count = counted(target.classes.length, "class", "classes");
    const message = `${quote(target.name)} has ${count}, and a logistic regression takes ${MOST_CLASSES} at most. For a number, use linear.`;
    throw new FoldwiseError("limit-exceeded", message);
  }
  const { accepts, expected, isOnEdge } = distributions[family];
  if (isOnEdge(response[0]) && response.every((y) => y === response[0])) {
    const message = `Every row of ${quote(target.name)} is ${response[0]}, so the ${family} family has nothing to estimate.`;
    throw new FoldwiseError("too-little-data", message);
  }
  const entry = target.task === "regression" ? response.findIndex((y) => !accepts(y)) : -1;
  if (entry < 0) return;
  throw new FoldwiseError(
    "bad-data",
    `For the ${family} family, ${quote(target.name)} must be ${expected}, but row ${rows[entry] + 1} has ${formatNumber(response[entry])}.`,
  );
}

/** The checked problem. With two classes, its response is 1 for the positive one. */
export function likelihoodOf(training: Training, options: GlmOptions): Likelihood {
  const { target, response, rows } = training;
  const family = familyOf(options, target);
  checkResponse(family, training);
  const isFlipped = target.classes.length === 2 && target.positive === 0;
  const sample = sampleOf(isFlipped ? { ...training, response: response.map((y) => 1 - y) } : training);
  const outputs = Math.max(1, target.classes.length - 1);
  const likelihood = { sample, outputs, family, link: options.link ?? distributions[family].links[0] };
  checkChoices(likelihood, options);
  if (sample.design.width > rows.length) {
    const size = `${counted(sample.design.width, "column")} but only ${counted(rows.length, "row")}`;
    throw new FoldwiseError(
      "too-little-data",
      `The design has ${size}, so an unpenalised fit is not determined. Use ridge or lasso.`,
    );
  }
  refuseTooManyCoefficients(outputs * sample.shifts.length);
  return likelihood;
}
