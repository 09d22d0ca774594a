import { alignColumns, counted, formatCount, formatNumber, quote, withNotes } from "../../common/index.ts";
import { formatInterval, formatLevel } from "../../metrics/index.ts";
import type { Bootstrap, BootstrapTerm } from "./bootstrap.ts";
import { type Draws, LEAST_GROUPS } from "./samples.ts";

const MOST_TERMS_NAMED = 5;

function listTerms(terms: readonly BootstrapTerm[], detail: (term: BootstrapTerm) => string = () => ""): string {
  const named = terms.slice(0, MOST_TERMS_NAMED).map((term) => quote(term.term) + detail(term));
  return named.join(", ") + (terms.length > named.length ? ` and ${terms.length - named.length} more` : "");
}

/** What a reader should know before trusting the intervals. */
export function cautions(
  terms: readonly BootstrapTerm[],
  { population, count: resamples }: Draws,
  level: number,
): string[] {
  const estimated = terms.filter(({ estimate }) => Number.isFinite(estimate));
  const partial = estimated.filter(({ missing }) => missing > 0);
  const degenerate = estimated.filter(({ isDegenerate }) => isDegenerate);
  const lopsided = estimated.filter(
    ({ bca, percentile }) => Number.isNaN(bca.lower) && !Number.isNaN(percentile.lower),
  );
  const lacking = listTerms(partial, ({ missing }) => ` in ${formatCount(missing)}`);
  return [
    partial.length > 0 && `Some resamples gave no value and were left out: ${lacking}.`,
    degenerate.length > 0 && `Degenerate: every resample gave the same value of ${listTerms(degenerate)}.`,
    lopsided.length > 0 &&
      `No BCa interval for ${listTerms(lopsided)}: all replicates lie to one side of the estimate.`,
    population.groups !== undefined &&
      population.unitCount < LEAST_GROUPS &&
      `With only ${population.unitCount} groups, the intervals are too narrow.`,
    (resamples + 1) * (1 - level) < 2 &&
      `${counted(resamples, "resample")} cannot reach the ends of a ${formatLevel(level)} interval. Use more.`,
  ].filter((note) => note !== false);
}

export function printBootstrap({ resamples, rowCount, strata, group, level, terms, notes }: Bootstrap): string {
  const how = [
    `Bootstrap of ${counted(rowCount, "row")}: ${counted(resamples, "resample")}`,
    group !== undefined && `of whole groups of ${quote(group)}`,
    strata !== undefined && `within strata of ${quote(strata)}`,
  ];
  const methods = terms.length === 1 ? (["bca", "percentile", "basic", "normal"] as const) : (["bca"] as const);
  const heading = methods.map((method) => `${formatLevel(level)} ${method === "bca" ? "BCa" : method}`);
  const rows = terms.map((term) => [
    term.term,
    ...[term.estimate, term.bias, term.se].map((value) => formatNumber(value)),
    ...methods.map((method) => formatInterval(term[method])),
  ]);
  return withNotes(
    [how.filter(Boolean).join(" "), alignColumns([["", "estimate", "bias", "se", ...heading], ...rows])],
    notes,
  );
}
