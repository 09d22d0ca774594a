import license from "rollup-plugin-license";
import type { UserConfig } from "tsdown";

/** Writes the licences of the packages that a build bundles to `file`, which those licences ask for. */
export function listLicenses(file: string): UserConfig["plugins"] {
  return license({ thirdParty: { output: file } });
}
