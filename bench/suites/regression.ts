import { linear, logistic } from "foldwise";
import { benchmark, type Case, type Peer, THREADS } from "../case.ts";
import { type Shape, simulate } from "../tables.ts";

const shapes: Record<string, Shape> = {
  "100,000 × 30": { rows: 100_000, columns: 30 },
  "1,000,000 × 30": { rows: 1_000_000, columns: 30 },
  "200,000 × 30, 10 of them with 8 levels": { rows: 200_000, columns: 30, categories: 10 },
  "100,000 × 12, 2 of them with 100 levels": { rows: 100_000, columns: 12, categories: 2, levels: 100 },
};

const python = (name: string, model: string): Peer => ({ name, script: "regression.py", settings: { model } });

/** R takes too long on a million rows to be the fastest peer there. */
const inR = (name: string, { rows }: Shape): Peer[] =>
  rows < 1_000_000 ? [{ name, script: "regression.R", settings: { model: name } }] : [];

/** Times the fit and its standard errors. The score is the deviance for each row. */
function regressionCase(name: string, learner: typeof linear | typeof logistic, shape: Shape, peers: Peer[]): Case {
  return benchmark({
    name,
    target: 2,
    data: () => simulate({ ...shape, linear: true }),
    run: async (table) => {
      const { coefficients, deviance } = await learner("y ~ .").fit(table, { threads: THREADS });
      return { coefficients, deviance };
    },
    score: ({ deviance }) => deviance / shape.rows,
    peers,
  });
}

export const cases = Object.entries(shapes).flatMap(([size, shape]) => [
  regressionCase(`least squares, ${size}`, linear, shape, [
    python("scikit-learn LinearRegression", "least-squares"),
    python("scikit-learn Ridge(0), Cholesky", "cholesky"),
    ...inR("lm", shape),
  ]),
  regressionCase(`logistic, ${size}`, logistic, { ...shape, classes: 2 }, [
    python("scikit-learn lbfgs", "lbfgs"),
    python("scikit-learn newton-cholesky", "newton-cholesky"),
    ...inR("glm", shape),
  ]),
]);
