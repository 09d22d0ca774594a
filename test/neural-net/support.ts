import { allRows } from "../../src/common/index.ts";
import { createContext } from "../../src/execution/index.ts";
import { ridgeOf } from "../../src/models/neural-net/fit.ts";
import { Network } from "../../src/models/neural-net/network.ts";
import { penalizedLoss } from "../../src/models/neural-net/objective.ts";
import { createSite, Team } from "../../src/models/neural-net/team.ts";

/** The objective and its gradient as a function of the weights. */
export function objectiveOf(shape, data, decay) {
  const rows = allRows(data.response.length);
  const team = new Team(createSite(shape, data, rows.length, 1), new Network(shape), 0);
  const context = createContext({ threads: 1 });
  return async (weights) => {
    team.network.weights.set(weights);
    const value = await penalizedLoss({ team, rows, ridge: ridgeOf(shape, decay) }, context);
    return { value, gradient: [...team.network.gradient] };
  };
}
