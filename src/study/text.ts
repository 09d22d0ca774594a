import { alignColumns, counted, formatCount, formatNumber, withNotes } from "../common/index.ts";
import { confusionCountsText, confusionMatrix, formatInterval } from "../metrics/index.ts";
import { candidateText, type Tuning } from "../validation/index.ts";
import type { Study } from "./study.ts";

const MOST_CLASSES_TABULATED = 10;

/** Such as "knn (k = 9)". */
export function winnerText({ model }: Study): string {
  const chosen = candidateText((model as { tuning?: Tuning }).tuning?.options ?? {});
  return chosen ? `${model.family} (${chosen})` : model.family;
}

function testTable({ model, comparison, evaluation, baseline }: Study): string {
  const names = new Set([comparison.metric, ...Object.keys(evaluation.metrics)]);
  const lines = [...names].map((name) => {
    const interval = evaluation.intervals?.[name];
    return [
      name,
      formatNumber(evaluation.metrics[name]),
      interval && !Number.isNaN(interval.lower) ? formatInterval(interval) : "",
      formatNumber(baseline.metrics[name]),
    ];
  });
  return alignColumns([["", model.family, "95% interval", "baseline"], ...lines]);
}

function confusionTable({ model, evaluation }: Study): string | undefined {
  if (model.task === "regression" || model.classes.length > MOST_CLASSES_TABULATED) return undefined;
  return confusionCountsText(confusionMatrix(evaluation));
}

export function studyText(study: Study): string {
  const { model, train, test, comparison, evaluation, cautions, notes, seed } = study;
  return [
    `${model.formula}\n${counted(train.rowCount, "row")} to learn from and ${formatCount(test.rowCount)} set aside for the test, with seed ${seed}`,
    String(comparison),
    `Winner: ${winnerText(study)}, scored once on ${counted(evaluation.rowCount, "test row")}`,
    testTable(study),
    confusionTable(study),
    withNotes([], [...model.notes.filter((note) => !notes.includes(note)), ...evaluation.notes]),
    cautions.map(({ message }) => `Caution: ${message}`).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
