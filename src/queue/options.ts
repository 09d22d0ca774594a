import * as v from "valibot";
import { FoldwiseError, type OptionSchemas } from "../common/index.ts";
import { runOptions } from "../execution/index.ts";

/** The options of `connectQueue`. */
export interface QueueOptions {
  /** The server's password, where the address has none. */
  readonly password?: string;
  /** Gives up connecting. */
  readonly signal?: AbortSignal;
}

/** A schema's own message would show the value. */
function checkPassword(value: unknown): boolean {
  if (typeof value === "string") return true;
  throw new FoldwiseError("bad-option", 'The "password" option must be text.');
}

export function queueOptions(): OptionSchemas<QueueOptions> {
  return { password: v.custom<string>(checkPassword), signal: runOptions.signal };
}
