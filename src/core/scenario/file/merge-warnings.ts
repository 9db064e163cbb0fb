import { withoutUnitWarnings } from '../warnings/unit-warnings.js';

/** A file's warnings, then those of the master that are not about units, nor the same ones without their file and line. */
export function mergeWarnings(ofFile: readonly string[], ofMaster: readonly string[]): string[] {
  const { warnings } = withoutUnitWarnings({ warnings: ofMaster });
  return [...ofFile, ...warnings.filter((warning) => !ofFile.some((located) => located.endsWith(`: ${warning}`)))];
}
