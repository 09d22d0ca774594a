import { counted, formatCount, formatNumber, quote } from "../common/index.ts";
import type { Resampling } from "./plan.ts";

/** What a plan knows about the rows, which every plan nested in it must respect. */
export interface Structure {
  readonly group?: string;
  /** Present when the rows have an order in time. */
  readonly order?: { readonly time?: string; readonly gap?: number };
  /** The columns that the plans gave a role, which `.` leaves out. */
  readonly reserved: readonly string[];
}

export const NO_STRUCTURE: Structure = { reserved: [] };

/** The structure of rows that `plan` holds out, itself inside `outer`. */
export function structureOf(plan: Resampling, outer: Structure = NO_STRUCTURE): Structure {
  const group = "group" in plan ? plan.group : undefined;
  const time = "time" in plan ? plan.time : undefined;
  const foldColumn = plan.method === "folds" && typeof plan.folds === "string" ? plan.folds : undefined;
  const isOrdered = plan.method === "rollingOrigin" || time !== undefined;
  return {
    group: group ?? outer.group,
    order: isOrdered ? { time, gap: "gap" in plan ? plan.gap : undefined } : outer.order,
    reserved: [...new Set([...outer.reserved, group, time, foldColumn])].filter((name) => name !== undefined),
  };
}

/** The plan to use inside an outer one: it keeps the outer groups together, and never trains on the future. */
export function nestedPlan(plan: Resampling, { group, order }: Structure): Resampling {
  if (plan.method === "folds") return plan;
  if (plan.method === "rollingOrigin") return { ...plan, time: plan.time ?? order?.time, gap: plan.gap ?? order?.gap };
  if (plan.method === "holdout" && plan.time !== undefined) return plan;
  if (order) return { method: "rollingOrigin", ...order, folds: originCount(plan) };
  if (group === undefined) return plan;
  return plan.method === "outOfBag" ? { method: "kFold", k: 10, group } : { ...plan, group: plan.group ?? group };
}

function originCount(plan: Resampling): number | undefined {
  if (plan.method === "kFold") return plan.k;
  return plan.method === "holdout" ? 1 : undefined;
}

/** A plan in words, such as "10-fold cross-validation, repeated 3 times". */
export function describePlan(plan: Resampling): string {
  const parts = [methodText(plan)];
  if ("repeats" in plan && plan.repeats && plan.repeats > 1) parts.push(`repeated ${formatCount(plan.repeats)} times`);
  if ("group" in plan && plan.group !== undefined) parts.push(`grouped by ${quote(plan.group)}`);
  if ("time" in plan && plan.time !== undefined) parts.push(`in order of ${quote(plan.time)}`);
  return parts.join(", ");
}

function methodText(plan: Resampling): string {
  switch (plan.method) {
    case "kFold":
      return `${plan.k}-fold cross-validation`;
    case "leaveOneOut":
      return "leave-one-out cross-validation";
    case "holdout": {
      const share = `${formatNumber(100 * (plan.train ?? 0.8))}%`;
      return `holdout, training on ${plan.trainCount ? counted(plan.trainCount, "row") : share}`;
    }
    case "bootstraps":
      return `${counted(plan.count, "bootstrap sample")}, ${plan.estimate === ".632" ? ".632" : "out-of-bag"} estimate`;
    case "rollingOrigin":
      return "rolling origin";
    case "folds":
      return "cross-validation on given folds";
    case "outOfBag":
      return "out-of-bag predictions";
  }
}
