import * as v from "valibot";
import { type StoredSchema, storedCount, storedNumber } from "../common/index.ts";
import { finiteNumberSchema, type Layout, layoutSchema, levelCountOf, UNSEEN } from "../formula/index.ts";
import type { Derivation, FittedStep } from "./fitted.ts";

export function fittedStepSchema(): StoredSchema<FittedStep> {
  const from = storedCount();
  const numbers = v.instance(Float64Array);
  const derivation = v.variant("op", [
    v.object({ op: v.picklist(["keep", "isMissing", "component"]), from }),
    v.object({ op: v.literal("fill"), from, value: finiteNumberSchema() }),
    v.object({ op: v.literal("scale"), from, center: storedNumber(), scale: storedNumber() }),
    v.object({ op: v.literal("recode"), from, codes: v.instance(Int32Array), unseen: v.number() }),
  ]);
  const projection = v.object({ features: v.array(from), centers: numbers, scales: numbers, loadings: numbers });
  return v.object({
    step: v.string(),
    layout: layoutSchema(),
    derivations: v.array(derivation),
    projection: v.optional(projection),
  });
}

/** The counts are of the levels before and after, with −1 for a numeric feature and undefined for none at all. */
function isSoundDerivation(
  derivation: Derivation,
  before: number | undefined,
  after: number,
  componentCount: number,
): boolean {
  const isCode = (code: number): boolean => Number.isInteger(code) && code >= 0 && code < after;
  const isCodeOrUnseen = (code: number): boolean => code === UNSEEN || isCode(code);
  switch (derivation.op) {
    case "keep":
      return before === after;
    case "fill":
      return before === after && (after < 0 || isCode(derivation.value));
    case "isMissing":
      return before !== undefined && after < 0;
    case "scale":
      return before === after && after < 0;
    case "recode":
      return (
        after >= 0 &&
        derivation.codes.length === before &&
        derivation.codes.every(isCodeOrUnseen) &&
        isCodeOrUnseen(derivation.unseen)
      );
    case "component":
      return derivation.from < componentCount && after < 0;
  }
}

/** Whether a stored step can be applied to frames of the layout before it, and then gives frames of its own. */
export function canFollow({ layout, derivations, projection }: FittedStep, before: Layout): boolean {
  const counts = before.features.map(levelCountOf);
  const componentCount = projection ? projection.loadings.length / projection.features.length : 0;
  const isSoundProjection =
    !projection ||
    (Number.isInteger(componentCount) &&
      componentCount <= derivations.length &&
      projection.features.every((feature) => counts[feature] === -1) &&
      [projection.centers, projection.scales].every(({ length }) => length === projection.features.length));
  return (
    isSoundProjection &&
    layout.hasOffset === before.hasOffset &&
    derivations.length === layout.features.length &&
    derivations.every((derivation, position) =>
      isSoundDerivation(derivation, counts[derivation.from], levelCountOf(layout.features[position]), componentCount),
    )
  );
}
