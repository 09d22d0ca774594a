import type { ColumnSchema, Label } from "../table/index.ts";
import { type Code, type Reference, referencesOf, typeOf } from "./code.ts";

export interface Definition {
  readonly name: string;
  /** What the value is, in the model's own words, where its name does not say so. */
  readonly note?: string;
  readonly code: Code;
  /** The names that the code reads. */
  readonly reads: readonly string[];
}

/** Definitions that belong together. Each reads only earlier ones, and only the first section reads the row. */
export interface Section {
  readonly title: string;
  readonly definitions: Definition[];
}

/** All that a model does to one row. */
export interface Program {
  /** Lines that say what model this is. */
  readonly heading: readonly string[];
  readonly inputs: readonly ColumnSchema[];
  readonly classes: readonly Label[];
  readonly sections: readonly Section[];
  readonly copies: readonly { readonly name: string; readonly value: Reference }[];
  readonly prediction: Reference;
  /** One for each class, or none when they were not asked for. */
  readonly probabilities: readonly Reference[];
}

const LONGEST_NAME = 40;
/** JavaScript's, and those of the exported module. Its helpers have capitals, which no name made here has. */
const RESERVED_WORDS = `arguments await break case catch class const continue debugger default delete do else enum eval
  export extends false finally for function if implements import in instanceof interface let new null package private
  protected public return static super switch this throw true try typeof undefined var void while with yield
  exports module require row predict probabilities`;

/** Lower-case letters, digits and underscores, so that no text of the user's can become code. */
function identifierOf(text: string): string {
  const letters = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const name = (letters.match(/[a-z0-9]+/g) ?? []).join("_").slice(0, LONGEST_NAME);
  return /^[a-z]/.test(name) ? name : `x${name}`;
}

/** Collects a program's definitions, and gives each a name of its own. */
export class Definitions {
  private readonly sections: Section[] = [];
  private readonly uses = new Map(RESERVED_WORDS.split(/\s+/).map((word) => [word, 1]));

  begin(title: string): void {
    this.sections.push({ title, definitions: [] });
  }

  /** A name for the code's value, which is then worked out once. */
  define(meaning: string, code: Code): Reference {
    if (code.op === "reference") return code;
    const wanted = identifierOf(meaning);
    const name = this.freeName(wanted);
    const note = wanted === meaning.toLowerCase().replaceAll(" ", "_") ? undefined : meaning;
    const { definitions } = this.sections[this.sections.length - 1];
    definitions.push({ name, note, code, reads: [...referencesOf(code).keys()] });
    return { op: "reference", name, type: typeOf(code) };
  }

  /** The sections without what the results do not depend on. */
  neededFor(results: readonly Reference[]): Section[] {
    const needed = new Set(results.map(({ name }) => name));
    for (const { name, reads } of this.sections.flatMap(({ definitions }) => definitions).reverse()) {
      if (needed.has(name)) for (const read of reads) needed.add(read);
    }
    return this.sections
      .map(({ title, definitions }) => ({ title, definitions: definitions.filter(({ name }) => needed.has(name)) }))
      .filter(({ definitions }) => definitions.length > 0);
  }

  private freeName(wanted: string): string {
    let name = wanted;
    let count = this.uses.get(wanted) ?? 1;
    while (this.uses.has(name)) name = `${wanted}_${++count}`;
    this.uses.set(name, 1).set(wanted, count);
    return name;
  }
}
