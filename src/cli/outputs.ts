import { fstatSync, type Stats } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { FoldwiseError, quote } from "../common/index.ts";

function statOf(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}

/** True also through links, and for standard input redirected from the file. */
async function isSameFile(output: string, other: string): Promise<boolean> {
  const [first, second] = [await statOf(output), other === "-" ? fstatSync(0) : await statOf(other)];
  if (first === undefined || second === undefined) return resolve(output) === resolve(other);
  return first.isFile() && first.dev === second.dev && first.ino === second.ino;
}

async function obstacleTo(output: string, others: readonly string[]): Promise<string | undefined> {
  for (const other of others) {
    if (await isSameFile(output, other)) return "this command also reads or writes that file. Choose another name";
  }
  const existing = await statOf(output);
  if (existing?.isDirectory()) return "it is a folder. Add a file name";
  if (!(await statOf(dirname(output)))?.isDirectory()) return `there is no folder ${quote(dirname(output))}`;
  return access(existing ? output : dirname(output), constants.W_OK).then(
    () => undefined,
    () => "permission denied",
  );
}

/** Refuses, before any work is done, outputs that cannot be written or that would replace an input or each other. */
export async function checkOutputs(inputs: readonly string[], wanted: readonly (string | undefined)[]): Promise<void> {
  const outputs = wanted.filter((output) => output !== undefined);
  for (const [index, output] of outputs.entries()) {
    const obstacle = await obstacleTo(output, [...inputs, ...outputs.slice(0, index)]);
    if (obstacle) throw new FoldwiseError("file-access", `Cannot write ${quote(output)}: ${obstacle}.`);
  }
}
