// The name of a shared copy says when it was made, so that its age can be told from a list of names.

const MS_PER_SECOND = 1000;

export function sharedName(wallMs: number, ending: string): string {
  return `shared-${Math.floor(wallMs / MS_PER_SECOND).toString(36)}-${ending}`;
}

/** Of the simulation that a class link's copies are made from. Deleting it withdraws the link. */
export const classLinkName = (wallMs: number, ending: string): string => sharedName(wallMs, `handout${ending}`);

export const isClassLinkName = (name: string): boolean => /^shared-[\da-z]+-handout[\da-z]*$/.test(name);

/** ms since 1970. */
export function sharedAtMsOf(name: string): number | undefined {
  const digits = /^shared-([\da-z]{6,7})-/.exec(name)?.[1];
  return digits === undefined ? undefined : parseInt(digits, 36) * MS_PER_SECOND;
}
