import { Crew, type Phase } from "../../../execution/index.ts";
import { advancePhase } from "./advance.ts";
import { binningPhase } from "./binning.ts";
import { carryPhase } from "./carry.ts";
import { dividePhase } from "./divide.ts";
import { searchPhase } from "./search.ts";
import { solvePhase } from "./solve.ts";
import { type Site, Workspace } from "./workspace.ts";

/** One thread's means of taking part in a fit. */
export interface Team {
  readonly workspace: Workspace;
  readonly crew: Crew;
  /** Whether one tree takes long enough that the leader should look at the clock between splits. */
  readonly isLarge: boolean;
  readonly binning: Phase;
  readonly advance: Phase;
  readonly divide: Phase;
  readonly carry: Phase;
  readonly search: Phase;
  readonly solve: Phase;
}

const LARGE_BYTES = 2 ** 24;

export function joinTeam(site: Site, member: number): Team {
  const { plan } = site;
  const workspace = new Workspace(site, member);
  const phases = {
    binning: binningPhase(workspace),
    advance: advancePhase(workspace),
    divide: dividePhase(workspace),
    carry: carryPhase(workspace),
    search: searchPhase(workspace),
    solve: solvePhase(workspace),
  };
  const crew = new Crew(workspace.integers.subarray(plan.at.crew / 4), Object.values(phases), member, plan.threads);
  return { workspace, crew, isLarge: plan.bytes > LARGE_BYTES, ...phases };
}
