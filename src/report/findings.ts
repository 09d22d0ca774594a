// Explanations cost predictions, so rows and columns are capped: their number is bounded on any table.
import { FoldwiseError } from "../common/index.ts";
import {
  type PartialDependence,
  type PermutationImportance,
  partialDependence,
  permutationImportance,
} from "../explain/index.ts";
import { drawDistinct, fastRandom } from "../math/index.ts";
import type { Study } from "../study/index.ts";
import type { Table } from "../table/index.ts";
import { attempt } from "./figures.ts";

/** What the winner relies on. */
export interface Findings {
  readonly importance: PermutationImportance | FoldwiseError;
  /** The columns whose importance stands clear of the shuffling's noise, the most important first. */
  readonly leaders: readonly string[];
  /** How the prediction follows the first few of those. */
  readonly curves: readonly PartialDependence[];
}

const MOST_ROWS = 1000;
const MOST_SCREENING_ROWS = 200;
const MOST_COLUMNS = 40;
const SHUFFLED_ROWS = 30_000;
const [LEAST_REPEATS, MOST_REPEATS] = [3, 10];
const MOST_CURVES = 3;
const MOST_CURVE_ROWS = 200;
const MOST_CLASSES_FOLLOWED = 10;
/** A column with less than this share of the first one's importance is not worth naming. */
const NOTABLE_SHARE = 0.05;

function divide(names: readonly string[], parts: number): string[][] {
  const edge = (part: number): number => Math.floor((part * names.length) / parts);
  return Array.from({ length: parts }, (_, part) => names.slice(edge(part), edge(part + 1)));
}

/** Narrows a wide table's columns by shuffling them in blocks, and keeping the better half of the blocks each round. */
function screen({ model, seed }: Study, rows: Table): string[] {
  let names = model.inputs.map(({ name }) => name);
  while (names.length > MOST_COLUMNS) {
    const blocks = divide(names, MOST_COLUMNS);
    const options = { columns: blocks, repeats: 1, maxRows: MOST_SCREENING_ROWS, seed };
    const byLabel = new Map(blocks.map((block) => [block.join(" + "), block]));
    const best = permutationImportance(model, rows, options).columns.slice(0, MOST_COLUMNS / 2);
    names = best.flatMap(({ column }) => byLabel.get(column) ?? []);
  }
  return names;
}

function importanceOf(study: Study, rows: Table): PermutationImportance {
  const columns = screen(study, rows);
  const affordable = Math.floor(SHUFFLED_ROWS / (rows.rowCount * columns.length));
  const repeats = Math.max(LEAST_REPEATS, Math.min(MOST_REPEATS, affordable));
  return permutationImportance(study.model, rows, { columns, repeats, seed: study.seed });
}

function leadersOf({ columns }: PermutationImportance): string[] {
  const leaders: string[] = [];
  for (const { column, importance, sd, repeats } of columns) {
    const isClear = importance > (2 * sd) / Math.sqrt(repeats.length);
    if (!isClear || importance < NOTABLE_SHARE * columns[0].importance) break;
    leaders.push(column);
  }
  return leaders;
}

function curvesOf({ model, seed }: Study, rows: Table, leaders: readonly string[]): PartialDependence[] {
  if (model.classes.length > MOST_CLASSES_FOLLOWED) return [];
  return leaders.slice(0, MOST_CURVES).flatMap((column) => {
    const curve = attempt(() => partialDependence(model, rows, column, { maxRows: MOST_CURVE_ROWS, seed }));
    return curve instanceof FoldwiseError ? [] : [curve];
  });
}

export function findingsOf(study: Study): Findings {
  const { test, seed } = study;
  const rows = test.rowCount > MOST_ROWS ? test.take(drawDistinct(fastRandom(seed), test.rowCount, MOST_ROWS)) : test;
  const importance = attempt(() => importanceOf(study, rows));
  const leaders = importance instanceof FoldwiseError ? [] : leadersOf(importance);
  return { importance, leaders, curves: curvesOf(study, rows, leaders) };
}
