import { random } from "../../src/index.ts";
import { loadCatalogue } from "../../src/study/index.ts";

/**
 * What the suite may assume of a family beyond the invariants of all. A family that is not listed is taken to be
 * random and to depend on units, and runs with its default options.
 * - deterministic: the order of the training rows and the spelling of the classes do not matter.
 * - unitFree: shifting or rescaling a column does not matter.
 * - repeatsRows: a whole weight is the same as repeating the row.
 * - tolerance: for a solver that stops at a looser tolerance than rounding error.
 */
const regression = { deterministic: true, unitFree: true, repeatsRows: true };
const penalized = { deterministic: true, repeatsRows: true, options: { lambda: 0.02 }, tolerance: 1e-4 };
const traits = {
  baseline: regression,
  linear: regression,
  logistic: regression,
  glm: regression,
  lasso: penalized,
  ridge: penalized,
  elasticNet: penalized,
  lda: { deterministic: true, unitFree: true },
  qda: { deterministic: true, unitFree: true },
  knn: { deterministic: true, unitFree: true },
  tree: { deterministic: true, unitFree: true },
  forest: { unitFree: true, options: { trees: 40 } },
  svm: { unitFree: true, options: { tolerance: 1e-8 }, tolerance: 1e-4 },
  boost: { unitFree: true, options: { trees: 30 } },
};

const responses = { regression: ["amount"], classification: ["answer", "kind"] };

/** Every family of the catalogue, once for each kind of response that it takes. */
export const subjects = (await loadCatalogue()).flatMap((factory) => {
  const { name, tasks } = factory.family;
  const { options, tolerance = 1e-6, ...known } = traits[name] ?? {};
  return tasks.flatMap((task) =>
    responses[task].map((response) => ({
      name: `${name} of ${response}`,
      family: name,
      task,
      response,
      tolerance,
      ...known,
      learner: (more = {}, predictors = "a + b + c + group") =>
        factory(`${response} ~ ${predictors}`, { ...options, ...more }),
    })),
  );
});

/** Noisy rows with a numeric response, one of two classes and one of three. */
export function sampleRows(count, seed) {
  const stream = random(seed);
  return Array.from({ length: count }, () => {
    const [a, b, c] = stream.normal(3);
    const level = stream.below(3);
    const signal = () => 1.5 * a - b + 0.7 * level + 1.5 * stream.normal();
    const score = signal();
    return {
      a,
      b,
      c,
      group: ["north", "south", "west"][level],
      amount: 10 + signal(),
      answer: signal() > 0.7 ? "yes" : "no",
      kind: score < -0.3 ? "low" : score < 1.6 ? "middle" : "top",
      times: 1 + stream.below(3),
    };
  });
}

/** Everything that a model says of some rows, as one list of numbers. */
export function numbersOf(model, rows, classes = model.classes) {
  if (model.task === "regression") return [...model.predict(rows)];
  return model.probabilities(rows).flatMap((shares) => classes.map((label) => shares?.[label] ?? null));
}
