import * as v from "valibot";
import { type StoredSchema, storedLabel } from "../../common/index.ts";
import {
  areDistinct,
  encodingSchema,
  expressionSchema,
  type Layout,
  layoutSchema,
  levelCountOf,
  readsOnly,
} from "../../formula/index.ts";
import { canFollow, fittedStepSchema } from "../../steps/index.ts";
import { storedColumnSchema } from "../../table/index.ts";
import type { Target } from "../family.ts";
import type { Pipeline } from "./recipe.ts";

function isSoundTarget({ task, classes, positive }: Target): boolean {
  return (
    (task === "regression") === (classes.length === 0) &&
    positive >= -1 &&
    positive < classes.length &&
    areDistinct(classes)
  );
}

function haveSameShape(first: Layout, second: Layout): boolean {
  return (
    first.hasOffset === second.hasOffset &&
    first.features.length === second.features.length &&
    first.features.every((feature, position) => levelCountOf(feature) === levelCountOf(second.features[position]))
  );
}

function fitsTogether({ inputs, encoding, steps, layout, inverse = [] }: Pipeline): boolean {
  const layouts = [encoding.layout, ...steps.map((step) => step.layout)];
  return (
    areDistinct(inputs.map(({ name }) => name)) &&
    readsOnly(encoding, inputs) &&
    steps.every((step, position) => canFollow(step, layouts[position])) &&
    haveSameShape(layout, layouts[steps.length]) &&
    inverse.every(({ op }) => op !== "matches")
  );
}

/** Accepts only a pipeline with which `replay` ends, stays within its arrays, and gives a frame of its layout's shape. */
export function pipelineSchema(): StoredSchema<Pipeline> {
  const target: StoredSchema<Target> = v.object({
    task: v.picklist(["regression", "classification"]),
    name: v.string(),
    classes: v.array(storedLabel()),
    positive: v.pipe(v.number(), v.integer()),
  });
  const pipeline: StoredSchema<Pipeline> = v.object({
    inputs: v.array(storedColumnSchema()),
    encoding: encodingSchema(),
    steps: v.array(fittedStepSchema()),
    layout: layoutSchema(),
    target: v.pipe(target, v.check(isSoundTarget, "classes that suit the task")),
    inverse: v.optional(expressionSchema()),
  });
  // Unlike `check`, this waits until every part has passed its own checks.
  return v.pipe(
    pipeline,
    v.rawCheck(({ dataset, addIssue }) => {
      if (dataset.typed && !dataset.issues && !fitsTogether(dataset.value))
        addIssue({ message: "parts that fit together" });
    }),
  );
}
