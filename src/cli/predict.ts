import { counted } from "../common/index.ts";
import { describeUnseen, type PredictOptions, type UnseenLevel } from "../learner/index.ts";
import { loadModel } from "../storage/index.ts";
import { csvText, readBatches, type Table } from "../table/index.ts";
import { type ReadFlags, readOptionsOf } from "./flags.ts";
import { type ColumnFlags, predictionTable } from "./prediction-table.ts";
import { print, type Terminal, tellNotes } from "./terminal.ts";

interface PredictFlags extends ReadFlags, ColumnFlags, PredictOptions {
  readonly json?: boolean;
}

/** More distinct levels than this are not counted, which keeps memory constant. */
const MOST_UNSEEN_LEVELS = 1000;

function addUnseen(totals: Map<string, UnseenLevel>, unseen: readonly UnseenLevel[]): void {
  for (const found of unseen) {
    const key = JSON.stringify([found.column, found.level]);
    const earlier = totals.get(key);
    if (earlier || totals.size < MOST_UNSEEN_LEVELS)
      totals.set(key, { ...found, count: found.count + (earlier?.count ?? 0) });
  }
}

function jsonRows(rows: Table, rowsBefore: number): string {
  return rows
    .toObjects()
    .map((row, index) => `${rowsBefore + index === 0 ? "" : ","}\n  ${JSON.stringify(row)}`)
    .join("");
}

export async function predict(terminal: Terminal, file: string, source: string, flags: PredictFlags): Promise<void> {
  const model = await loadModel(file);
  const kept = (flags.keep ?? []).filter((name) => !model.inputs.some((input) => input.name === name));
  const schema = [...model.inputs, ...kept.map((name) => ({ name, type: "category" as const }))];
  const unseen = new Map<string, UnseenLevel>();
  let [rows, unpredicted] = [0, 0];
  let firstBatch: Table | undefined;
  for await (const batch of readBatches(source, { ...readOptionsOf(flags), schema, signal: terminal.signal })) {
    tellNotes(terminal, batch.notes);
    const predictions = model.predict(batch, { unseen: flags.unseen });
    firstBatch ??= batch;
    const isFirst = batch === firstBatch;
    const output = predictionTable(model, batch, predictions, flags, firstBatch);
    await print(
      terminal,
      flags.json ? `${isFirst ? "[" : ""}${jsonRows(output, rows)}` : csvText(output, { header: isFirst }),
    );
    rows += batch.rowCount;
    unpredicted += predictions.filter((prediction) => prediction === null).length;
    addUnseen(unseen, predictions.unseen);
  }
  if (flags.json) await print(terminal, "\n]\n");
  if (unseen.size > 0) tellNotes(terminal, [describeUnseen([...unseen.values()])]);
  if (unpredicted > 0) {
    tellNotes(terminal, [
      `No prediction for ${counted(unpredicted, "row")} with a missing predictor. Fitting with --impute gives one.`,
    ]);
  }
}
