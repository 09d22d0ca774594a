import { describeTable, readTable } from "../table/index.ts";
import { type ReadFlags, readOptionsOf } from "./flags.ts";
import { printResult, type Terminal } from "./terminal.ts";

export async function describe(
  terminal: Terminal,
  source: string,
  flags: ReadFlags & { readonly json?: boolean },
): Promise<void> {
  const description = describeTable(await readTable(source, { ...readOptionsOf(flags), signal: terminal.signal }));
  await printResult(terminal, flags, description, () => description);
}
