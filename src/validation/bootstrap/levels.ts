import { designOf, type Layout } from "../../formula/index.ts";
import type { Training } from "../../learner/index.ts";

const INTERCEPT = "(Intercept)";

/** Which of `count` codes `codeAt` never gives. It stops early once it has seen them all, as it mostly will. */
function absentCodes(count: number, length: number, codeAt: (index: number) => number): number[] {
  const isSeen = new Uint8Array(count);
  let seen = 0;
  for (let index = 0; index < length && seen < count; index++) {
    const code = codeAt(index);
    if (isSeen[code] === 0) seen += ++isSeen[code];
  }
  return seen === count ? [] : Array.from(isSeen.keys()).filter((code) => isSeen[code] === 0);
}

export function lacksClass({ response, target }: Training): boolean {
  return absentCodes(target.classes.length, response.length, (entry) => response[entry]).length > 0;
}

/**
 * The terms that a sample cannot estimate because it lacks a level, or nothing when it has every level. Without the
 * reference level, a refit would measure the other levels against a new one: same names, different meaning.
 */
export function unidentifiedTerms({ frame, rows }: Training, known: ReadonlySet<string>): Set<string> | undefined {
  const { layout } = frame;
  let lost: Set<string> | undefined;
  for (const [position, feature] of layout.features.entries()) {
    if (feature.kind === "numeric") continue;
    const codes = frame.values[position];
    for (const level of absentCodes(feature.levels.length, rows.length, (entry) => codes[rows[entry]])) {
      const own = termsOfLevel(layout, position, level);
      const isReference = level === 0 && !own.every((name) => known.has(name));
      lost = new Set([...(lost ?? []), ...own, ...(isReference ? termsMeasuredAt(layout, feature.variable) : [])]);
    }
  }
  return lost;
}

function termsOfLevel(layout: Layout, feature: number, level: number): string[] {
  const { names, columns } = designOf(layout, { coding: "indicators" });
  return names.filter((_, column) => columns[column].levels[columns[column].features.indexOf(feature)] === level);
}

/** The intercept, the terms with the variable, and those that interact with it. */
function termsMeasuredAt(layout: Layout, variable: string): string[] {
  const involving = layout.terms.filter(({ variables }) => variables.includes(variable));
  const isAffected = layout.terms.map(({ variables }) =>
    involving.some((term) => variables.every((name) => term.variables.includes(name))),
  );
  const { names, columns } = designOf(layout, { coding: "indicators" });
  return [INTERCEPT, ...names.filter((_, column) => isAffected[columns[column].term])];
}
