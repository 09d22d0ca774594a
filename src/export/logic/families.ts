import { chosenClasses, type Fit, type Target } from "../../learner/index.ts";
import { type BoostOptions, type Ensemble, lossFor } from "../../models/boost/index.ts";
import type { ForestState } from "../../models/forest/index.ts";
import type { LinearPredictor } from "../../models/linear-predictor/index.ts";
import { type FlatTrees, LEAF, NEITHER, SIDE_MASK, type TreeState } from "../../models/tree/index.ts";
import { type Code, choice, constant, type Entry, lookup, operation, sum } from "../code.ts";
import type { Definitions } from "../program.ts";
import { runsOf } from "../writing.ts";
import type { Features } from "./features.ts";
import { linearScores } from "./linear.ts";
import { throughLink } from "./links.ts";
import { treeCode } from "./trees.ts";

export interface Setting {
  readonly definitions: Definitions;
  readonly features: Features;
  readonly wantsProbabilities: boolean;
}

/** How a family's fit becomes code. */
export interface Translation<State = unknown, Options = unknown> {
  /** Its tree nodes or coefficients. */
  size(state: State): number;
  /** The value on the formula's scale, or each class's probability. One class alone may stand for those. */
  outputs(fit: Fit<Options, State>, setting: Setting): Code[];
}

/** Each of so many votes is a column in SQL until it has been counted. */
const TREES_PER_COUNT = 100;

function linear<Key extends string>(key: Key): Translation<Record<Key, LinearPredictor>> {
  return {
    size: (state) => state[key].slopes.reduce((count, slope) => count + Number(slope !== 0), 0),
    outputs: ({ state, target }, { definitions, features }) =>
      throughLink(definitions, state[key].link, linearScores(definitions, state[key], features), target),
  };
}

function nodeCount({ splits, surrogates }: FlatTrees): number {
  return splits.length + (surrogates?.splits.length ?? 0);
}

function treeOutputs(
  { state, target }: Fit<unknown, TreeState>,
  { definitions, features, wantsProbabilities }: Setting,
): Code[] {
  const { trees, outputs } = state;
  const { task, classes } = target;
  const walk = (resultAt: (node: number) => Code): Code => ({
    op: "tree",
    number: 1,
    subject: treeCode(features, trees, 0, resultAt),
  });
  if (task === "regression") return [walk((node) => constant(outputs[node]))];
  if (!wantsProbabilities) {
    const chosen = chosenClasses({ values: outputs }, classes.length);
    return [walk((node) => ({ op: "class", label: classes[chosen[node]] }))];
  }
  const reached = definitions.define("node", walk(constant));
  const ends = [...trees.splits.keys()].filter(
    (node) => trees.splits[node] === LEAF || (trees.splits[node] & SIDE_MASK) === NEITHER,
  );
  return classes.map((_, at) => {
    const shares = ends.map((node): Entry => [[node], outputs[node * classes.length + at]]);
    return lookup(
      reached,
      shares.filter(([, share]) => share !== 0),
      0,
    );
  });
}

/** Every tree of an ensemble, as the value of the leaf that a row reaches. */
function leafValues(features: Features, groves: readonly FlatTrees[]): Code[] {
  return groves
    .flatMap((trees) =>
      Array.from(trees.roots, (_, tree) => treeCode(features, trees, tree, (node) => constant(trees.values[node]))),
    )
    .map((subject, at) => ({ op: "tree", number: at + 1, subject }));
}

function countVotes(definitions: Definitions, trees: readonly Code[], { classes }: Target): Code[] {
  let counts: Code[][] = classes.map(() => []);
  for (const [index, run] of runsOf(trees, TREES_PER_COUNT).entries()) {
    const first = index * TREES_PER_COUNT + 1;
    definitions.begin(`Trees ${first} to ${first + run.length - 1} each vote for a class, counting from 0`);
    const votes = run.map((tree, at) => definitions.define(`vote ${first + at}`, tree));
    counts = counts.map((earlier, at) => {
      const added = votes.map((vote) => choice([[operation(vote, "==", at), 1]], 0));
      return [definitions.define(`votes for ${classes[at]}`, sum([...earlier, ...added]))];
    });
  }
  return counts.flat();
}

function forestOutputs({ state, target }: Fit<unknown, ForestState>, { definitions, features }: Setting): Code[] {
  const trees = leafValues(features, state.groves);
  const average = (total: Code): Code => operation(total, "/", trees.length);
  if (target.task === "regression") return [average(definitions.define("total", sum(trees)))];
  if (target.classes.length !== 2) return countVotes(definitions, trees, target).map(average);
  const second = definitions.define(`votes for ${target.classes[1]}`, sum(trees));
  return [operation(trees.length, "-", second), second].map(average);
}

const BOOSTED_LINKS: Partial<Record<string, LinearPredictor["link"]>> = {
  logistic: "logit",
  softmax: "softmax",
  poisson: "log",
};

function boostOutputs(
  { state, target, options }: Fit<BoostOptions, Ensemble>,
  { definitions, features }: Setting,
): Code[] {
  const rounds = runsOf(leafValues(features, [state.trees]), state.start.length);
  const scores = Array.from(state.start, (start, output) =>
    sum([constant(start), ...features.offsets, ...rounds.map((round) => round[output])]),
  );
  return throughLink(definitions, BOOSTED_LINKS[lossFor(target, options)] ?? "identity", scores, target);
}

/** By family. */
export function translations(): ReadonlyMap<string, Translation> {
  const tree: Translation<TreeState> = { size: ({ trees }) => nodeCount(trees), outputs: treeOutputs };
  const forest: Translation<ForestState> = {
    size: ({ groves }) => groves.reduce((count, trees) => count + nodeCount(trees), 0),
    outputs: forestOutputs,
  };
  const boost: Translation<Ensemble, BoostOptions> = { size: ({ trees }) => nodeCount(trees), outputs: boostOutputs };
  const baseline: Translation<Float64Array> = {
    size: ({ length }) => length,
    outputs: ({ state }) => Array.from(state, (value) => constant(value)),
  };
  return new Map<string, Translation>([
    ...["linear", "logistic", "glm", "lda"].map((name) => [name, linear("predictor")] as const),
    ...["lasso", "ridge", "elasticNet"].map((name) => [name, linear("model")] as const),
    ...Object.entries({ tree, forest, boost, baseline }),
  ]);
}
