import { instantiate, type Kernel } from "../../kernels/index.ts";
import { createWorkspace, type Workspace } from "./workspace.ts";

const LEAST_DOUBLES = 2 ** 16;
const MOST_SLACK = 2 ** 20;
/** Fresh memory costs more than a small fit, so released workspaces are kept until the collector wants them. */
let spares: WeakRef<Workspace>[] = [];
const instances = new WeakMap<Workspace, Map<Kernel, unknown>>();

/** The next multiple of 8, which suits the kernels' loops. */
export function padded(length: number): number {
  return 8 * Math.ceil(length / 8);
}

/** The smallest spare that is long enough. When none is, the longest is let go, as a new one will take its place. */
function takeSpare(length: number): Workspace | undefined {
  spares = spares.filter((spare) => spare.deref() !== undefined);
  const lengthOf = (spare: WeakRef<Workspace>): number => spare.deref()?.values.length ?? 0;
  const place = spares
    .sort((first, second) => lengthOf(first) - lengthOf(second))
    .findIndex((spare) => lengthOf(spare) >= length);
  const [taken] = spares.splice(place, 1);
  return place < 0 ? undefined : taken.deref();
}

/** A workspace to hold across pauses, not zeroed, with a region of each given length, and where each starts. */
export function takeWorkspace<Region extends string>(
  lengths: Record<Region, number>,
): [Workspace, Record<Region, number>] {
  const starts = { ...lengths };
  let length = 0;
  for (const region in lengths) {
    starts[region] = length;
    length += padded(lengths[region]);
  }
  const spare = takeSpare(length);
  if (spare !== undefined) return [spare, starts];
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
