import { counted, FoldwiseError, formatCount } from "../common/index.ts";
import { hashSeed, type Random, random } from "../math/index.ts";
import type { Column, Table } from "../table/index.ts";
import { dealGroups, dealLikeCaret, dealRows } from "./deal.ts";
import { countOfShare, divide, drawWithReplacement, type Population, shuffledUnits } from "./divide.ts";
import type { BootstrapsPlan, DrawOptions, GivenPlan, HoldoutPlan, KFoldPlan, Resampling } from "./plan.ts";
import {
  checkIndexCount,
  listedResamples,
  type Partitions,
  type Resample,
  type Resamples,
  resampleAt,
  resampleCount,
} from "./resamples.ts";
import { rollForward } from "./rolling.ts";
import { structureOf } from "./structure.ts";
import {
  distinctSets,
  membersOf,
  rowsOfUnits,
  type Sets,
  setsByColumn,
  sortKeys,
  strataByColumn,
  unitsOf,
} from "./units.ts";

/** The rows that a plan divides. */
export interface Source {
  readonly table: Table;
  readonly rows: Int32Array;
  /** What is predicted. Classes are the default strata. */
  readonly response?: { readonly column: Column; readonly isClasses: boolean };
  readonly seed: number;
  /** The user did not choose the plan for these rows, so it may make fewer folds where they are too few. */
  readonly mayShrink?: boolean;
}

/** A plan's row indices. Out-of-bag rows are the forest's own affair, so that plan trains on, and scores, all. */
export function resolvePlan(plan: Resampling, source: Source): Resamples {
  const { table, rows } = source;
  if (rows.length < 2) {
    const found = counted(rows.length, "usable row");
    throw new FoldwiseError("too-little-data", `Resampling needs at least 2 rows, but the data has ${found}.`);
  }
  switch (plan.method) {
    case "kFold":
      return dealFolds(plan, source);
    case "leaveOneOut":
      return partition(rows, unitsOf(table, rows, plan));
    case "folds":
      return partition(rows, givenFolds(plan, source));
    case "holdout":
      return drawHoldouts(plan, source);
    case "bootstraps":
      return drawBootstraps(plan, source);
    case "rollingOrigin":
      return rollForward({ rows, units: unitsOf(table, rows, plan) }, plan, source.mayShrink);
    case "outOfBag":
      return listedResamples([{ train: rows, heldOut: rows }]);
  }
}

function partition(rows: Int32Array, folds: Sets): Partitions {
  if (folds.count < 2) {
    throw new FoldwiseError("too-little-data", "All rows are in one fold or group, so none would be left to train on.");
  }
  return { kind: "partitions", rows, foldCount: folds.count, repeats: [folds.of] };
}

function givenFolds({ folds }: GivenPlan, { table, rows }: Source): Sets {
  if (typeof folds === "string") return setsByColumn(table, rows, folds, "fold");
  if (folds.length !== table.rowCount) {
    const problem = `folds has ${counted(folds.length, "fold number")}, but the table has ${formatCount(table.rowCount)} rows.`;
    throw new FoldwiseError("bad-option", `${problem} Give one for each row.`);
  }
  return distinctSets(Float64Array.from(rows, (row) => folds[row]));
}

function populationOf(plan: DrawOptions & { readonly time?: string }, { table, rows, response }: Source): Population {
  const units = unitsOf(table, rows, plan);
  if (typeof plan.strata === "string") return { rows, units, strata: strataByColumn(table.stored(plan.strata), rows) };
  const byClass = plan.strata === undefined && response?.isClasses;
  return { rows, units, strata: byClass ? distinctSets(sortKeys(response.column, rows)) : undefined };
}

function streamOf({ seed, sampler }: DrawOptions, source: Source): Random {
  return random(seed ?? source.seed, { sampler });
}

function dealFolds(plan: KFoldPlan, source: Source): Partitions {
  const { rows, units, strata } = populationOf(plan, source);
  const k = source.mayShrink ? Math.max(2, Math.min(plan.k, units.count)) : plan.k;
  if (k > units.count) {
    const unit = plan.group === undefined ? "usable row" : "group";
    const problem = `${k} folds need at least ${counted(k, unit)}, but the data has ${formatCount(units.count)}.`;
    throw new FoldwiseError("too-little-data", `${problem} Ask for fewer folds.`);
  }
  const { repeats = 1 } = plan;
  checkIndexCount(repeats * rows.length);
  const isGrouped = units.count < rows.length;
  const stream = streamOf(plan, source);
  const deal = (): Int32Array =>
    isGrouped ? dealGroups(units, k, strata, stream) : dealRows(rows.length, k, strata, stream);
  const dealer = plan.dealing === "caret" && !isGrouped ? caretDealer({ ...plan, k }, strata, source) : deal;
  return { kind: "partitions", rows, foldCount: k, repeats: Array.from({ length: repeats }, dealer) };
}

/** caret's `train` seeds the folds with one draw. Its folds for a numeric response depend on R's locale. */
function caretDealer(plan: KFoldPlan, strata: Sets | undefined, source: Source): () => Int32Array {
  if (strata === undefined) {
    const advice = 'Name a "strata" column, or pass the fold numbers from caret to folds().';
    throw new FoldwiseError("bad-option", `dealing: "caret" deals class by class, and there are no classes. ${advice}`);
  }
  const stream = random(streamOf(plan, source).below(2 ** 31 - 1) + 1, { sampler: plan.sampler });
  return (): Int32Array => {
    const foldOfRow = dealLikeCaret(plan.k, strata, stream);
    return new Set(foldOfRow).size === plan.k ? foldOfRow : dealRows(foldOfRow.length, plan.k, strata, stream);
  };
}

function drawHoldouts(plan: HoldoutPlan, source: Source): Resamples {
  const { repeats = 1 } = plan;
  checkIndexCount(repeats * source.rows.length);
  const population = populationOf(plan, source);
  const size = plan.trainCount ?? countOfShare(plan.train ?? 0.8, source.rows.length);
  const stream = plan.time === undefined ? streamOf(plan, source) : undefined;
  const draw = (): Resample => {
    const [train, heldOut] = divide(population, [size], stream);
    return { train, heldOut };
  };
  return listedResamples(Array.from({ length: repeats }, draw));
}

function drawBootstraps(plan: BootstrapsPlan, source: Source): Resamples {
  checkIndexCount(Math.ceil(plan.count * source.rows.length * 1.4));
  const population = populationOf({ ...plan, strata: plan.strata ?? false }, source);
  const stream = streamOf(plan, source);
  const drawn = Array.from({ length: plan.count }, () => drawWithReplacement(population, stream));
  const scorable = drawn.map(([train, heldOut]) => ({ train, heldOut })).filter(({ heldOut }) => heldOut.length > 0);
  if (scorable.length === 0) {
    throw new FoldwiseError(
      "too-little-data",
      "No bootstrap sample left a row out to score. Use more rows or samples.",
    );
  }
  return listedResamples(scorable);
}

/** Each resample with its training rows in the order in which a growing sample takes them: the latest, or at random. */
export function growthOrders(plan: Resampling, source: Source): Resample[] {
  if (plan.method === "outOfBag") {
    throw new FoldwiseError("bad-option", "outOfBag() has no training sets to shrink. Use kFold().");
  }
  const resamples = resolvePlan(plan, source);
  checkIndexCount(resampleCount(resamples) * source.rows.length);
  const stream = random(hashSeed(source.seed));
  return Array.from({ length: resampleCount(resamples) }, (_, index) => {
    const { train, heldOut } = resampleAt(resamples, index);
    if (structureOf(plan).order) return { train: train.reverse(), heldOut };
    const population = populationOf(plan as DrawOptions, { ...source, rows: train });
    const members = membersOf(population.units);
    return { train: rowsOfUnits(shuffledUnits(population, members, stream), members, train), heldOut };
  });
}
