import * as v from "valibot";
import { storedCount } from "../common/index.ts";
import { checkSpecOptions, familyOf, type ModelRecord, pipelineSchema } from "../learner/index.ts";
import { additionsSchema } from "../validation/index.ts";

/** The record that a file's body holds, or an error that says which part of it no fit could have made. */
export function checkRecord(body: unknown): ModelRecord {
  const formula = v.union([
    v.string(),
    v.object({ response: v.string(), predictors: v.optional(v.array(v.string())) }),
  ]);
  const record = v.parse(
    v.object({
      spec: v.object({ family: v.string(), formula, options: v.unknown() }),
      pipeline: pipelineSchema(),
      state: v.unknown(),
      rowCount: storedCount(),
      notes: v.array(v.string()),
      trainedOn: v.object({ source: v.string(), bits: v.instance(Uint8Array) }),
      additions: v.optional(additionsSchema()),
    }),
    body,
    { abortEarly: true },
  );
  const family = familyOf(record.spec);
  const { layout, target } = record.pipeline;
  v.parse(v.picklist(family.tasks), target.task);
  return {
    ...record,
    spec: { ...record.spec, options: checkSpecOptions(family, record.spec.options) },
    state: v.parse(family.stateSchema(layout, target), record.state, { abortEarly: true }),
  };
}
