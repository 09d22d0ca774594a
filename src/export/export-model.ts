import * as v from "valibot";
import { checkOptions, FoldwiseError, flag, type OptionSchemas, oneOf } from "../common/index.ts";
import type { Model } from "../learner/index.ts";
import { translate } from "./logic/translate.ts";
import { DIALECTS } from "./sql/dialects.ts";
import { sqlQuery } from "./sql/query.ts";
import { TYPESCRIPT, typeScriptModule } from "./typescript/module.ts";

/** The options of `exportModel`. */
export interface ExportOptions {
  /** A TypeScript module, or a SQL query. */
  readonly to: "ts" | "sql";
  /** Adds the probability of each class. */
  readonly probabilities?: boolean;
  /** Whether the exported code predicts for a level that the training rows lacked, or fails. Default: as the model does. */
  readonly unseen?: "error" | "note";
  /** For SQL: the engine. Default "postgres". */
  readonly dialect?: "postgres" | "sqlite" | "duckdb";
  /** For SQL: the table or view to read. Default "input". */
  readonly table?: string;
  /** For SQL: the schema of that table. */
  readonly schema?: string;
  /** For SQL: columns of the table to copy beside the prediction, such as its key. */
  readonly keep?: readonly string[];
}

const SQL_OPTIONS = ["dialect", "table", "schema", "keep"] as const;

function exportOptions(): OptionSchemas<ExportOptions> {
  return {
    to: oneOf("ts", "sql"),
    probabilities: flag(),
    unseen: oneOf("error", "note"),
    dialect: oneOf("postgres", "sqlite", "duckdb"),
    table: v.string("a name"),
    schema: v.string("a name"),
    keep: v.array(v.string("a column name"), "a list of column names"),
  };
}

/** A model with its encoding and steps, as the source of a TypeScript module or a SQL query that needs no Foldwise. */
export function exportModel(model: Model, given: ExportOptions): string {
  const options = checkOptions("export", exportOptions(), given, ["to"]);
  if (options.to === "sql") {
    const dialect = DIALECTS[options.dialect ?? "postgres"];
    return sqlQuery(translate(model, options, dialect), dialect, options);
  }
  const misplaced = SQL_OPTIONS.find((key) => key in options);
  if (misplaced)
    throw new FoldwiseError("bad-option", `The "${misplaced}" option of export is for SQL, not TypeScript.`);
  return typeScriptModule(translate(model, options, TYPESCRIPT));
}
