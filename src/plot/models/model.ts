import type { Model } from "../../learner/index.ts";
import { refuse } from "../drawing/figure.ts";

/** By its shape, so that a model from another copy of the library counts too. */
export function isModel(subject: unknown): subject is Model {
  return (
    typeof (subject as Partial<Model> | null | undefined)?.predict === "function" && "family" in (subject as Model)
  );
}

/** A fitted model that has `field`. `expected` says which models do. */
export function modelWith<Fields>(
  owner: string,
  subject: unknown,
  field: keyof Fields,
  expected: string,
): Model & Fields {
  if (isModel(subject) && field in subject) return subject as Model & Fields;
  return refuse(owner, `a fitted ${expected}${isModel(subject) ? `, and this model is a ${subject.family}` : ""}`);
}
