import { FoldwiseError, quote } from "../common/index.ts";
import { contributions, hasExactContributions } from "../explain/index.ts";
import type { Model } from "../learner/index.ts";
import { type Cell, fromColumns, type Label, literalTable, type Table } from "../table/index.ts";

/** What `predict` writes beside the prediction. */
export interface ColumnFlags {
  readonly keep?: readonly string[];
  readonly probabilities?: boolean;
  readonly explain?: boolean;
}

type NamedCells = [string, readonly Cell[]];

function probabilityColumns(model: Model, batch: Table): NamedCells[] {
  const rows = model.probabilities(batch);
  return model.classes.map((label) => [`probability_${label}`, rows.map((shares) => shares?.[String(label)] ?? null)]);
}

function contributionColumns(model: Model, batch: Table, background: Table): NamedCells[] {
  const { columns, rows } = contributions(
    model,
    batch,
    hasExactContributions(model) || batch === background ? {} : { background },
  );
  return [
    ["baseline", rows.map((row) => row?.baseline ?? null)],
    ...columns.map((name): NamedCells => [`contribution_${name}`, rows.map((row) => row?.values[name] ?? null)]),
  ];
}

/** `background` holds the typical rows, for a model whose contributions are estimated against some. */
export function predictionTable(
  model: Model,
  batch: Table,
  predictions: readonly (Label | null)[],
  flags: ColumnFlags,
  background: Table,
): Table {
  const made = literalTable(
    Object.fromEntries([
      ["prediction", predictions],
      ...(flags.probabilities ? probabilityColumns(model, batch) : []),
      ...(flags.explain ? contributionColumns(model, batch, background) : []),
    ]),
  );
  const kept = [...new Set(flags.keep)];
  const clash = kept.find((name) => made.names.includes(name));
  if (clash !== undefined)
    throw new FoldwiseError("bad-option", `--keep ${quote(clash)} would give two columns that name.`);
  return fromColumns([...kept, ...made.names], [...kept.map((name) => batch.stored(name)), ...made.columns]);
}
