import { type BoostOptions, boost, type Model, type Table } from "foldwise";
import { benchmark, type Case, type Peer, THREADS } from "../case.ts";
import { type Shape, simulate } from "../tables.ts";

const SETTINGS = { trees: 200, leaves: 31, learningRate: 0.1, minLeaf: 20, l2: 1 };

function peers(job: "fit" | "predict" | "row", options: BoostOptions = {}): Peer[] {
  const settings = { ...SETTINGS, ...options, job };
  return ["lightgbm", "xgboost"].map((name) => ({
    name,
    script: "boost.py",
    settings: { ...settings, package: name },
  }));
}

/** The last fifth of the rows is for scoring only. */
function parts(table: Table): { train: Table; test: Table } {
  const rows = Int32Array.from({ length: table.rowCount }, (_row, index) => index);
  const cut = (4 * table.rowCount) / 5;
  return { train: table.take(rows.subarray(0, cut)), test: table.take(rows.subarray(cut)) };
}

/** Root mean squared error, or log loss. */
function score(model: Model, table: Table): number {
  const { test } = parts(table);
  const actual = test.select("y").toObjects();
  const losses =
    model.task === "regression"
      ? model.predict(test).map((value, row) => (Number(value) - Number(actual[row].y)) ** 2)
      : model.probabilities(test).map((shares, row) => -Math.log(shares?.[String(actual[row].y)] ?? 0));
  const mean = losses.reduce((sum, loss) => sum + loss, 0) / losses.length;
  return model.task === "regression" ? Math.sqrt(mean) : mean;
}

function fitting(name: string, shape: Shape, options: BoostOptions = {}): Case {
  return benchmark({
    name,
    target: 2,
    data: () => simulate({ ...shape, rows: (5 * shape.rows) / 4 }),
    prepare: (table) => parts(table).train,
    run: (_table, train) => boost("y ~ .", { ...SETTINGS, ...options }).fit(train, { threads: THREADS }),
    score,
    peers: peers("fit", options),
  });
}

const fitForPrediction = (table: Table): Promise<Model> =>
  boost("y ~ .", SETTINGS).fit(parts(table).train, { threads: THREADS });

export const cases = [
  fitting("regression, 100,000 × 30", { rows: 100_000, columns: 30 }),
  fitting("two classes, 100,000 × 30", { rows: 100_000, columns: 30, classes: 2 }),
  fitting("regression, 1,000,000 × 30", { rows: 1_000_000, columns: 30 }),
  fitting("two classes, 1,000,000 × 30", { rows: 1_000_000, columns: 30, classes: 2 }),
  fitting("five classes, 50,000 × 20", { rows: 50_000, columns: 20, classes: 5 }, { trees: 100 }),
  fitting("categories and gaps, 100,000 × 30", { rows: 100_000, columns: 30, categories: 8, levels: 20, missing: 0.1 }),
  fitting("absolute loss, 100,000 × 30", { rows: 100_000, columns: 30 }, { loss: "absolute" }),
  fitting("wide, 4,000 × 500", { rows: 4000, columns: 500 }, { trees: 50 }),
  fitting("small, 1,000 × 10", { rows: 1000, columns: 10 }),
  benchmark({
    name: "predict 100,000 rows",
    target: 1,
    data: () => simulate({ rows: 100_000, columns: 30 }),
    prepare: fitForPrediction,
    run: (table, model) => model.predict(table),
    peers: peers("predict"),
  }),
  benchmark({
    name: "predict 1,000 rows one by one",
    target: 1,
    data: () => simulate({ rows: 100_000, columns: 30 }),
    prepare: async (table) => ({ model: await fitForPrediction(table), rows: table.toObjects().slice(0, 1000) }),
    run: (_table, { model, rows }) => rows.map((row) => model.predict([row])),
    peers: peers("row"),
  }),
];
