import type { Program, Section } from "../program.ts";
import { commentText, INDENT } from "../writing.ts";
import { HELPERS, type HelperName, READERS } from "./helpers.ts";
import { literal, TypeScriptWriter } from "./writer.ts";

export const TYPESCRIPT = { name: "TypeScript", largestModel: 1_000_000 };

/** In an object literal, only brackets make `__proto__` an ordinary key. */
function keyOf(name: string): string {
  if (name === "__proto__") return `[${literal(name)}]`;
  return /^[A-Za-z]\w*$/.test(name) ? name : literal(name);
}

function sectionText({ title, definitions }: Section, writer: TypeScriptWriter): string {
  const lines = definitions.map(({ name, note, code }) => {
    const comment = note === undefined ? "" : `${INDENT}// For ${commentText(note)}\n`;
    const type = code.op === "constant" ? `: ${typeof code.value}` : "";
    return `${comment}${INDENT}const ${name}${type} = ${writer.definition(code)};\n`;
  });
  return `${INDENT}// ${commentText(title)}\n${lines.join("")}`;
}

function types({ inputs, classes }: Program, used: ReadonlySet<string>): string[] {
  const fields = inputs.map(({ name, type }) =>
    used.has(name)
      ? `${INDENT}readonly ${keyOf(name)}: ${READERS[type][1]} | null;\n`
      : `${INDENT}readonly ${keyOf(name)}?: unknown;\n`,
  );
  return [
    `/** One row to predict. Give null for a missing value. */\nexport interface Row {\n${fields.join("")}}`,
    `export type Prediction = ${classes.map(literal).join(" | ") || "number"};`,
  ];
}

function entryPoints({ classes, prediction, probabilities }: Program, body: string, row: string): string[] {
  const { name } = prediction;
  const predict = "/** The prediction for one row, or null where the model has none. */\nexport function predict";
  if (probabilities.length === 0) {
    const result = classes.length > 0 ? name : `Number.isNaN(${name}) ? null : ${name}`;
    return [`${predict}(${row}: Row): Prediction | null {\n${body}  return ${result};\n}`];
  }
  const shares = classes.map((label, at) => `    ${keyOf(String(label))}: ${probabilities[at].name},\n`).join("");
  return [
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the exported module has a template literal type
    "export type Probabilities = Record<`${Prediction}`, number>;",
    `${predict}(row: Row): Prediction | null {\n  return applyModel(row)?.[0] ?? null;\n}`,
    "/** The probability of each class for one row, or null where the model has none. */\n" +
      "export function probabilities(row: Row): Probabilities | null {\n  return applyModel(row)?.[1] ?? null;\n}",
    `function applyModel(${row}: Row): [Prediction, Probabilities] | null {\n${body}` +
      `  if (${name} === null) return null;\n  return [${name}, {\n${shares}  }];\n}`,
  ];
}

/** A program as a module that imports nothing. */
export function typeScriptModule(program: Program): string {
  const writer = new TypeScriptWriter();
  const body = program.sections.map((section) => `${sectionText(section, writer)}\n`).join("");
  const heading = [...program.heading, 'Inside this module, a missing number is NaN and a missing text is "".'];
  const parts = [
    heading.map((line) => `// ${commentText(line)}`).join("\n"),
    ...types(program, writer.columns),
    ...entryPoints(program, body, writer.columns.size > 0 ? "row" : "_row"),
    ...Object.entries(HELPERS).flatMap(([name, source]) => (writer.helpers.has(name as HelperName) ? source : [])),
    ...writer.declarations,
  ];
  return `${parts.join("\n\n")}\n`;
}
