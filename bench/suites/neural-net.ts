import { type NeuralNetOptions, neuralNet } from "foldwise";
import { benchmark, type Case, THREADS } from "../case.ts";
import { TEST_ROWS, testScore, trainingRows } from "../held-out.ts";
import { type Shape, simulate } from "../tables.ts";

/** Every contender has the same network, penalty and number of iterations. nnet has one logistic layer and no batches. */
function network(shape: Shape, options: NeuralNetOptions): Case {
  const task = shape.classes ? `${shape.classes} classes` : "regression";
  const settings = { ...options, rows: shape.rows };
  return benchmark({
    name: `network ${options.solver} ${options.hidden} ${options.activation}, ${shape.rows} x ${shape.columns}, ${task}`,
    target: 2,
    data: () => simulate({ ...shape, rows: shape.rows + TEST_ROWS }),
    prepare: trainingRows,
    run: (table, rows) => neuralNet("y ~ .", options).fit(table.take(rows), { threads: THREADS }),
    score: testScore,
    peers: [
      { name: "scikit-learn", script: "neural-net.py", settings },
      ...(options.solver === "lbfgs" ? [{ name: "nnet", script: "neural-net.R", settings }] : []),
    ],
  });
}

const whole = { solver: "lbfgs", hidden: [10], activation: "logistic", decay: 0.3, iterations: 100 } as const;
const batched = {
  solver: "adam",
  activation: "relu",
  decay: 0.3,
  iterations: 30,
  batchSize: 200,
  learningRate: 0.003,
  earlyStopping: false,
} as const;

export const cases: Case[] = [
  network({ rows: 10_000, columns: 20, classes: 2 }, whole),
  network({ rows: 10_000, columns: 20 }, whole),
  network({ rows: 500, columns: 10, classes: 3 }, whole),
  network({ rows: 10_000, columns: 20, classes: 2 }, { ...batched, hidden: [32] }),
  network({ rows: 10_000, columns: 20, classes: 2 }, { ...batched, hidden: [100] }),
  network({ rows: 10_000, columns: 20, classes: 4 }, { ...batched, hidden: [64, 32] }),
  network({ rows: 100_000, columns: 20 }, { ...batched, hidden: [32], iterations: 10 }),
];
