import { counted, formatNumber } from "../../common/index.ts";
import { describeP, printCoefficients, printCriteria } from "../regression/index.ts";
import { type GlmFit, glmFields } from "./fields.ts";

export function summarizeGlm(fit: GlmFit): string {
  const fields = glmFields(fit);
  const { distribution, link, likelihoodRatio: test } = fields;
  const { firth } = fit.options;
  const isEstimated = fit.state.dispersion !== undefined;
  const freedom = (df: number): string => `on ${counted(df, "degree")} of freedom`;
  const kind = [
    `Family: ${distribution}, ${link} link`,
    firth && "with Firth's penalty",
    distribution === "multinomial" && `each class against ${fit.target.classes[0]}`,
  ];
  const figures = [
    isEstimated && `Dispersion: ${formatNumber(fields.dispersion)}`,
    `Null deviance: ${formatNumber(fields.nullDeviance, 5)} ${freedom(fields.dfNull)}`,
    `Residual deviance: ${formatNumber(fields.deviance, 5)} ${freedom(fields.dfResidual)}`,
    test &&
      `${firth ? "Penalised likelihood" : "Likelihood"} ratio: ${formatNumber(test.statistic)} ${freedom(test.df)}, ${describeP(test.p)}`,
    printCriteria(fields),
    `Iterations: ${fields.iterations}`,
  ];
  return [
    kind.filter(Boolean).join(", "),
    printCoefficients(fields.coefficients, isEstimated ? "t" : "z", link === "logit"),
    figures.filter(Boolean).join("\n"),
  ].join("\n\n");
}
