import { instantiate, type Kernel } from "../../kernels/index.ts";
import { createWorkspace, type Workspace } from "./workspace.ts";

const LEAST_DOUBLES = 2 ** 16;
const MOST_SLACK = 2 ** 20;
/** Fresh memory costs more than a small fit, so released workspaces are kept until the collector wants them. */
const spares: WeakRef<Workspace>[] = [];
const instances = new WeakMap<Workspace, Map<Kernel, unknown>>();

/** The next multiple of 8. */
export function wholeEights(length: number): number {
  return 8 * Math.ceil(length / 8);
}

/** A workspace to hold across pauses, not zeroed, with a region of each given length, and where each starts. */
export function takeWorkspace<Region extends string>(
  lengths: Record<Region, number>,
): [Workspace, Record<Region, number>] {
  const starts = { ...lengths };
  let length = 0;
  for (const region in lengths) {
    starts[region] = length;
    length += wholeEights(lengths[region]);
  }
  const spare = spares.pop()?.deref();
  if (spare !== undefined && spare.values.length >= length) return [spare, starts];
  // Some slack lets the next fold, which may be a few rows longer, use the same memory.
  return [createWorkspace(Math.max(LEAST_DOUBLES, length + Math.min(MOST_SLACK, Math.ceil(length / 4)))), starts];
}

export function releaseWorkspace(workspace: Workspace): void {
  spares.push(new WeakRef(workspace));
}

/** Another kernel's functions, working on the same values. */
export function routinesOn<Routines>(kernel: Kernel, workspace: Workspace): Routines {
  const known = instances.get(workspace) ?? new Map<Kernel, unknown>();
  if (!known.has(kernel)) instances.set(workspace, known.set(kernel, instantiate(kernel, workspace.memory)));
  return known.get(kernel) as Routines;
}
