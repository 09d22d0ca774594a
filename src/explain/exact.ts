import { evaluateExpression, sourcesOf } from "../formula/index.ts";
import { type Contributions, coreOf, familyOf, type Model } from "../learner/index.ts";
import { type Inputs, inputTable } from "./inputs.ts";

/** Contributions by original column, for the rows that can be predicted. */
export interface ByColumn extends Contributions {
  readonly rows: Int32Array;
}

/** Whether the family splits its predictions exactly, among features that can each be traced to their columns. */
export function hasExactContributions({ record }: Model): boolean {
  const { layout, encoding } = record.pipeline;
  const written = new Set(encoding.layout.features.map(({ name }) => name));
  // A principal component mixes columns in unequal parts, so sharing it out evenly would mislead.
  const isTraceable = layout.features.every(({ name, sources }) => sources.length === 1 || written.has(name));
  return isTraceable && familyOf(record.spec).contributions !== undefined;
}

/** A feature that is computed from several columns, as `I(a / b)` is, gives each an equal share. */
export function exactContributions(model: Model, inputs: Inputs): ByColumn {
  const { spec, pipeline } = model.record;
  const { fit } = coreOf(model);
  const table = inputTable(model, inputs);
  const { frame, rows } = fit.encode(table);
  const byFeature = familyOf(spec).contributions?.(fit, frame, rows) as Contributions;
  const { features } = pipeline.layout;
  const [outputs, width] = [byFeature.baseline.length, table.names.length];
  const positions = new Map(table.names.map((name, position) => [name, position]));
  const values = new Float64Array(rows.length * outputs * width);
  const share = (sources: readonly string[], valueAt: (slot: number) => number): void => {
    for (const source of sources) {
      const column = positions.get(source) as number;
      for (let slot = 0; slot < rows.length * outputs; slot++)
        values[slot * width + column] += valueAt(slot) / sources.length;
    }
  };
  for (const [feature, { sources }] of features.entries()) {
    share(sources, (slot) => byFeature.values[slot * features.length + feature]);
  }
  // An offset that is added to every class's score alike changes nothing.
  for (const offset of outputs === 1 ? pipeline.encoding.offsets : []) {
    const added = evaluateExpression(offset, table);
    share(sourcesOf([offset]), (slot) => added[rows[slot]]);
  }
  const isTransformed = byFeature.scale === "response" && pipeline.inverse !== undefined;
  return { scale: isTransformed ? model.response : byFeature.scale, baseline: byFeature.baseline, values, rows };
}
