import { type SvmOptions, svm } from "foldwise";
import { benchmark, type Case, THREADS } from "../case.ts";
import { TEST_ROWS, testScore, trainingRows } from "../held-out.ts";
import { type Shape, simulate } from "../tables.ts";

/** The peers fit no probabilities, which would take them about five times as long. Ours always does. */
function machine(shape: Shape, options: SvmOptions = {}): Case {
  const { kernel = "radial", cost = 1 } = options;
  const task = shape.classes ? `${shape.classes} classes` : "regression";
  return benchmark({
    name: `svm ${kernel} ${shape.rows} x ${shape.columns}, ${task}, cost ${cost}`,
    target: 2,
    data: () => simulate({ ...shape, rows: shape.rows + TEST_ROWS }),
    prepare: trainingRows,
    run: (table, rows) => svm("y ~ .", options).fit(table.take(rows), { threads: THREADS }),
    score: testScore,
    peers: [
      { name: "scikit-learn", script: "svm.py", settings: { kernel, cost, rows: shape.rows } },
      { name: "e1071", script: "svm.R", settings: { kernel, cost, rows: shape.rows } },
    ],
  });
}

export const cases: Case[] = [
  machine({ rows: 10_000, columns: 20, classes: 2 }),
  machine({ rows: 10_000, columns: 20 }),
  machine({ rows: 10_000, columns: 20, classes: 4 }),
  machine({ rows: 10_000, columns: 20, classes: 2 }, { cost: 10 }),
  machine({ rows: 10_000, columns: 20, classes: 2 }, { kernel: "linear" }),
  machine({ rows: 10_000, columns: 20, classes: 2 }, { kernel: "polynomial" }),
  machine({ rows: 500, columns: 10, classes: 2 }),
  machine({ rows: 30_000, columns: 8, classes: 2 }),
];
