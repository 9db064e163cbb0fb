// A g far from the Earth's more often comes of a wrong count or unit than of another planet.
import { nameOf } from '../recordings/choose-columns.js';
import type { Table } from '../recordings/find-table.js';
import type { Trials } from './read-trials.js';

const EARTH = 9.81;
/** A careless lab on Earth stays within this share. */
const EARTH_SHARE = 0.15;
/** m/s², from Pluto to Jupiter. */
const PLANETS = { least: 0.5, most: 30 };

export const isOfAPlanet = (gravity: number): boolean => gravity > PLANETS.least && gravity < PLANETS.most;

/** Refuses if nothing gives the number of swings, and one swing gives no likely g. */
export function doubtsOfGravity(table: Table, gravity: number, { timings, trials, lengthUnit }: Trials): string[] {
  if (Math.abs(gravity / EARTH - 1) < EARTH_SHARE) return [];
  const uncounted = timings.filter(({ swings }) => swings === undefined);
  const exactSwings = trials[0].swings * Math.sqrt(EARTH / gravity);
  // Swings are mostly counted in fives, and a wrong length shifts the estimate a little.
  const likelySwings = [5, 1, 0.5]
    .map((step) => step * Math.round(exactSwings / step))
    .find((count) => Math.abs(count / exactSwings - 1) < 0.06);
  const advice = likelySwings === undefined ? '' : `On Earth these would be times of ${likelySwings} swings. `;
  const checks = `a swing is there and back, and that the lengths are in ${lengthUnit.name}`;
  const shown = `${Number(gravity.toPrecision(2))} m/s²`;
  if (uncounted.some(({ isPeriod }) => !isPeriod || !isOfAPlanet(gravity)))
    throw table.error(
      undefined,
      `nothing says how many swings each time in ${nameOf(uncounted[0].column)} is of, and with one, g would be ${shown}. ${advice}Give --swings ${likelySwings ?? 'with their number'}, or check that ${checks}`,
    );
  return [
    table.located(undefined, `g is ${shown}, far from the Earth's ${EARTH}. ${advice}Check --swings, that ${checks}`),
  ];
}
