import { didYouMean, quote } from "../common/index.ts";
import { type Call, errorAt, type Syntax } from "./syntax.ts";

/** A call's arguments by parameter, matched as R does: by name, then by position. The first one is required. */
export function matchArguments(call: Call, parameters: readonly string[]): [Syntax, ...(Syntax | undefined)[]] {
  const matched: (Syntax | undefined)[] = parameters.map(() => undefined);
  for (const { name, value } of call.arguments) {
    if (name === undefined) continue;
    const position = parameters.indexOf(name);
    if (position < 0) {
      const hint = didYouMean(name, parameters) || ` It takes ${parameters.join(", ")}.`;
      throw errorAt(call.span, `${call.name}() has no argument ${quote(name)}.${hint}`);
    }
    if (matched[position]) throw errorAt(value.span, `${call.name}() was given ${quote(name)} twice.`);
    matched[position] = value;
  }
  for (const { name, value } of call.arguments) {
    if (name !== undefined) continue;
    const position = matched.indexOf(undefined);
    if (position < 0) throw errorAt(value.span, `Too many arguments: ${call.name}() takes ${parameters.join(", ")}.`);
    matched[position] = value;
  }
  const [first, ...others] = matched;
  if (!first) throw errorAt(call.span, `${call.name}() needs a column to work on.`);
  return [first, ...others];
}

/** TRUE or FALSE, also as R abbreviates them and as JavaScript and Python spell them. */
export function truthOf(syntax: Syntax): boolean | undefined {
  if (syntax.kind === "boolean") return syntax.value;
  if (syntax.kind !== "name") return undefined;
  if (/^(T|[Tt]rue)$/.test(syntax.name)) return true;
  return /^(F|[Ff]alse)$/.test(syntax.name) ? false : undefined;
}

/** An argument that is FALSE when left out. */
export function flagArgument(syntax: Syntax | undefined): boolean {
  if (!syntax) return false;
  const truth = truthOf(syntax);
  if (truth === undefined) throw errorAt(syntax.span, "Expected TRUE or FALSE.");
  return truth;
}
