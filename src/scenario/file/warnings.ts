/** A file's warnings, then those of the master that are not the same ones without their file and line. */
export function mergeWarnings(ofFile: readonly string[], ofMaster: readonly string[]): string[] {
  return [...ofFile, ...ofMaster.filter((warning) => !ofFile.some((located) => located.endsWith(`: ${warning}`)))];
}
