// Only the flags are declared here. Each command's code loads when it runs, which keeps --help quick.
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addLearningFlags, addReadFlags, toList, toNumber, toPair } from "./flags.ts";
import { type Terminal, tell, tidily } from "./terminal.ts";

const DATA = "a CSV, TSV, xlsx, JSON, Parquet or Arrow file, or - for standard input";
const FORMULA = 'such as "mpg ~ . - name"; a bare column name stands for "name ~ ."';
const REDIS = "a Redis server, such as redis://HOST:6379 or rediss://:PASSWORD@HOST:6379";
const INTERRUPTED = 130;

function addTrain(program: Command, terminal: Terminal): void {
  const command = program
    .command("train")
    .summary("compare tuned models, pick one, and say how well it predicts")
    .description("Sets a test aside, tunes and ranks several models on the other rows, and scores the winner once.")
    .argument("<data>", DATA)
    .argument("<formula>", FORMULA)
    .option("-m, --model <a,b>", "the models to try (default: those that suit the table)", toList)
    .option("--metric <name>", "what to tune and rank by (default: rmse or accuracy; brier if one class dominates)")
    .option("--group <column>", "keep rows that share a value on one side of every split")
    .option("--time <column>", "always learn from earlier rows and score on later ones")
    .option("--test-share <share>", "the share of rows to set aside (default: 0.2)", toNumber)
    .option("--folds <n>", "the folds that rank the models (default: 5)", toNumber)
    .option("--report <file>", "write the findings as one HTML page")
    .option("--redis <url>", `tune on the workers of ${REDIS}`);
  addReadFlags(addLearningFlags(command)).action(async (data, formula, flags) =>
    (await import("./train.ts")).train(terminal, data, formula, flags),
  );
}

function addFit(program: Command, terminal: Terminal): void {
  const command = program
    .command("fit")
    .description("fit one model on all rows and print its summary")
    .argument("<data>", DATA)
    .argument("<formula>", FORMULA)
    .option("-m, --model <name>", "such as tree or lasso (default: linear or logistic)")
    .option("--set <option=value>", "one of the model's options, such as cp=0.02; may be repeated", toPair)
    .option("--tune", "choose the other options by ten-fold cross-validation")
    .option("--impute", "fill in missing predictors, rather than leave their rows out");
  addReadFlags(addLearningFlags(command)).action(async (data, formula, flags) =>
    (await import("./fit.ts")).fit(terminal, data, formula, flags),
  );
}

function addPredict(program: Command, terminal: Terminal): void {
  const command = program
    .command("predict")
    .description("write a saved model's prediction for each row, as CSV")
    .argument("<model>", "a file saved with --out")
    .argument("<data>", DATA)
    .option("--probabilities", "add the probability of each class")
    .option("--explain", "add what each column contributes to the prediction")
    .option("--keep <columns>", "copy these columns of the data, between commas", toList)
    .option("--unseen <rule>", "note a level that is new to the model, or make it an error")
    .option("--json", "write a JSON array instead");
  addReadFlags(command).action(async (model, data, flags) =>
    (await import("./predict.ts")).predict(terminal, model, data, flags),
  );
}

function addDescribe(program: Command, terminal: Terminal): void {
  const command = program
    .command("describe")
    .description("show how each column is read")
    .argument("<data>", DATA)
    .option("--json", "print the result as JSON");
  addReadFlags(command).action(async (data, flags) => (await import("./describe.ts")).describe(terminal, data, flags));
}

function addExport(program: Command, terminal: Terminal): void {
  program
    .command("export")
    .description("write a saved model as a TypeScript function or a SQL query")
    .argument("<model>", "a file saved with --out")
    .requiredOption("--to <language>", "ts or sql")
    .option("--dialect <engine>", "for SQL: postgres, sqlite or duckdb (default: postgres)")
    .option("--table <name>", "for SQL: the table or view to read (default: input)")
    .option("--schema <name>", "for SQL: the schema of that table")
    .option("--keep <columns>", "for SQL: copy these columns of the table, between commas", toList)
    .option("--probabilities", "add the probability of each class")
    .option("--unseen <rule>", "note: predict for a level that is new to the model; error: refuse it")
    .option("-o, --out <file>", "write to this file (default: standard output)")
    .action(async (model, flags) => (await import("./export.ts")).exportFile(terminal, model, flags));
}

function addUi(program: Command, terminal: Terminal): void {
  program
    .command("ui")
    .description("serve the workbench, a page for doing all this in a browser")
    .option("--port <n>", "the port on 127.0.0.1 (default: any free one)", toNumber)
    .action((flags) => tidily(terminal, async () => (await import("./ui.ts")).ui(terminal, flags)));
}

function addWorker(program: Command, terminal: Terminal): void {
  program
    .command("worker")
    .description("run the tasks of `train --redis` on this machine")
    .requiredOption("--redis <url>", REDIS)
    .option("--threads <n>", "the tasks to run at once (default: one a core)", toNumber)
    .action((flags) => tidily(terminal, async () => (await import("./worker.ts")).worker(terminal, flags)));
}

/** A mistyped flag is repeated in the message, with the address that came after it. */
function withoutPasswords(text: string, args: readonly string[]): string {
  const secrets = args.flatMap((arg) => /rediss?:\/*(.+@)/i.exec(arg)?.[1] ?? []);
  return secrets.reduce((shown, secret) => shown.replaceAll(secret, "***@"), text);
}

/** Runs one command line and returns its exit code. */
export async function run(args: readonly string[], terminal: Terminal): Promise<number> {
  const program = new Command("foldwise")
    .description("Statistical learning for tables.")
    .version(manifest.version)
    .addHelpText(
      "after",
      '\nExample:\n  foldwise train cars.csv "mpg ~ . - name" --out mpg.foldwise\n  foldwise predict mpg.foldwise new-cars.csv',
    )
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
      outputError: (text, write) => write(withoutPasswords(text, args)),
    })
    .showHelpAfterError("Add --help to see the usage, and put a formula in quotes.")
    .exitOverride();
  for (const add of [addTrain, addPredict, addFit, addDescribe, addExport, addUi, addWorker]) add(program, terminal);
  try {
    await program.parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode;
    if (terminal.signal?.aborted) return INTERRUPTED;
    if ((error as Error).name !== "FoldwiseError") throw error;
    tell(terminal, `foldwise: ${withoutPasswords((error as Error).message, args)}`);
    return 1;
  }
}
