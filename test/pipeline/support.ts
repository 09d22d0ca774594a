import { allRows } from "../../src/common/index.ts";
import { designMatrix, designOf } from "../../src/formula/index.ts";
import { prepare } from "../../src/learner/pipeline/index.ts";
import { table } from "../../src/table/index.ts";

/** Prepares columns, or a table, as a learner that drops incomplete rows would. */
export function prepared(formula, data, { rows, missing = "drop", tasks, reserved = [], seed = 1, ...options } = {}) {
  const given = "rowCount" in data ? data : table(data);
  const recipe = {
    owner: "learner",
    formula,
    options,
    tasks: tasks ?? ["regression", "classification"],
    missing,
    reserved,
    seed,
  };
  return prepare(recipe, given, rows ? Int32Array.from(rows) : allRows(given.rowCount));
}

/** The design matrix as one array for each column. */
export function designColumns(frame, rows = allRows(frame.rowCount), options = {}) {
  const design = designOf(frame.layout, options);
  const matrix = designMatrix(design, frame, rows);
  return design.names.map((_, column) => [...matrix.subarray(column * rows.length, (column + 1) * rows.length)]);
}

export const designNames = (...given) => designOf(prepared(...given).pipeline.layout).names;

export const featureNames = ({ pipeline }) => pipeline.layout.features.map(({ name }) => name);

/** The code and message of what `action` throws. */
export function failure(action) {
  try {
    action();
  } catch (error) {
    return `${error.code}: ${error.message}`;
  }
  throw new Error("Nothing was thrown.");
}
