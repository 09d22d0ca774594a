import { evaluate, folds, knn, type Table, tuned } from "foldwise";
import { benchmark, type Case, type Peer, THREADS } from "../case.ts";
import { simulate } from "../tables.ts";

const grid = Array.from({ length: 20 }, (_k, index) => 5 + 2 * index);
const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_row, index) => from + index);

/** Its own choice of search, and brute force where that choice is a tree that may be slower. */
function scikitLearn(name: string, columns: number, settings: object): Peer[] {
  const algorithms = columns >= 8 && columns <= 15 ? ["auto", "brute"] : ["auto"];
  return algorithms.map((algorithm) => ({
    name: `${name}, ${algorithm}`,
    script: "knn.py",
    settings: { ...settings, algorithm },
  }));
}

function prediction(trainingRows: number, queries: number, columns: number): Case {
  const queriesOf = (table: Table): Table => table.take(range(trainingRows, table.rowCount));
  return benchmark({
    name: `predict ${queries} rows from ${trainingRows} × ${columns}`,
    target: 1,
    data: () => simulate({ rows: trainingRows + queries, columns, classes: 2 }),
    prepare: async (table) => ({
      model: await knn("y ~ .").fit(table.take(range(0, trainingRows))),
      rows: queriesOf(table),
    }),
    run: (_table, { model, rows }) => ({ model, predicted: model.predict(rows) }),
    score: ({ model }, table) => evaluate(model, queriesOf(table)).metrics.accuracy,
    peers: scikitLearn("scikit-learn", columns, { trainingRows }),
  });
}

export const cases: Case[] = [
  benchmark({
    name: "tune k over 20 values, 10000 × 10",
    target: 5,
    data: () => simulate({ rows: 10_000, columns: 10, classes: 2 }),
    run: (table) => {
      const resampling = folds(range(0, table.rowCount).map((row) => row % 10));
      return tuned(knn("y ~ ."), { grid: { k: grid }, resampling }).fit(table, { threads: THREADS });
    },
    score: ({ tuning }) => tuning.candidates[tuning.best].metrics.accuracy.mean,
    peers: [...scikitLearn("GridSearchCV", 10, { grid }), { name: "caret", script: "caret-knn.R", settings: { grid } }],
  }),
  prediction(100_000, 100_000, 2),
  prediction(100_000, 20_000, 5),
  prediction(10_000, 10_000, 10),
  prediction(20_000, 5000, 50),
  prediction(10_000, 2000, 500),
];
