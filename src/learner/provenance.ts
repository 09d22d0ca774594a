import type { Table } from "../table/index.ts";

/** Which rows of which table a model learned from: one bit for each row of the source. */
export interface Provenance {
  readonly source: string;
  readonly bits: Uint8Array;
}

function firstBits(count: number): Uint8Array {
  const bits = new Uint8Array(Math.ceil(count / 8)).fill(0xff);
  if (count % 8 > 0) bits[bits.length - 1] = (1 << (count % 8)) - 1;
  return bits;
}

/** All of the table's rows count, also those that a fit left out: they took part in tuning or in the steps. */
export function provenanceOf(table: Table): Provenance {
  const { source, rows } = table.origin;
  if (!rows) return { source, bits: firstBits(table.rowCount) };
  const end = rows.reduce((most, row) => Math.max(most, row + 1), 0);
  const bits = new Uint8Array(Math.ceil(end / 8));
  for (let index = 0; index < table.rowCount; index++) bits[rows[index] >>> 3] |= 1 << (rows[index] & 7);
  return { source, bits };
}

/** How many of a table's rows a model learned from. */
export function countTrainingRows({ source, bits }: Provenance, table: Table): number {
  if (table.origin.source !== source) return 0;
  const { rows } = table.origin;
  let count = 0;
  for (let index = 0; index < table.rowCount; index++) {
    const row = rows ? rows[index] : index;
    if (row >>> 3 < bits.length) count += (bits[row >>> 3] >>> (row & 7)) & 1;
  }
  return count;
}
