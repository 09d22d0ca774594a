// Never run: a strict compiler must accept this file, and so must find each expected error.
import {
  boost,
  crossValidate,
  forest,
  kFold,
  type Label,
  lasso,
  linear,
  loadModel,
  logistic,
  type Model,
  readTable,
  study,
  tree,
  tuned,
} from "foldwise";
import { plot } from "foldwise/plot";
import * as queue from "foldwise/queue";
import { report } from "foldwise/report";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): { is<Expected>(proof: Same<Actual, Expected>): void };

const cars = await readTable("auto.csv");

const numbers = await tree("mpg ~ .", { task: "regression" }).fit(cars);
typeOf(numbers.predict(cars)[0]).is<number | null>(true);
typeOf(numbers.task).is<"regression">(true);
typeOf((await forest("origin ~ .", { task: "classification" }).fit(cars)).predict(cars)[0]).is<Label | null>(true);
typeOf((await linear("mpg ~ .").fit(cars)).predict(cars)[0]).is<number | null>(true);
typeOf((await lasso("mpg ~ .", { task: "regression" }).fit(cars)).predict(cars)[0]).is<number | null>(true);
typeOf((await loadModel<Model<"regression">>("mpg.foldwise")).predict(cars)[0]).is<number | null>(true);
// @ts-expect-error A logistic regression has no such task.
logistic("origin ~ .", { task: "regression" });
// @ts-expect-error A tree has no such option.
tree("mpg ~ .", { trees: 10 });

const tunedTree = await tuned(tree("mpg ~ .", { task: "regression" }), { grid: { cp: [0.01, 0.1] } }).fit(cars);
typeOf(tunedTree.predict(cars)[0]).is<number | null>(true);
tuned(boost("mpg ~ ."), { grid: [{ trees: 10 }, { trees: 20 }] });
// @ts-expect-error A grid takes only its learner's options.
tuned(tree("mpg ~ ."), { grid: { mtry: [1, 2] } });
// @ts-expect-error So does a grid that has some of them too.
tuned(tree("mpg ~ ."), { grid: { cp: [0.1], mtry: [1, 2] } });
// @ts-expect-error So does a list of candidates.
tuned(tree("mpg ~ ."), { grid: [{ mtry: 1 }] });
// @ts-expect-error Its values have the option's type.
tuned(tree("mpg ~ ."), { grid: { cp: ["small"] } });

typeOf((await crossValidate(linear("mpg ~ ."), cars, { resampling: kFold(5) })).metrics.rmse.mean).is<number>(true);
const result = await study(cars, "mpg");
typeOf(report(result)).is<string>(true);
plot(result.comparison);
Object.keys(queue);
