// The opening of the report, for a reader who knows no statistics.
import { counted, formatCount, formatNumber } from "../common/index.ts";
import type { PartialDependence } from "../explain/index.ts";
import { observedResponse } from "../learner/index.ts";
import type { Study } from "../study/index.ts";
import type { Findings } from "./findings.ts";
import { bullets, type Content, html, type Markup, paragraph } from "./html.ts";
import { listed, modelInWords, named, percent, roughly } from "./words.ts";

const MOST_NAMED = 3;
/** A curve has one direction when its net change is this share of all its ups and downs. */
const STEADY_SHARE = 0.8;

/** What is predicted and scored: `y` for `log(y)`. */
export function responseName({ model, test }: Study): string {
  return observedResponse(model.formula, test).name;
}

/** The metric that needs no explaining. */
function plainMetric({ model }: Study): "mae" | "accuracy" {
  return model.task === "regression" ? "mae" : "accuracy";
}

/** Whether neither the folds nor the test show the model to be clearly better than guessing. */
function isWeak({ model, comparison, evaluation, baseline, cautions }: Study): boolean {
  const { metric, direction } = comparison;
  const { lower = Number.NaN, upper = Number.NaN } = evaluation.intervals?.[metric] ?? {};
  const winsTest = direction === "minimize" ? upper < baseline.metrics[metric] : lower > baseline.metrics[metric];
  return model.family === "baseline" || (!winsTest && cautions.some(({ kind }) => kind === "weak"));
}

/** What raises the prediction, where the curve has one clear direction or is over categories. */
function raisingCondition({ columns: [column], grid, curves }: PartialDependence): Content[] {
  if (curves.length !== 1) return [];
  const [{ mean }] = curves;
  const highest = grid[mean.indexOf(Math.max(...mean))][column];
  if (typeof highest !== "number" && !(highest instanceof Date)) return [html`${named(column)} is ${named(highest)}`];
  const change = mean[mean.length - 1] - mean[0];
  const travel = mean.slice(1).reduce((sum, value, index) => sum + Math.abs(value - mean[index]), 0);
  if (!(Math.abs(change) > STEADY_SHARE * travel)) return [];
  const [up, down] = highest instanceof Date ? ["later", "earlier"] : ["higher", "lower"];
  return [html`${named(column)} is ${change > 0 ? up : down}`];
}

function directions({ model }: Study, { curves }: Findings): Content {
  const conditions = curves.flatMap(raisingCondition).map((condition) => ["when ", condition]);
  const effect = model.positive === undefined ? "predicts more" : html`finds ${named(model.positive)} more likely`;
  return conditions.length > 0 && html` It ${effect} ${listed(conditions)}.`;
}

function whatPredicts(study: Study, findings: Findings): Content {
  const { leaders } = findings;
  const response = named(responseName(study));
  if (isWeak(study)) return html`These rows show no clear sign that the other columns help to predict ${response}.`;
  if (leaders.length === 0) return html`No single column stands out in predicting ${response}.`;
  const [first, ...others] = leaders.slice(0, MOST_NAMED).map(named);
  return html`To predict ${response}, the model leans most on ${first}${others.length > 0 && [", then on ", listed(others)]}.${directions(study, findings)}
    These are patterns in the data, and need not be causes.`;
}

/** Accuracy says little when one of two classes is rare, and the AUC in words says more. */
function howWellItRanks({ model: { classes, positive }, evaluation, cautions }: Study): Content {
  const { auc } = evaluation.metrics;
  if (classes.length !== 2 || Number.isNaN(auc) || !cautions.some(({ kind }) => kind === "unbalanced"))
    return undefined;
  return html` Shown one row of each class, it gave the ${named(positive)} one the higher chance of being so
    <strong>${percent(auc)} of the time</strong>, where guessing manages 50%.`;
}

function howWell(study: Study): Content {
  const { model, comparison, evaluation, baseline } = study;
  const metric = plainMetric(study);
  const [score, guessed] = [evaluation.metrics[metric], baseline.metrics[metric]];
  const result = (value: number): string =>
    metric === "mae" ? `off by ${roughly(value)} on average` : `right ${percent(value)} of the time`;
  const { classes, predicted } = baseline.scored;
  const guess = metric === "mae" ? "the average" : named(classes[predicted[0]]);
  const trial = html`On ${counted(evaluation.rowCount, "row")} that it had never seen, it was <strong>${result(score)}</strong>.`;
  if (model.family === "baseline") return html`No model did better than always guessing ${guess}. ${trial}`;
  const tried = comparison.ranking.length - 1;
  const opening = tried === 1 ? "The model is" : `The best of ${formatCount(tried)} models was`;
  return html`${opening} ${modelInWords(model.family)}. ${trial} Always guessing ${guess} would have been ${result(guessed)}.${howWellItRanks(study)}`;
}

function rangeOfResults(study: Study): Content {
  const metric = plainMetric(study);
  const { lower = Number.NaN, upper = Number.NaN } = study.evaluation.intervals?.[metric] ?? {};
  if (Number.isNaN(lower + upper)) return "The test is too small to say how much of this is luck.";
  const range =
    metric === "mae"
      ? `off by ${roughly(lower)} to ${roughly(upper)} on average`
      : `right ${percent(lower)} to ${percent(upper)} of the time`;
  return html`Any test has some luck in it. On many more rows like these, expect it to be <strong>${range}</strong>.`;
}

function rivals({ comparison: { ranking } }: Study): Content {
  const others = ranking.slice(1).filter(({ name }) => name !== "baseline");
  const close = others.filter(({ difference }) => !(difference.lower > 0 || difference.upper < 0));
  if (others.length === 0 || ranking[0].name === "baseline") return undefined;
  if (close.length === 0) return ` It was clearly ahead of the other ${others.length === 1 ? "model" : "models"}.`;
  const many = close.length === others.length ? "the other models" : `${close.length} of the other models`;
  const which = close.length > MOST_NAMED ? many : listed(close.map(({ name }) => modelInWords(name)));
  return html` Its lead over ${which} is small enough to be chance.`;
}

function doubts({ model, comparison, evaluation, baseline, cautions }: Study): Content {
  const { metric, direction } = comparison;
  const [score, guessed] = [evaluation.metrics[metric], baseline.metrics[metric]];
  const isBeaten = model.family !== "baseline" && (direction === "minimize" ? score >= guessed : score <= guessed);
  const messages = cautions.map(({ message }) => message);
  if (isBeaten) {
    const figures = `${metric} ${formatNumber(score)} against ${formatNumber(guessed)}`;
    messages.unshift(`On the test rows the model did no better than guessing (${figures}).`);
  }
  const limit = "The figures hold only for new rows that are like the ones in this table.";
  return messages.length === 0
    ? paragraph(`The checks found nothing suspicious. ${limit}`)
    : bullets([...messages, limit]);
}

export function answerSection(study: Study, findings: Findings): Markup {
  return html`<section class="answer">
<h2>The answer</h2>
<dl>
<dt>What predicts it</dt><dd>${paragraph(whatPredicts(study, findings))}</dd>
<dt>How well</dt><dd>${paragraph(howWell(study))}</dd>
<dt>How sure</dt><dd>${paragraph(rangeOfResults(study), rivals(study))}</dd>
<dt>What to distrust</dt><dd>${doubts(study)}</dd>
</dl>
</section>\n`;
}
