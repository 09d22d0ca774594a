import { formatCount, formatNumber } from "../common/index.ts";
import { type Content, html, type Markup } from "./html.ts";

const MODELS = new Map([
  ["boost", "boosted trees"],
  ["elasticNet", "an elastic net"],
  ["forest", "a random forest"],
  ["glm", "a generalised linear model"],
  ["knn", "nearest neighbours"],
  ["lasso", "the lasso"],
  ["lda", "linear discriminant analysis"],
  ["linear", "linear regression"],
  ["logistic", "logistic regression"],
  ["neuralNet", "a neural network"],
  ["qda", "quadratic discriminant analysis"],
  ["ridge", "ridge regression"],
  ["svm", "a support vector machine"],
  ["tree", "a decision tree"],
]);

const METRICS = new Map([
  ["rmse", "Typical error, with large ones counting more"],
  ["mse", "Average squared error"],
  ["mae", "Average error"],
  ["mape", "Average error, as a share of the true value"],
  ["r2", "Share of the variation that is explained"],
  ["accuracy", "Share of rows predicted rightly"],
  ["errorRate", "Share of rows predicted wrongly"],
  ["kappa", "Accuracy beyond chance: 0 is none, 1 is perfect"],
  ["mcc", "Correlation of predicted and true classes"],
  ["balancedAccuracy", "Accuracy if all classes were equally common"],
  ["sensitivity", "Share of the positive rows that are found"],
  ["recall", "Share of the positive rows that are found"],
  ["specificity", "Share of the other rows that are cleared"],
  ["precision", "Share of positive predictions that are right"],
  ["f1", "A balance of precision and sensitivity"],
  ["auc", "How well rows are ranked: 0.5 is chance, 1 is perfect"],
  ["averagePrecision", "Precision, averaged over all thresholds"],
  ["logLoss", "Error of the probabilities, harsh on confident mistakes"],
  ["brier", "Squared error of the probabilities"],
]);

export function modelInWords(family: string): string {
  return MODELS.get(family) ?? family;
}

export function metricInWords(metric: string): string {
  return METRICS.get(metric) ?? "";
}

/** A column or class of the user's, set off from the sentence around it. */
export function named(name: unknown): Markup {
  return html`<bdi class="name">${String(name)}</bdi>`;
}

/** "a, b and c". */
export function listed(items: readonly Content[]): Content {
  return items.map((item, index) => [index > 0 && (index < items.length - 1 ? ", " : " and "), item]);
}

/** Whole percents, except near the ends, where rounding would turn "nearly all" into "all". */
export function percent(share: number): string {
  const rest = Math.min(share, 1 - share);
  if (rest <= 0 || rest >= 0.05) return `${Math.round(100 * share)}%`;
  return `${Number((100 * share).toFixed(Math.max(1, Math.ceil(-Math.log10(100 * rest)))))}%`;
}

/** Three digits, as one would say them. */
export function roughly(value: number): string {
  return value >= 1000 && value < 1e15 ? formatCount(Number(value.toPrecision(3))) : formatNumber(value, 3);
}
