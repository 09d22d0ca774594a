import * as v from "valibot";
import { didYouMean, FoldwiseError, formatCount, oneOf, quote } from "../../common/index.ts";
import { formatLevel } from "../../metrics/index.ts";
import type { Bootstrap, BootstrapTerm } from "../../validation/index.ts";
import { histogramPanel } from "../data/histogram.ts";
import { numberAxis } from "../drawing/axis.ts";
import { checkKind, draw, readOptions, shownNote } from "../drawing/figure.ts";
import { guide, keyOf } from "../drawing/marks.ts";
import type { Panel } from "../drawing/panel.ts";
import type { Picture, PictureOptions } from "../drawing/picture.ts";
import { DASHED, INK, RED } from "../drawing/style.ts";
import { numberText } from "../drawing/text.ts";

type Method = "bca" | "percentile" | "basic" | "normal";

export interface BootstrapPlotOptions extends PictureOptions {
  /** The terms to draw. Default: the first twelve. */
  readonly terms?: readonly string[];
  /** Default "bca". */
  readonly interval?: Method;
}

const MOST_TERMS = 12;
const MOST_DIGITS = 7;
const LIMIT = { color: RED, dash: DASHED };

/** Three digits, or as many as show two of the standard error's. */
function digitsFor({ estimate, se }: BootstrapTerm): number {
  const needed = 2 + Math.floor(Math.log10(Math.abs(estimate))) - Math.floor(Math.log10(se));
  return Number.isFinite(needed) ? Math.max(3, Math.min(needed, MOST_DIGITS)) : 3;
}

function termPanel(term: BootstrapTerm, method: Method): Panel {
  const { lower, upper } = term[method];
  const values = term.replicates.filter(Number.isFinite);
  const { x, y, marks } = histogramPanel({ name: term.term, values }, [values]);
  const text = (value: number): string => numberText(value, digitsFor(term));
  const interval = Number.isNaN(lower) ? "no interval" : `${text(lower)} to ${text(upper)}`;
  return {
    x: numberAxis(`${text(term.estimate)} (${interval})`, x.domain, [lower, upper, term.estimate]),
    y: { ...y, label: "Resamples" },
    heading: term.term,
    marks: [...marks, guide("x", term.estimate, { color: INK }), guide("x", lower, LIMIT), guide("x", upper, LIMIT)],
  };
}

function findTerm({ terms }: Bootstrap, name: string): BootstrapTerm {
  const found = terms.find(({ term }) => term === name);
  if (found) return found;
  const hint = didYouMean(
    name,
    terms.map(({ term }) => term),
  );
  throw new FoldwiseError("bad-option", `The bootstrap has no term ${quote(name)}.${hint}`);
}

/** The distribution of each term over the resamples, with its estimate and interval. */
export function bootstrapPlot(result: Bootstrap, given?: BootstrapPlotOptions): Picture {
  const own = {
    terms: v.array(v.string(), "a list of terms"),
    interval: oneOf("bca", "percentile", "basic", "normal"),
  };
  const { terms, interval = "bca", ...options } = readOptions("bootstrapPlot", given, own);
  checkKind("bootstrapPlot", result, "bootstrap");
  const shown = terms?.map((name) => findTerm(result, name)) ?? result.terms.slice(0, MOST_TERMS);
  const keys = [
    keyOf("Estimate", "line", { color: INK }),
    keyOf(`${formatLevel(result.level)} ${interval === "bca" ? "BCa" : interval} interval`, "line", LIMIT),
  ];
  const notes = [
    `${formatCount(result.resamples)} resamples.`,
    !terms && shownNote(MOST_TERMS, result.terms.length, "first", "terms"),
  ];
  return draw(
    { title: "Bootstrap distribution", panels: shown.map((term) => termPanel(term, interval)), keys, notes },
    options,
  );
}
