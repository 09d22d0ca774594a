import type { StudyOrigin } from "../../report/index.ts";
import type { Study } from "../../study/index.ts";

function keyOf(name: string): string {
  // Written plainly or in quotes, this one key would set the object's prototype.
  if (name === "__proto__") return '["__proto__"]';
  return /^[a-z]\w*$/i.test(name) ? name : JSON.stringify(name);
}

/** Plain data as source code. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, part]) => part !== undefined);
  return entries.length === 0
    ? "{}"
    : `{ ${entries.map(([name, part]) => `${keyOf(name)}: ${literal(part)}`).join(", ")} }`;
}

/** A TypeScript module that does in Node what the page did. */
export function scriptFor({ model, seed }: Study, { source, read, options }: StudyOrigin): string {
  return `import { writeFile } from "node:fs/promises";
import { readTable, saveModel, study } from "foldwise";
import { report } from "foldwise/report";

const source = ${literal(`./${source}`)};
const read = ${literal(read)} as const;
const options = ${literal({ ...options, seed })} as const;

const table = await readTable(source, read);
const result = await study(table, ${literal(model.formula)}, options);
console.log(String(result));

await saveModel(result.model, "model.foldwise");
await writeFile("report.html", report(result, { origin: { source, read, options }, notes: table.notes }));
`;
}
