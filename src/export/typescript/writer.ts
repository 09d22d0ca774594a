import type { Label } from "../../table/index.ts";
import {
  type Choice,
  type Code,
  type FunctionName,
  type Lookup,
  type Operator,
  referencesOf,
  typeOf,
} from "../code.ts";
import { INDENT, infix, signedTerm, visible, wrapped } from "../writing.ts";
import { type HelperName, READERS } from "./helpers.ts";

const SYMBOLS: Partial<Record<Operator, string>> = { "==": "===", and: "&&", or: "||" };
const MATH_NAMES: Partial<Record<FunctionName, string>> = { ceiling: "ceil", power: "pow", pmin: "min", pmax: "max" };

export function literal(value: Label | null): string {
  return typeof value === "string" ? visible(JSON.stringify(value)).replaceAll("</", "<\\/") : String(value);
}

function typeName(code: Code): string {
  const type = typeOf(code);
  return type === "class" ? "Prediction | null" : type === "text" ? "string" : "number";
}

/** Writes code as TypeScript expressions, and collects what those need at the top level of their module. */
export class TypeScriptWriter {
  readonly helpers = new Set<HelperName>();
  readonly declarations: string[] = [];
  /** The columns that the code reads. */
  readonly columns = new Set<string>();

  /** The right side of a definition, where no brackets are needed. */
  definition(code: Code): string {
    if (code.op === "choice" && code.branches.length > 2)
      return this.function(`choose${this.declarations.length + 1}`, code);
    if (code.op === "lookup") return this.lookup(code);
    return code.op === "choice" ? this.conditional(code) : this.write(code);
  }

  private readonly write = (code: Code): string => {
    switch (code.op) {
      case "reference":
        return code.name;
      case "constant":
        return literal(code.value);
      case "class":
        return literal(code.label);
      case "input":
        return this.input(code);
      case "copy":
        return `row[${literal(code.name)}]`;
      case "operation":
        // Unlike !==, this does not hold for NaN.
        if (code.operator === "!=")
          return `(${this.write({ ...code, operator: "<" })} || ${this.write({ ...code, operator: ">" })})`;
        return infix(code, SYMBOLS[code.operator] ?? code.operator, this.write);
      case "call":
        return this.call(code.name, code.operands);
      case "sum":
        return code.operands
          .map((term, at) => (at === 0 ? this.write(term) : signedTerm(term, this.write)))
          .join("\n    ");
      case "largest":
        return `Math.max(${wrapped(code.operands.map(this.write), "    ")})`;
      case "missing":
      case "present":
        return `${code.op === "present" ? "!" : ""}${this.helper("isMissing", this.write(code.subject))}`;
      case "among":
      case "outside":
        return `${code.op === "outside" ? "!" : ""}${this.helper("isAmong", this.write(code.subject), `[${code.keys.map(literal).join(", ")}]`)}`;
      case "choice":
        return `(${this.conditional(code)})`;
      case "lookup":
        return `(${this.lookup(code)})`;
      case "tree":
        return this.function(`walkTree${code.number}`, code.subject);
      case "failure":
        return this.helper("failWith", literal(code.message), this.write(code.subject));
    }
  };

  private helper(name: HelperName, ...operands: string[]): string {
    this.helpers.add(name);
    return `${name}(${operands.join(", ")})`;
  }

  private input({ column, dropsInfinity }: Code & { op: "input" }): string {
    this.helpers.add("badCell");
    this.columns.add(column.name);
    const cell = this.helper(READERS[column.type][0], "row", literal(column.name));
    return dropsInfinity && column.type === "number" ? this.helper("ifFinite", cell) : cell;
  }

  private call(name: FunctionName, operands: readonly Code[]): string {
    const [first, second] = operands.map(this.write);
    if (name === "finite") return this.helper("ifFinite", first);
    if (name === "defined") return first;
    if (name === "divide") return `(${first} / ${second})`;
    if (name === "negate") return operands[0].op === "reference" ? `-${first}` : `-(${first})`;
    return `Math.${MATH_NAMES[name] ?? name}(${second === undefined ? first : `${first}, ${second}`})`;
  }

  private conditional({ branches, otherwise }: Choice): string {
    const tests = branches.map(([condition, value]) => `${this.write(condition)} ? ${this.write(value)} : `);
    return tests.join("") + this.write(otherwise);
  }

  private lookup({ subject, entries, otherwise }: Lookup): string {
    const name = `${subject.name}Table${this.declarations.length + 1}`;
    const absent = subject.type === "text" ? "" : Number.NaN;
    const lines = entries.map(([keys, value]) =>
      wrapped(
        keys.map((key) => `[${literal(key)}, ${literal(value)}]`),
        INDENT,
      ),
    );
    if (!entries.some(([keys]) => keys.includes(absent))) {
      lines.push(`[${literal(absent)}, ${literal(typeof otherwise === "string" ? "" : Number.NaN)}]`);
    }
    const rows = lines.map((line) => `${INDENT}${line},\n`).join("");
    this.declarations.push(`const ${name} = new Map<${typeName(subject)}, ${typeof otherwise}>([\n${rows}]);`);
    return `${name}.get(${subject.name}) ?? ${literal(otherwise)}`;
  }

  /** Declares a function of the values that the code reads, and gives the call to it. */
  private function(name: string, code: Code): string {
    const reads = [...referencesOf(code).values()];
    const parameters = wrapped(
      reads.map((value) => `${value.name}: ${typeName(value)}`),
      INDENT,
    );
    this.declarations.push(`function ${name}(${parameters}): ${typeName(code)} {\n${this.statements(code, INDENT)}}`);
    return `${name}(${wrapped(
      reads.map((value) => value.name),
      "      ",
    )})`;
  }

  private statements(code: Code, indent: string): string {
    if (code.op !== "choice") return `${indent}return ${this.write(code)};\n`;
    const tests = code.branches.map(([condition, value]) => {
      const test = `${indent}if (${this.condition(condition, indent + INDENT)})`;
      if (value.op !== "choice") return `${test} return ${this.write(value)};\n`;
      return `${test} {\n${this.statements(value, indent + INDENT)}${indent}}\n`;
    });
    return tests.join("") + this.statements(code.otherwise, indent);
  }

  private condition(code: Code, indent: string): string {
    if (code.op !== "choice") return this.write(code);
    const tests = code.branches.map(([condition, value]) => `${this.write(condition)} ? ${this.write(value)}`);
    return [...tests, this.write(code.otherwise)].join(`\n${indent}: `);
  }
}
