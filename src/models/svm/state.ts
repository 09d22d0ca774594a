import * as v from "valibot";
import { type StoredSchema, storedNumber } from "../../common/index.ts";
import type { Layout } from "../../formula/index.ts";
import type { Target } from "../../learner/index.ts";
import { type Units, unitsSchema } from "../standardized/index.ts";
import { svmDesign } from "./options.ts";
import type { Sigmoid } from "./probability.ts";

/** One decision function: the intercept, plus each coefficient times the kernel's value at its support vector. */
export interface Machine {
  readonly supports: Int32Array;
  readonly coefficients: Float64Array;
  readonly intercept: number;
  /** Flat in regression. */
  readonly sigmoid: Sigmoid;
}

export interface SvmState {
  readonly units: Units;
  /** The support vectors of all machines, in standard units, one after another. */
  readonly vectors: Float64Array;
  /** The row of the table that each came from. */
  readonly rows: Int32Array;
  /** One in regression, else one for each of `pairsOf(target)`. */
  readonly machines: readonly Machine[];
}

/** Every two classes. A positive decision value speaks for the second. */
export function pairsOf({ classes, positive }: Target): [number, number][] {
  if (classes.length === 2 && positive === 0) return [[1, 0]];
  const all = [...classes.keys()];
  return all.flatMap((first) => all.slice(first + 1).map((second): [number, number] => [first, second]));
}

export function stateSchema(layout: Layout, { task, classes }: Target): StoredSchema<SvmState> {
  const design = svmDesign(layout);
  const machine = v.object({
    supports: v.instance(Int32Array),
    coefficients: v.instance(Float64Array),
    intercept: storedNumber(),
    sigmoid: v.object({ slope: storedNumber(), shift: storedNumber() }),
  });
  const isConsistent = ({ vectors, rows, machines }: SvmState): boolean =>
    vectors.length === rows.length * design.width &&
    machines.length === (task === "regression" ? 1 : (classes.length * (classes.length - 1)) / 2) &&
    machines.every(
      ({ supports, coefficients }) => supports.length === coefficients.length && supports.every((at) => at in rows),
    );
  const parts: StoredSchema<SvmState> = v.object({
    units: unitsSchema(design),
    vectors: v.instance(Float64Array),
    rows: v.instance(Int32Array),
    machines: v.array(machine),
  });
  return v.pipe(parts, v.check(isConsistent, "machines that match the support vectors"));
}
