import * as v from "valibot";
import type { StoredSchema } from "../common/index.ts";
import { createModel, type Model, type ModelRecord, type Training } from "../learner/index.ts";
import type { Scored } from "../metrics/index.ts";
import { type Calibration, calibrationSchema, calibrationText, intervalPredictor } from "./conformal/intervals.ts";
import { presentTuning, type Tuning, tuningSchema, tuningText } from "./tuning/tuning.ts";

/** What resampling adds to a model's record. */
export interface Additions {
  readonly tuning?: Tuning;
  readonly conformal?: Calibration;
}

/** Checks the `additions` of a record that was read from a file. */
export function additionsSchema(): StoredSchema<Additions> {
  return v.object({ tuning: v.optional(tuningSchema()), conformal: v.optional(calibrationSchema()) });
}

/** The model of a record, with the fields that its additions give. */
export function openModel(
  record: ModelRecord,
  fresh: { readonly training?: Training; readonly scored?: Scored } = {},
): Model {
  const { tuning, conformal }: Additions = record.additions ?? {};
  const fields = {
    ...(tuning && { tuning: presentTuning(tuning, fresh.scored) }),
    ...(conformal && { predictInterval: intervalPredictor(conformal, (rows) => model.predict(rows)) }),
  };
  const summary = (): string =>
    [tuning && tuningText(tuning), conformal && calibrationText(conformal)].filter(Boolean).join("\n\n");
  const model: Model = createModel(record, { training: fresh.training, addition: { fields, summary } });
  return model;
}
