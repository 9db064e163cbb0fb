// The frequency, in Hz, that a mechanism's drives, pumps and shakes have in common.

/** It is idle if it has a frequency and no amplitude. */
export interface Wave {
  hertz: number;
  isActive: boolean;
}

type WaveField = 'driveFrequency' | 'driveTorque' | 'pumpFrequency' | 'pump';

export function wavesOfPendulum(fields: Partial<Record<WaveField, number>>): Wave[] {
  return [
    { hertz: fields.driveFrequency ?? 0, isActive: Boolean(fields.driveTorque) },
    { hertz: fields.pumpFrequency ?? 0, isActive: Boolean(fields.pump) },
  ];
}

export function waveOfCart(fields: { shakeFrequency?: number; shakeX?: number; shakeY?: number }): Wave {
  return { hertz: fields.shakeFrequency ?? 0, isActive: Boolean(fields.shakeX) || Boolean(fields.shakeY) };
}

/** Drives count as coming round together if the slowest needs no more cycles than this. */
const MOST_CYCLES_TOGETHER = 10;
const ROUNDING_CYCLES = 1e-9;

const frequenciesOf = (waves: readonly Wave[]): number[] => [
  ...new Set(waves.map(({ hertz }) => hertz).filter((hertz) => hertz > 0)),
];
const activeOf = (waves: readonly Wave[]): Wave[] => waves.filter(({ isActive }) => isActive);

/** Nothing unless there is just one. */
function onlyFrequencyOf(waves: readonly Wave[]): number | undefined {
  const frequencies = frequenciesOf(waves);
  return frequencies.length === 1 ? frequencies[0] : undefined;
}

/** That at which all its drives come round together, if they do. */
export function driveFrequencyOf(waves: readonly Wave[]): number | undefined {
  const frequencies = frequenciesOf(activeOf(waves));
  if (frequencies.length === 0) return undefined;
  const isWhole = (cycles: number) => Math.abs(cycles - Math.round(cycles)) < ROUNDING_CYCLES;
  for (let count = 1; count <= MOST_CYCLES_TOGETHER; count++) {
    const common = Math.min(...frequencies) / count;
    if (frequencies.every((hertz) => isWhole(hertz / common))) return common;
  }
  return undefined;
}

/** An idle frequency counts where nothing drives, so that a sweep of a drive's strength can start at 0. */
export function sectionFrequencyOf(waves: readonly Wave[]): number | undefined {
  return onlyFrequencyOf(activeOf(waves)) ?? onlyFrequencyOf(waves);
}
