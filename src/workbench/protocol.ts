// What the page and its worker say to each other. All of it is plain data.
import type { Progress } from "../execution/index.ts";
import type { Task } from "../learner/index.ts";
import type { StudyOptions } from "../study/index.ts";
import type { Cell, ColumnType, Label, ReadOptions } from "../table/index.ts";

export interface Source {
  readonly file: File;
  readonly options: ReadOptions;
}

/** How a file was read. */
export interface Reading {
  readonly size: string;
  readonly columns: readonly {
    readonly name: string;
    readonly type: ColumnType;
    readonly missing: string;
    readonly bars: string;
    readonly values: string;
    /** Whether `.` stands for it, which it does not for an identifier or a constant. */
    readonly isUsable: boolean;
  }[];
  readonly notes: readonly string[];
}

/** What can be chosen once the response is known. */
export interface Offer {
  readonly task: Task;
  readonly models: readonly string[];
  readonly metrics: readonly string[];
  /** The classes, when there are two. */
  readonly classes: readonly Label[];
}

export interface Choices {
  readonly response: string;
  readonly predictors: readonly string[];
  /** Replaces the two above. */
  readonly formula?: string;
  readonly options: StudyOptions;
}

/** One column that the model reads. */
export interface Input {
  readonly name: string;
  readonly type: ColumnType;
  /** Of a category: some of its levels, to suggest. */
  readonly levels: readonly string[];
}

export interface Outcome {
  readonly response: string;
  readonly report: string;
  readonly script: string;
  readonly modelFile: Uint8Array<ArrayBuffer>;
  readonly examples: readonly Example[];
  readonly inputs: readonly Input[];
}

/** A test row: one cell for each input, and what its response was. */
export interface Example {
  readonly cells: readonly Cell[];
  readonly actual: string;
}

export interface Prediction {
  readonly text: string;
  /** The likeliest classes first. */
  readonly probabilities: readonly (readonly [label: string, probability: number])[];
  readonly note: string;
}

/** A worker does one of three jobs: it holds a table that it has read, trains once, or holds a model. */
export interface Calls {
  read(source: Source): Promise<Reading>;
  offer(response: string, task: Task | undefined): Promise<Offer>;
  train(source: Source, choices: Choices): Promise<Outcome>;
  load(modelFile: Uint8Array): void;
  predict(cells: readonly Cell[]): Promise<Prediction>;
}

export interface Request {
  readonly id: number;
  readonly name: keyof Calls;
  readonly parameters: readonly unknown[];
}

export type Reply =
  | { readonly type: "progress"; readonly progress: Progress }
  | { readonly type: "result"; readonly id: number; readonly result: unknown }
  | { readonly type: "failure"; readonly id: number; readonly message: string };
