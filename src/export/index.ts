import { FoldwiseError } from "../common/index.ts";
import type { Model } from "../learner/index.ts";

export interface ExportOptions {
  readonly to: "ts" | "sql";
}

/** A model as source code that predicts without Foldwise. */
export function exportModel(model: Model, { to }: ExportOptions): string {
  throw new FoldwiseError("unsupported", `A ${model.family} model cannot be exported to ${to}.`);
}
