import { formatNumber } from "../../common/index.ts";
import { describeUnseen, type Model, observedResponse } from "../../learner/index.ts";
import type { Study } from "../../study/index.ts";
import { type Cell, cellAt, cellText } from "../../table/index.ts";
import type { Example, Input, Prediction } from "../protocol.ts";

const MOST_LEVELS_SUGGESTED = 500;
const MOST_EXAMPLES = 50;
const MOST_CLASSES_SHOWN = 8;

export function inputsOf({ model, train }: Study): Input[] {
  return model.inputs.map(({ name, type }) => {
    const column = train.stored(name);
    return { name, type, levels: column.type === "category" ? column.levels.slice(0, MOST_LEVELS_SUGGESTED) : [] };
  });
}

export function examplesOf({ model, test }: Study): Example[] {
  const { column } = observedResponse(model.formula, test);
  return Array.from({ length: Math.min(MOST_EXAMPLES, test.rowCount) }, (_, position) => {
    // Spread evenly, since a sorted file would otherwise show one class only.
    const row = Math.floor(position * Math.max(1, test.rowCount / MOST_EXAMPLES));
    return {
      cells: model.inputs.map(({ name }) => cellAt(test.stored(name), row)),
      actual: cellText(cellAt(column, row) ?? ""),
    };
  });
}

export function predictionOf(model: Model, cells: readonly Cell[]): Prediction {
  const rows = [Object.fromEntries(model.inputs.map(({ name }, position) => [name, cells[position]]))];
  const predictions = model.predict(rows);
  const [value] = predictions;
  if (value === null) {
    return { text: "none", probabilities: [], note: "This model needs a usable value in every field." };
  }
  const note = predictions.unseen.length > 0 ? describeUnseen(predictions.unseen) : "";
  if (model.task === "regression") return { text: formatNumber(value as number), probabilities: [], note };
  const probabilities = Object.entries(model.probabilities(rows)[0] ?? {}).sort(
    (first, second) => second[1] - first[1],
  );
  return { text: String(value), probabilities: probabilities.slice(0, MOST_CLASSES_SHOWN), note };
}
