// The page's worker. It does all reading and computing, and its own pool gives the threads.
import { FoldwiseError } from "../../common/index.ts";
import type { Progress } from "../../execution/index.ts";
import { type Model, observedResponse } from "../../learner/index.ts";
import { loadModel, modelToBytes } from "../../storage/index.ts";
import { study } from "../../study/index.ts";
import { readTable, type Table } from "../../table/index.ts";
import type { Calls, Choices, Outcome, Reading, Reply, Request, Source } from "../protocol.ts";
import { formulaFor, offerFor, readingOf } from "./choices.ts";
import { examplesOf, inputsOf, predictionOf } from "./predictions.ts";
import { scriptFor } from "./script.ts";

/** Each thread keeps several WebAssembly memories, of which a browser allows a page only so many. */
const MOST_THREADS = 8;

let table: Table;
let model: Promise<Model>;

function reply(message: Reply): void {
  self.postMessage(message);
}

function onProgress(progress: Progress): void {
  reply({ type: "progress", progress });
}

async function read({ file, options }: Source): Promise<Reading> {
  table = await readTable(file, options);
  return readingOf(table);
}

async function train({ file, options }: Source, choices: Choices): Promise<Outcome> {
  const reporting = import("../../report/index.ts");
  table = await readTable(file, options);
  const threads = Math.min(MOST_THREADS, navigator.hardwareConcurrency);
  const result = await study(table, formulaFor(table, choices), { ...choices.options, threads, onProgress });
  onProgress({ stage: "Writing the report", done: 0, total: 0 });
  const origin = { source: file.name, read: options, options: choices.options };
  return {
    response: observedResponse(result.model.formula, result.test).name,
    report: (await reporting).report(result, { origin, notes: table.notes }),
    script: scriptFor(result, origin),
    modelFile: await modelToBytes(result.model),
    examples: examplesOf(result),
    inputs: inputsOf(result),
  };
}

const calls: Calls = {
  read,
  offer: (response, task) => offerFor(table, response, task),
  train,
  load: (modelFile) => {
    model = loadModel(modelFile);
  },
  predict: async (cells) => predictionOf(await model, cells),
};

self.onmessage = async ({ data: { id, name, parameters } }: MessageEvent<Request>): Promise<void> => {
  try {
    reply({ type: "result", id, result: await Reflect.apply(calls[name], calls, parameters) });
  } catch (error) {
    if (!(error instanceof FoldwiseError)) console.error(error);
    reply({ type: "failure", id, message: error instanceof Error ? error.message : String(error) });
  }
};
