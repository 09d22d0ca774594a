import type { HasScored } from "../../metrics/index.ts";
import { refuse } from "../drawing/figure.ts";

/** Refuses anything that does not carry its predictions. */
export function checkScored(owner: string, source: unknown): HasScored {
  if ((source as Partial<HasScored> | null | undefined)?.scored !== undefined) return source as HasScored;
  return refuse(owner, "the result of evaluate(…) or crossValidate(…)");
}
