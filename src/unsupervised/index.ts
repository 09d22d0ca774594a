export type { Linkage } from "./chain.ts";
export type { Dendrogram, DendrogramLink, Merge } from "./dendrogram.ts";
export { type Elbow, type ElbowOptions, elbow } from "./elbow.ts";
export { type Cut, type HierarchicalOptions, type Hierarchy, hierarchical } from "./hierarchical.ts";
export { type KMeans, type KMeansOptions, kMeans } from "./k-means.ts";
export type { UnsupervisedOptions } from "./measurements.ts";
export {
  type Component,
  type PrincipalComponents,
  type PrincipalComponentsOptions,
  principalComponents,
} from "./principal-components.ts";
export { unsupervisedJobs } from "./restarts.ts";
export type { Silhouette, SilhouetteOptions } from "./silhouette.ts";
