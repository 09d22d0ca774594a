import { FoldwiseError, formatCount, quote } from "../common/index.ts";
import type { CategoricalFeature, Layout, Term } from "./frame.ts";
import { MOST_ADDED_COLUMNS } from "./limits.ts";
import { printLevel } from "./print.ts";

/** One column of a design matrix: the product of some numeric features and indicators of levels. */
export interface DesignColumn {
  /** Its position in `layout.terms`. */
  readonly term: number;
  /** The positions in `layout.features` of its factors. */
  readonly features: readonly number[];
  /** For each of `features`, the level that is indicated, or −1 for a numeric one. */
  readonly levels: readonly number[];
}

/** The columns of a design matrix, in R's order. The intercept is not among them. */
export interface Design {
  readonly layout: Layout;
  readonly width: number;
  readonly names: readonly string[];
  readonly columns: readonly DesignColumn[];
}

export interface DesignOptions {
  /** "treatment", the default, leaves out reference levels where R does. "indicators" has a column for every level. */
  readonly coding?: "treatment" | "indicators";
}

interface Factor {
  readonly name: string;
  readonly feature: number;
  readonly level: number;
}

/** The positions of each variable's features. */
export function featuresByVariable({ features }: Layout): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  for (const [position, { variable }] of features.entries()) append(positions, variable, position);
  return positions;
}

function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Tells whether an earlier term has all the other variables of a term, in which case R uses contrasts. */
function marginFinder(terms: readonly Term[]): (term: number, variable: string) => boolean {
  const termsWith = new Map<string, number[]>();
  const exact = new Map<string, number>();
  if (terms.some(({ variables }) => variables.length > 1)) {
    for (const [term, { variables }] of terms.entries()) {
      exact.set(JSON.stringify(variables), term);
      for (const variable of variables) append(termsWith, variable, term);
    }
  }
  return (term, variable) => {
    const margin = terms[term].variables.filter((other) => other !== variable);
    if (margin.length === 0 || (exact.get(JSON.stringify(margin)) ?? term) < term) return true;
    const candidates = margin
      .map((other) => termsWith.get(other) as number[])
      .reduce((shortest, list) => (list.length < shortest.length ? list : shortest));
    const first = candidates.find((candidate) => margin.every((other) => terms[candidate].variables.includes(other)));
    return first !== term;
  };
}

function levelFactors({ name, levels }: CategoricalFeature, feature: number, usesContrasts: boolean): Factor[] {
  const factors = levels.map((label, level) => ({ name: name + printLevel(label), feature, level }));
  return usesContrasts ? factors.slice(1) : factors;
}

function tooWide(term: Term): FoldwiseError {
  const limit = `${formatCount(MOST_ADDED_COLUMNS)} columns beyond one for each predictor`;
  const remedy = "Use fewer interactions, lump rare levels, or use a tree model, which takes categories directly.";
  return new FoldwiseError(
    "limit-exceeded",
    `At ${quote(term.label)} the design passes its limit of ${limit}. ${remedy}`,
  );
}

function buildDesign(layout: Layout, isTreatment: boolean): Design {
  const { features, terms } = layout;
  const positions = featuresByVariable(layout);
  const hasMargin = marginFinder(terms);
  const names: string[] = [];
  const columns: DesignColumn[] = [];
  // Without an intercept, the first categorical variable takes its place by keeping all of its levels.
  let hasConstant = layout.intercept;
  const factorsOf = (term: number, variable: string): Factor[] => {
    const own = positions.get(variable) as number[];
    const first = features[own[0]];
    if (first.kind === "numeric") return own.map((feature) => ({ name: features[feature].name, feature, level: -1 }));
    const usesContrasts = isTreatment && hasConstant && hasMargin(term, variable);
    hasConstant = true;
    return levelFactors(first, own[0], usesContrasts);
  };
  for (const [term, { variables }] of terms.entries()) {
    const choices = variables.map((variable) => factorsOf(term, variable));
    const count = choices.reduce((product, factors) => product * factors.length, 1);
    if (columns.length + count > features.length + MOST_ADDED_COLUMNS) throw tooWide(terms[term]);
    for (let index = 0; index < count; index++) {
      const factors = combination(choices, index);
      names.push(factors.length === 1 ? factors[0].name : factors.map(({ name }) => name).join(":"));
      columns.push({
        term,
        features: factors.map(({ feature }) => feature),
        levels: factors.map(({ level }) => level),
      });
    }
  }
  return { layout, width: columns.length, names, columns };
}

/** One factor from each list, counting with the first list changing fastest. */
function combination(choices: readonly Factor[][], index: number): Factor[] {
  let rest = index;
  return choices.map((factors) => {
    const factor = factors[rest % factors.length];
    rest = Math.floor(rest / factors.length);
    return factor;
  });
}

/** A fit asks for its design several times in a row. Remembering every layout's would cost the folds more than it saves. */
const latest: { treatment?: Design; indicators?: Design } = {};

/** The columns that R's `model.matrix` would make, without the intercept. */
export function designOf(layout: Layout, { coding = "treatment" }: DesignOptions = {}): Design {
  if (latest[coding]?.layout !== layout) latest[coding] = buildDesign(layout, coding === "treatment");
  return latest[coding];
}
