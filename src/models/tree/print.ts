import { alignColumns, counted, formatNumber } from "../../common/index.ts";
import type { Label } from "../../table/index.ts";
import type { CpRow } from "./complexity.ts";
import { DEEPEST_NUMBERED, type TreeNode, type TreeSplit, thresholdText } from "./nodes.ts";
import type { PruningMeasure } from "./options.ts";

const DIGITS = 7;
/** From this many classes on, probabilities are printed short. */
const MANY_CLASSES = 5;

function padAll(texts: readonly string[]): string[] {
  const width = texts.reduce((most, text) => Math.max(most, text.length), 0);
  return texts.map((text) => text.padStart(width));
}

/** Numbers as R prints a vector: each to seven digits, all with the same decimals, and scientific if that is shorter. */
function formatTogether(values: readonly number[]): string[] {
  let [mostDigits, decimals, wholeDigits] = [1, 0, 1];
  for (const value of values) {
    const [mantissa, exponent] = Math.abs(value)
      .toExponential(DIGITS - 1)
      .split("e");
    const digits = Math.max(1, mantissa.replace(/\.|0+$/g, "").length);
    mostDigits = Math.max(mostDigits, digits);
    decimals = Math.max(decimals, digits - 1 - Number(exponent));
    wholeDigits = Math.max(wholeDigits, Number(exponent) + 1);
  }
  const isFixed = wholeDigits + decimals + Math.sign(decimals) <= mostDigits + 4 + Math.sign(mostDigits - 1);
  const scientific = (value: number): string => value.toExponential(mostDigits - 1).replace(/e([+-])(\d)$/, "e$10$2");
  return padAll(values.map((value) => (isFixed ? value.toFixed(decimals) : scientific(value))));
}

/** To seven digits, with a half going to the even digit as in R. */
function rounded(value: number): number {
  const long = value.toExponential(DIGITS + 5);
  return Number(/[02468]50{5}e/.test(long) ? long.replace(/50{5}e/, "e") : value.toPrecision(DIGITS));
}

function valueTexts(nodes: readonly TreeNode[]): string[] {
  const width = nodes[0].probabilities?.length;
  if (width === undefined) return formatTogether(nodes.map((node) => rounded(node.value as number)));
  const all = nodes.flatMap((node) => node.probabilities ?? []);
  const texts = width < MANY_CLASSES ? formatTogether(all) : all.map((share) => formatNumber(share, 2));
  return nodes.map((node, index) => `${node.value} (${texts.slice(index * width, (index + 1) * width).join(" ")})`);
}

/** The tree as rpart prints it. */
export function printTree(nodes: readonly TreeNode[], measure: PruningMeasure): string {
  const isDeviance = measure === "deviance";
  const ids = padAll(nodes.map((node) => String(node.id)));
  const errors = formatTogether(nodes.map((node) => rounded(isDeviance ? node.deviance : node.loss)));
  const values = valueTexts(nodes);
  const lines = nodes.map(
    ({ depth, condition, count, split }, index) =>
      `${"  ".repeat(Math.min(depth, DEEPEST_NUMBERED))}${ids[index]}) ${condition} ${count} ${errors[index]} ${values[index]}${split ? "" : " *"}`,
  );
  const legend = `node), split, n, ${isDeviance ? "deviance" : "loss"}, yval${nodes[0].probabilities ? ", (yprob)" : ""}`;
  return `n= ${nodes[0].count}\n\n${legend}\n      * denotes terminal node\n\n${lines.join("\n")}`;
}

export function printCpTable(rows: readonly CpRow[]): string {
  const cells = rows.map((row) => [formatNumber(row.cp, 6), String(row.splits), formatNumber(row.relativeError, 6)]);
  return alignColumns([["cp", "splits", "relative error"], ...cells], "r");
}

/** All that the path to a node says about one feature. */
interface Range {
  readonly least?: string;
  readonly below?: string;
  readonly levels?: readonly Label[];
}

function narrowed(range: Range | undefined, split: TreeSplit, isLeft: boolean): Range {
  if ("leftLevels" in split) {
    const allowed = range?.levels && new Set(range.levels);
    return { levels: (isLeft ? split.leftLevels : split.rightLevels).filter((level) => allowed?.has(level) ?? true) };
  }
  return {
    ...range,
    [(split.left === "<") === isLeft ? "below" : "least"]: thresholdText(split.threshold, split.isDate),
  };
}

function rangeText([feature, { least, below, levels }]: [string, Range]): string {
  if (levels) return `${feature} is ${levels.length > 1 ? "one of " : ""}${levels.join(", ")}`;
  if (least === undefined) return `${feature} < ${below}`;
  return below === undefined ? `${feature} >= ${least}` : `${least} <= ${feature} < ${below}`;
}

function outcomeText({ prediction, probabilities, count }: TreeNode): string {
  if (!probabilities) return `${formatNumber(prediction as number)} (${counted(count, "row")})`;
  const share = probabilities.reduce((most, next) => Math.max(most, next));
  return `${prediction} (${Math.round(100 * share)}% of ${counted(count, "row")})`;
}

/** One sentence for each leaf, with the conditions on each feature merged. */
export function listRules(nodes: readonly TreeNode[]): string[] {
  const rangesOf: Map<string, Range>[] = [new Map()];
  const rules: string[] = [];
  for (const [position, node] of nodes.entries()) {
    const ranges = rangesOf[position];
    const { split } = node;
    if (split === undefined) {
      const premise = position === 0 ? "always" : `if ${[...ranges].map(rangeText).join(" and ")} then`;
      rules.push(`${premise} ${outcomeText(node)}`);
      continue;
    }
    for (const [right, child] of split.children.entries()) {
      rangesOf[child] = new Map(ranges).set(split.feature, narrowed(ranges.get(split.feature), split, right === 0));
    }
  }
  return rules;
}
