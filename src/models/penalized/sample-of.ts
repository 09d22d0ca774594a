import { counted, FoldwiseError, formatNumber, gather, quote } from "../../common/index.ts";
import { designOf } from "../../formula/index.ts";
import type { Target, Training } from "../../learner/index.ts";
import type { PenalizedFamilyName, Sample } from "./loss/sample.ts";
import type { PenalizedOptions } from "./options.ts";

export function familyName({ family }: PenalizedOptions, { task, classes }: Target): PenalizedFamilyName {
  if (task === "regression") return family === "poisson" ? "poisson" : "gaussian";
  return classes.length === 2 && family !== "multinomial" ? "binomial" : "multinomial";
}

function checkResponse({ frame, response, target }: Training, options: PenalizedOptions): void {
  const family = familyName(options, target);
  const name = quote(target.name);
  if (options.family === "binomial" && target.classes.length > 2) {
    const found = counted(target.classes.length, "class", "classes");
    throw new FoldwiseError(
      "bad-data",
      `A binomial response has two classes, and ${name} has ${found}. Use family: "multinomial".`,
    );
  }
  if (family === "multinomial" && frame.offset) {
    throw new FoldwiseError(
      "unsupported",
      "A multinomial fit cannot have an offset. Remove offset() from the formula.",
    );
  }
  const negative = family === "poisson" ? response.find((count) => count < 0) : undefined;
  if (negative !== undefined) {
    throw new FoldwiseError(
      "bad-data",
      `A Poisson response cannot be negative, and ${name} has ${formatNumber(negative)}.`,
    );
  }
}

export function sampleOf(training: Training, options: PenalizedOptions): Sample {
  checkResponse(training, options);
  const { frame, rows, target, weights } = training;
  const family = familyName(options, target);
  const offset = frame.offset && gather(frame.offset, rows);
  let { response } = training;
  if (family === "binomial") response = response.map((label) => Number(label === target.positive));
  if (family === "gaussian" && offset) response = response.map((value, index) => value - offset[index]);
  return {
    family,
    source: frame,
    rows,
    width: designOf(frame.layout).width,
    outputs: family === "multinomial" ? target.classes.length : 1,
    intercept: frame.layout.intercept,
    response,
    weights,
    offset,
  };
}
