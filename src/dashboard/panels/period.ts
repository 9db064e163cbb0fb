import { type MotionSample, SwingMeter } from '../../model/swing-meter.js';

export type Motion = MotionSample;

/** The latest whole cycle, if there is one. A pendulum that goes over the top has no amplitude. */
export function measurePeriod(motions: readonly Motion[]): { seconds: number; amplitudeRad?: number } | undefined {
  const meter = new SwingMeter();
  for (const { time, angle, angularVelocity } of motions) meter.add(time, angle, angularVelocity);
  const { period, amplitude } = meter.read();
  return period === undefined ? undefined : { seconds: period, amplitudeRad: amplitude };
}

/** Infinite without gravity. */
export function smallSwingSeconds({ length, gravity }: { length: number; gravity: number }): number {
  return 2 * Math.PI * Math.sqrt(length / 100 / Math.abs(gravity));
}
