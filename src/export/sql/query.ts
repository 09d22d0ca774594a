import { FoldwiseError, formatCount } from "../../common/index.ts";
import type { Definition, Program, Section } from "../program.ts";
import { commentText, INDENT, wrapped } from "../writing.ts";
import type { Dialect } from "./dialects.ts";
import { checkDistinct, identifier } from "./literals.ts";
import { SOURCE, SqlWriter } from "./writer.ts";

export interface Place {
  readonly table?: string;
  readonly schema?: string;
}

/** One SELECT, whose definitions read only the one before it. */
interface Step {
  readonly title?: string;
  readonly definitions: Definition[];
}

const MOST_STEPS = 200;
const COLUMN_INDENT = INDENT.repeat(2);

/** Each definition goes in the earliest step of its section that has all it reads. */
function stepsOf({ title, definitions }: Section): Step[] {
  const places = new Map<string, number>();
  const steps: Step[] = [];
  for (const definition of definitions) {
    const place = definition.reads.reduce((latest, name) => Math.max(latest, (places.get(name) ?? -1) + 1), 0);
    places.set(definition.name, place);
    steps[place] ??= { title: place === 0 ? title : undefined, definitions: [] };
    steps[place].definitions.push(definition);
  }
  return steps;
}

function checkLimit(count: number, limit: number, what: string, dialect: Dialect): void {
  if (count <= limit) return;
  const excess = `${formatCount(count)} ${what}, and the limit for ${dialect.name} is ${formatCount(limit)}`;
  throw new FoldwiseError(
    "limit-exceeded",
    `The query would need ${excess}. Fit a smaller model, or export it to TypeScript.`,
  );
}

/** For each step, the earlier values that it must pass on. */
function carriedBy(steps: readonly Step[], results: readonly string[], dialect: Dialect): string[][] {
  const lastRead = new Map<string, number>();
  for (const [place, { definitions }] of steps.entries()) {
    for (const { reads } of definitions) for (const name of reads) lastRead.set(name, place);
  }
  for (const name of results) lastRead.set(name, steps.length);
  let available: string[] = [];
  return steps.map(({ definitions }, place) => {
    const carried = available.filter((name) => (lastRead.get(name) as number) > place);
    available = [...carried, ...definitions.map(({ name }) => name)];
    checkLimit(available.length, dialect.mostColumns, "columns at once", dialect);
    return carried;
  });
}

function selectList({ definitions }: Step, carried: readonly string[], writer: SqlWriter): string {
  const passed =
    carried.length > 0
      ? [
          wrapped(
            carried.map((name) => `"${name}"`),
            COLUMN_INDENT,
          ),
        ]
      : [];
  const added = definitions.map(({ name, note, code }) => {
    const comment = note === undefined ? "" : `-- For ${commentText(note)}\n${COLUMN_INDENT}`;
    return `${comment}${writer.typed(code, COLUMN_INDENT)} AS "${name}"`;
  });
  return [...passed, ...added].map((item) => COLUMN_INDENT + item).join(",\n");
}

/** The result's columns, each with the value that it shows. */
function resultsOf({ copies, prediction, probabilities, classes }: Program): [column: string, value: string][] {
  return [
    ...copies.map(({ name, value }): [string, string] => [name, value.name]),
    ["prediction", prediction.name],
    ...probabilities.map(({ name }, at): [string, string] => [`probability_${classes[at]}`, name]),
  ];
}

/** A program as one query, which gives a row for each row of the table. */
export function sqlQuery(program: Program, dialect: Dialect, { table = "input", schema }: Place): string {
  const steps = program.sections.flatMap(stepsOf);
  const results = resultsOf(program);
  checkLimit(steps.length, MOST_STEPS, "steps", dialect);
  checkDistinct(
    results.map(([column]) => column),
    dialect,
  );
  const carried = carriedBy(
    steps,
    results.map(([, value]) => value),
    dialect,
  );
  const source = [schema ?? [], table]
    .flat()
    .map((name) => identifier(name, dialect))
    .join(".");
  // A step must not hide the table.
  const prefix = /^step_/i.test(table) ? "stage" : "step";
  const writer = new SqlWriter(dialect);
  const selects = steps.map((step, place) => {
    const title = step.title === undefined ? "" : `-- ${commentText(step.title)}\n`;
    const from = `FROM ${place === 0 ? `${source} AS ${SOURCE}` : `${prefix}_${place}`} ${dialect.fence}`.trimEnd();
    return `${title}${prefix}_${place + 1} AS (\n  SELECT\n${selectList(step, carried[place], writer)}\n  ${from}\n)`;
  });
  checkDistinct(writer.columns, dialect);
  const heading = [
    ...program.heading,
    `For ${dialect.name}. It gives one row for each row of ${source}.`,
    ...dialect.advice,
  ];
  const shown = results.map(
    ([column, value]) => `"${value}"${column === value ? "" : ` AS ${identifier(column, dialect)}`}`,
  );
  return [
    ...heading.map((line) => `-- ${commentText(line)}`),
    `WITH\n${selects.join(",\n")}`,
    `SELECT\n  ${shown.join(",\n  ")}\nFROM ${prefix}_${steps.length};\n`,
  ].join("\n");
}
