export interface SplitRules {
  /** The features that the policy draws for a node. */
  readonly mtry: number;
  readonly minLeaf: number;
  /** Whether a split tries missing values on each side. Otherwise it is judged on the rows that have a value. */
  readonly placesMissing: boolean;
  /** With three classes or more, every division of up to this many levels is tried. */
  readonly mostLevelsToEnumerate: number;
  /** A feature with more levels than this competes with its gain less what chance would give it. */
  readonly mostLevelsToTrust: number;
}
