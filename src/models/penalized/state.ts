import * as v from "valibot";
import type { StoredSchema } from "../../common/index.ts";
import type { Layout } from "../../formula/index.ts";
import type { Target } from "../../learner/index.ts";
import { type LinearPredictor, linearPredictorSchema } from "../linear-predictor/index.ts";
import type { PenalizedFamilyName } from "./loss/sample.ts";
import type { Solution } from "./solver/solver.ts";

export interface PenalizedState {
  readonly model: LinearPredictor;
  readonly lambda: number;
  readonly devianceRatio: number;
  /** The default path, about the model's centres. It is worked out when first asked for, or when the model is saved. */
  readonly path?: readonly Solution[];
}

export const LINKS: Record<PenalizedFamilyName, LinearPredictor["link"]> = {
  gaussian: "identity",
  binomial: "logit",
  multinomial: "softmax",
  poisson: "log",
};

export function toLinearPredictor(
  link: LinearPredictor["link"],
  centres: Float64Array,
  solution: Solution,
): LinearPredictor {
  const { intercepts, places } = solution;
  const slopes = new Float64Array(intercepts.length * centres.length);
  for (let index = 0; index < places.length; index++) slopes[places[index]] = solution.slopes[index];
  return { link, coding: "treatment", centres, intercepts, slopes };
}

function isConsistent({ model, path = [] }: PenalizedState): boolean {
  const fits = ({ intercepts, places, slopes }: Solution): boolean =>
    intercepts.length === model.intercepts.length &&
    places.length === slopes.length &&
    places.every((place) => place >= 0 && place < model.slopes.length);
  return model.coding === "treatment" && path.every(fits);
}

export function stateSchema(layout: Layout, target: Target): StoredSchema<PenalizedState> {
  const doubles = v.instance(Float64Array);
  const figures = { lambda: v.number(), devianceRatio: v.number() };
  const solution = v.object({
    ...figures,
    intercepts: doubles,
    places: v.instance(Int32Array),
    slopes: doubles,
    converged: v.boolean(),
  });
  const parts: StoredSchema<PenalizedState> = v.object({
    ...figures,
    model: linearPredictorSchema(layout, target),
    path: v.optional(v.array(solution)),
  });
  return v.pipe(parts, v.check(isConsistent));
}
