import { checkOptions, counted, printable } from "../../common/index.ts";
import { type Frame, refuseOffset } from "../../formula/index.ts";
import type {
  Contributions,
  Family,
  Fit,
  FitContext,
  ModelFit,
  Output,
  Predictor,
  Training,
} from "../../learner/index.ts";
import { type CpRow, pruningSequence } from "./complexity.ts";
import { findNodes } from "./flat/predict.ts";
import { addShapleyValues, type Credit } from "./flat/shap.ts";
import { growTree } from "./grow-tree.ts";
import { type ColumnImportance, featureGains, impurityImportance } from "./importance.ts";
import { listNodes, type TreeNode } from "./nodes.ts";
import { measureFor, type PruneOptions, pruneOptions, type TreeOptions, treeOptions } from "./options.ts";
import { listRules, printCpTable, printTree } from "./print.ts";
import { applyCut, findCut, raiseCut } from "./prune.ts";
import { errorsOf, leafCount, outputsAt, outputWidth, type TreeState, treeStateSchema } from "./state.ts";
import { compareTrees, predictPrunings, pruningGrid } from "./tuning.ts";

/** What a fitted tree tells about itself. */
export interface TreeFields {
  /** The number of leaves. */
  readonly leaves: number;
  /** The pruning sequence, from the root alone to this tree. */
  readonly cpTable: readonly CpRow[];
  /** Depth first, left child first. */
  readonly nodes: readonly TreeNode[];
  /** One sentence for each leaf. */
  rules(): string[];
  /** The impurity that each column removes, with credit for surrogate splits, as in rpart. */
  importance(): ColumnImportance[];
  /** A smaller tree from the same sequence, without refitting. */
  prune(limits: PruneOptions): this;
}

type TreeFit = ModelFit<TreeOptions, TreeState>;

async function fit(training: Training, options: TreeOptions, context: FitContext): Promise<TreeState> {
  refuseOffset("tree", training.frame);
  const measure = measureFor(options, training.target);
  const tree = await growTree(training, { options, prunings: [options], staysInFrame: false }, context);
  const blank = training.rows.length - tree.counts[0];
  if (blank > 0) context.note(`Left out ${counted(blank, "row")} with every predictor missing.`);
  return applyCut(tree, findCut(tree, options, measure));
}

function prune({ state, options, target, withState }: TreeFit, given: PruneOptions): TreeFields {
  const limits = checkOptions("prune", pruneOptions(), given);
  const measure = measureFor({ pruneBy: limits.pruneBy ?? state.measure }, target);
  const cut =
    measure === state.measure
      ? raiseCut(state, limits)
      : findCut(state, { ...limits, sequence: options.sequence }, measure);
  return withState(applyCut(state, cut), { ...options, cp: cut.cp, pruneBy: measure });
}

function fields(fit: TreeFit): TreeFields {
  const { state, layout } = fit;
  let nodes: TreeNode[] | undefined;
  let cpTable: CpRow[] | undefined;
  const all: TreeFields = {
    leaves: leafCount(state),
    get cpTable(): CpRow[] {
      cpTable ??= pruningSequence(state, errorsOf(state, state.measure), state.complexities, state.cp);
      return printable([...cpTable], printCpTable);
    },
    get nodes(): TreeNode[] {
      nodes ??= listNodes(fit);
      return nodes;
    },
    rules: (): string[] => printable(listRules(listNodes(fit)), (rules) => rules.join("\n")),
    importance: (): ColumnImportance[] => impurityImportance(layout, featureGains(state, layout.features.length)),
    prune: (limits: PruneOptions): TreeFields => prune(fit, limits),
  };
  return Object.defineProperty(all, "nodes", { enumerable: false });
}

function contributions({ state, target }: Fit<TreeOptions, TreeState>, frame: Frame, rows: Int32Array): Contributions {
  const width = outputWidth(state);
  const credit: Credit = (_tree, node, share, sums, place, stride): void => {
    for (let output = 0; output < width; output++) {
      sums[place + output * stride] += share * state.outputs[node * width + output];
    }
  };
  const into = {
    baseline: new Float64Array(width),
    values: new Float64Array(rows.length * width * frame.values.length),
  };
  addShapleyValues(state.trees, frame, rows, credit, into);
  return { scale: target.task === "regression" ? "response" : "probability", ...into };
}

export const treeFamily: Family<TreeOptions, TreeState, TreeFields> = {
  name: "tree",
  options: treeOptions(),
  tasks: ["regression", "classification"],
  missing: "route",
  fit,
  predictor:
    ({ state }: Fit<TreeOptions, TreeState>): Predictor =>
    (frame: Frame, rows: Int32Array): Output => ({ values: outputsAt(state, findNodes(state.trees, frame, rows)) }),
  fields,
  summary: (fit: TreeFit): string => printTree(listNodes(fit), fit.state.measure),
  contributions,
  stateSchema: treeStateSchema,
  grid: pruningGrid,
  compareSimplicity: compareTrees,
  path: { options: ["cp", "alpha", "leafCost", "leaves"], predict: predictPrunings },
  suggest: (): "grid" => "grid",
};
