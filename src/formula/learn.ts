import { didYouMean, FoldwiseError, quote } from "../common/index.ts";
import type { Label } from "../table/index.ts";
import type { Draft } from "./draft.ts";
import { type EncodedVariable, type Encoding, type NumericCoding, sumOfOffsets } from "./encoding.ts";
import type { Feature, Frame } from "./frame.ts";
import { type Coded, findLevel, levelTotals, presentLevels, recode } from "./levels.ts";
import type { Predictors } from "./terms.ts";
import type { Variable } from "./variable.ts";

/** The settled training rows, from which levels and their shares are learned. */
export interface Settled {
  readonly rowCount: number;
  readonly rows: Int32Array;
  readonly weights?: Float64Array;
  /** Reference levels, by the name of a variable or of its column. */
  readonly reference: ReadonlyMap<string, Label>;
}

function featureNames(name: string, coding: NumericCoding, count: number): string[] {
  if (count === 1) return [name];
  if (coding.kind === "polynomial") return coding.powers.map((powers) => name + powers.join("."));
  return Array.from({ length: count }, (_, index) => `${name}${index + 1}`);
}

/** The names by which the `reference` option may call a variable: `factor(x)` also answers to `x`. */
export function referenceNames({ name, sources, request }: Variable): string[] {
  if (request.kind !== "levels") return [];
  return sources.length === 1 && name.includes("factor(") ? [name, sources[0]] : [name];
}

function referencePosition(variable: Variable, { levels }: Coded, { reference }: Settled): number {
  const inFormula = variable.request.kind === "levels" ? variable.request.reference : undefined;
  const wanted =
    inFormula ??
    referenceNames(variable)
      .map((name) => reference.get(name))
      .find((level) => level !== undefined);
  if (wanted === undefined) return -1;
  const position = findLevel(levels, wanted);
  if (position >= 0) return position;
  const hint =
    didYouMean(String(wanted), levels.map(String)) || ` It has ${levels.slice(0, 10).map(quote).join(", ")}.`;
  throw new FoldwiseError(
    "bad-option",
    `${quote(variable.name)} has no level ${quote(wanted)} to be the reference.${hint}`,
  );
}

/** Learns the levels, which completes the encoding, and gives the frame of the whole table. */
export function learnEncoding(
  { terms, intercept }: Predictors,
  drafts: readonly Draft[],
  offsets: readonly Draft[],
  settled: Settled,
): { encoding: Encoding; frame: Frame } {
  const variables: EncodedVariable[] = [];
  const features: Feature[] = [];
  const values: (Float64Array | Int32Array)[] = [];
  for (const draft of drafts) {
    const { operands } = draft;
    const { name, sources, request } = draft.variable;
    const type = "type" in request ? request.type : "number";
    if ("coded" in draft) {
      const { codes, levels: all } = draft.coded;
      const totals = levelTotals(codes, all.length, settled.rows, settled.weights);
      const { levels, shares, mapping } = presentLevels(
        all,
        totals,
        referencePosition(draft.variable, draft.coded, settled),
      );
      variables.push({ name, operands, coding: { kind: "levels", type, levels } });
      features.push({ kind: "categorical", name, variable: name, sources, levels, shares });
      values.push(recode(codes, mapping));
    } else {
      variables.push({ name, operands, coding: draft.coding });
      for (const [index, featureName] of featureNames(name, draft.coding, draft.columns.length).entries()) {
        features.push({ kind: "numeric", name: featureName, variable: name, sources, isDate: type === "date" });
        values.push(draft.columns[index]);
      }
    }
  }
  const layout = { features, terms, intercept, hasOffset: offsets.length > 0 };
  const offset = sumOfOffsets(offsets.flatMap((draft) => ("columns" in draft ? draft.columns : [])));
  return {
    encoding: { variables, offsets: offsets.map(({ operands }) => operands[0]), layout },
    frame: { layout, rowCount: settled.rowCount, values, offset },
  };
}
