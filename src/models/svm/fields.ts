import { alignColumns, counted, formatCount, formatNumber } from "../../common/index.ts";
import type { ModelFit } from "../../learner/index.ts";
import { dotProduct } from "../../math/index.ts";
import type { Label, TableLike } from "../../table/index.ts";
import { restoreResponse } from "../standardized/index.ts";
import { type Settings, type SvmOptions, settingsOf, svmDesign } from "./options.ts";
import { deciderOf, slopesOf } from "./predict.ts";
import { type Machine, pairsOf, type SvmState } from "./state.ts";

type Fitted = ModelFit<SvmOptions, SvmState>;

/** One decision function of a support vector machine. */
export interface SvmMachine {
  /** The two classes that it parts. A positive decision value speaks for the second. Empty in regression. */
  readonly classes: readonly Label[];
  readonly supportVectorCount: number;
  /** With a linear kernel: the decision function, in the table's own units. */
  readonly hyperplane?: { readonly intercept: number; readonly slopes: Readonly<Record<string, number>> };
}

/** What a model of `svm` adds to every model's fields. */
export interface SvmFields {
  readonly kernel: Settings["kernel"];
  readonly cost: number;
  readonly gamma: number;
  readonly supportVectorCount: number;
  /** One for every two classes, or one in regression. */
  readonly machines: readonly SvmMachine[];
  /** The rows of the training table that are support vectors, counted from 0. */
  supportRows(): number[];
  /** For each row, the decision value of each of `machines`, or `null` for a row that cannot be predicted. */
  decisionValues(rows: TableLike): (number[] | null)[];
}

const MOST_PRINTED_MACHINES = 15;

function hyperplaneOf({ state, layout }: Fitted, machine: Machine): SvmMachine["hyperplane"] {
  const { names, width } = svmDesign(layout);
  const { centres, factors, responseCentre, responseSpread } = state.units;
  const slopes = slopesOf(state, machine, width).map((slope, column) => responseSpread * slope * factors[column]);
  return {
    intercept: responseCentre + responseSpread * machine.intercept - dotProduct(slopes, centres),
    slopes: Object.fromEntries(names.map((name, column) => [name, slopes[column]])),
  };
}

function machinesOf(fit: Fitted): SvmMachine[] {
  const pairs = pairsOf(fit.target);
  return fit.state.machines.map((machine, index) => ({
    classes: pairs[index]?.map((position) => fit.target.classes[position]) ?? [],
    supportVectorCount: machine.supports.length,
    ...(fit.options.kernel === "linear" && { hyperplane: hyperplaneOf(fit, machine) }),
  }));
}

export function svmFields(fit: Fitted): SvmFields {
  const { units, machines, rows: supportRows } = fit.state;
  const { kernel, cost, gamma } = settingsOf(fit.options, units.centres.length);
  let decide: ReturnType<typeof deciderOf> | undefined;
  return {
    kernel,
    cost,
    gamma,
    supportVectorCount: supportRows.length,
    get machines(): SvmMachine[] {
      return machinesOf(fit);
    },
    supportRows: () => [...supportRows],
    decisionValues: (data: TableLike) => {
      decide ??= deciderOf(fit);
      const { frame, rows } = fit.encode(data);
      const values = restoreResponse(decide(frame, rows), units);
      const found = new Array<number[] | null>(frame.rowCount).fill(null);
      for (const [entry, row] of rows.entries()) {
        found[row] = [...values.subarray(entry * machines.length, (entry + 1) * machines.length)];
      }
      return found;
    },
  };
}

function describeSettings({ options, state, target }: Fitted): string {
  const settings = settingsOf(options, state.units.centres.length);
  const ofKernel = { linear: [], radial: ["gamma"], polynomial: ["degree", "gamma", "coef0"] } as const;
  const names = [
    "cost",
    ...ofKernel[settings.kernel],
    ...(target.task === "regression" ? ["epsilon" as const] : []),
  ] as const;
  const values = names.map((name) => `${name} ${formatNumber(settings[name])}`).join(", ");
  return `A ${settings.kernel} kernel with ${values}, on numbers ${settings.standardize ? "standardised" : "in their own units"}`;
}

export function svmSummary(fit: Fitted): string {
  const heading = `${describeSettings(fit)}\n${counted(fit.state.rows.length, "support vector")}`;
  const { length } = fit.state.machines;
  if (length > MOST_PRINTED_MACHINES) return `${heading} in ${formatCount(length)} machines, one for every two classes`;
  const machines = machinesOf(fit);
  const lines = [
    ["", ...machines.map(({ classes }) => classes.toReversed().join(" against ") || "estimate")],
    ...(length > 1 ? [["support vectors", ...machines.map((machine) => formatCount(machine.supportVectorCount))]] : []),
  ];
  const planes = machines.flatMap(({ hyperplane }) => hyperplane ?? []);
  if (planes.length > 0) {
    lines.push(["(Intercept)", ...planes.map(({ intercept }) => formatNumber(intercept))]);
    for (const term of svmDesign(fit.layout).names)
      lines.push([term, ...planes.map(({ slopes }) => formatNumber(slopes[term]))]);
  }
  return lines.length > 1 ? `${heading}\n\n${alignColumns(lines)}` : heading;
}
