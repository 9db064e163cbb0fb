// The frequency, in Hz, that a mechanism's drives and shakes have in common.

/** It is idle if it has a frequency and no amplitude. */
export interface Wave {
  hertz: number;
  isActive: boolean;
}

export function waveOfPendulum(fields: { driveFrequency?: number; driveTorque?: number }): Wave {
  return { hertz: fields.driveFrequency ?? 0, isActive: Boolean(fields.driveTorque) };
}

export function waveOfCart(fields: { shakeFrequency?: number; shakeX?: number; shakeY?: number }): Wave {
  return { hertz: fields.shakeFrequency ?? 0, isActive: Boolean(fields.shakeX) || Boolean(fields.shakeY) };
}

/** Nothing unless there is just one. */
function onlyFrequencyOf(waves: readonly Wave[]): number | undefined {
  const frequencies = new Set(waves.map(({ hertz }) => hertz).filter((hertz) => hertz > 0));
  return frequencies.size === 1 ? [...frequencies][0] : undefined;
}

export function driveFrequencyOf(waves: readonly Wave[]): number | undefined {
  return onlyFrequencyOf(waves.filter(({ isActive }) => isActive));
}

/** An idle frequency counts where nothing drives, so that a sweep of a drive's strength can start at 0. */
export function sectionFrequencyOf(waves: readonly Wave[]): number | undefined {
  return driveFrequencyOf(waves) ?? onlyFrequencyOf(waves);
}
