import { type ExportOptions, exportModel } from "../export/index.ts";
import { loadModel, writeOutput } from "../storage/index.ts";
import { checkOutputs } from "./outputs.ts";
import { print, type Terminal, tell, tidily } from "./terminal.ts";

interface ExportFlags extends ExportOptions {
  readonly out?: string;
}

export async function exportFile(terminal: Terminal, file: string, { out, ...options }: ExportFlags): Promise<void> {
  await checkOutputs([file], [out]);
  const source = exportModel(await loadModel(file), options);
  if (out === undefined) return print(terminal, source);
  await tidily(terminal, () => writeOutput(out, source));
  tell(terminal, `Exported the model to ${out}`);
}
