import type { Frame } from "../../formula/index.ts";
import type { Fit, Output, Predictor, Target } from "../../learner/index.ts";
import { releaseWorkspace, takeWorkspace } from "../../math/index.ts";
import { links } from "../linear-predictor/index.ts";
import { restoreResponse, standardInputs } from "../standardized/index.ts";
import { type SvmOptions, settingsOf, svmDesign } from "./options.ts";
import { Points, paddedCount } from "./points.ts";
import { couple } from "./probability.ts";
import { type Machine, pairsOf, type SvmState } from "./state.ts";

export type SvmFit = Fit<SvmOptions, SvmState>;

/** Rows are standardised, and their decision values held, this many at a time. */
const BLOCK_ROWS = 256;

/** With a linear kernel, a machine's support vectors add up to one slope for each column, in standard units. */
export function slopesOf({ vectors }: SvmState, { supports, coefficients }: Machine, width: number): Float64Array {
  const slopes = new Float64Array(width);
  for (const [index, support] of supports.entries()) {
    for (let column = 0; column < width; column++)
      slopes[column] += coefficients[index] * vectors[support * width + column];
  }
  return slopes;
}

/** The same linear machines, each with its slopes as its only support vector. */
function collapse(state: SvmState, width: number): SvmState {
  const vectors = new Float64Array(state.machines.length * width);
  const machines = state.machines.map((machine, index) => {
    vectors.set(slopesOf(state, machine, width), index * width);
    return { ...machine, supports: Int32Array.of(index), coefficients: Float64Array.of(1) };
  });
  return { ...state, vectors, rows: new Int32Array(machines.length), machines };
}

function decide({ supports, coefficients, intercept }: Machine, kernelValues: Float64Array): number {
  let sum = intercept;
  for (let index = 0; index < supports.length; index++) sum += coefficients[index] * kernelValues[supports[index]];
  return Number.isFinite(sum) ? sum : Number.NaN;
}

/** Gives each machine's decision value, row after row. */
export function deciderOf({ state, options, layout }: SvmFit): (frame: Frame, rows: Int32Array) => Float64Array {
  const design = svmDesign(layout);
  const { width } = design;
  const settings = settingsOf(options, width);
  const { vectors, machines, units, rows: origins } = settings.kernel === "linear" ? collapse(state, width) : state;
  const length = paddedCount(origins.length);
  const regions = { supports: length * width, query: paddedCount(1) * width, out: length };
  // A browser allows few kernel memories, so a model keeps none: only its points, laid out for one.
  let panels: Float64Array | undefined;
  return (frame, rows) => {
    const [workspace, at] = takeWorkspace(regions);
    const { values } = workspace;
    const supports = new Points(workspace, values, at.supports, origins.length, width);
    const query = new Points(workspace, values, at.query, 1, width);
    if (panels) values.set(panels, at.supports);
    else for (let point = 0; point < origins.length; point++) supports.set(point, vectors, point);
    panels ??= values.slice(at.supports, at.query);
    const kernelValues = values.subarray(at.out);
    const inputs = standardInputs(design, units, frame, rows);
    const decisions = new Float64Array(rows.length * machines.length);
    for (let row = 0, next = 0; row < rows.length; row++) {
      query.set(0, inputs, row);
      supports.compare(query, 0, settings, at.out);
      for (const machine of machines) decisions[next++] = decide(machine, kernelValues);
    }
    releaseWorkspace(workspace);
    return decisions;
  };
}

/** Writes a row's probabilities, and returns the class that wins the most pairs, or of several the most probable. */
function voterOf({ machines }: SvmState, target: Target): (decisions: Float64Array, shares: Float64Array) => number {
  const pairs = pairsOf(target);
  const chances = new Float64Array(pairs.length);
  const votes = new Int32Array(target.classes.length);
  return (decisions, shares) => {
    votes.fill(0);
    for (let pair = 0; pair < pairs.length; pair++) {
      const { slope, shift } = machines[pair].sigmoid;
      chances[pair] = links.logit.mean(slope * decisions[pair] + shift);
      votes[pairs[pair][+(decisions[pair] > 0)]]++;
    }
    if (pairs.length === 1) {
      shares[pairs[0][0]] = 1 - chances[0];
      shares[pairs[0][1]] = chances[0];
    } else shares.set(couple(pairs, chances, votes.length));
    let best = 0;
    for (let other = 1; other < votes.length; other++) {
      if ((votes[other] - votes[best] || shares[other] - shares[best]) > 0) best = other;
    }
    return Number.isNaN(shares[0]) ? -1 : best;
  };
}

export function svmPredictor(fit: SvmFit): Predictor {
  const { state, target } = fit;
  const decideRows = deciderOf(fit);
  if (target.task === "regression") {
    return (frame, rows) => ({ values: restoreResponse(decideRows(frame, rows), state.units) });
  }
  const vote = voterOf(state, target);
  const classCount = target.classes.length;
  const machineCount = state.machines.length;
  return (frame, rows): Output => {
    const values = new Float64Array(rows.length * classCount);
    const choices = new Int32Array(rows.length);
    for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
      const block = rows.subarray(start, start + BLOCK_ROWS);
      const decisions = decideRows(frame, block);
      for (let index = 0, row = start; index < block.length; index++, row++) {
        const own = decisions.subarray(index * machineCount, (index + 1) * machineCount);
        choices[row] = vote(own, values.subarray(row * classCount, (row + 1) * classCount));
      }
    }
    return { values, choices };
  };
}
