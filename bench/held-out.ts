import { evaluate, type Model, type Table } from "foldwise";

/** The last rows of a table, on which a flexible model is scored. */
export const TEST_ROWS = 5000;

export function trainingRows(table: Table): number[] {
  return Array.from({ length: table.rowCount - TEST_ROWS }, (_row, index) => index);
}

/** The accuracy, or the root mean squared error. */
export function testScore(model: Model, table: Table): number {
  const rows = Array.from({ length: TEST_ROWS }, (_row, index) => table.rowCount - 1 - index);
  return evaluate(model, table.take(rows)).metrics[model.task === "regression" ? "rmse" : "accuracy"];
}
