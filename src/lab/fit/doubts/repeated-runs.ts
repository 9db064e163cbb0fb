// A copy of a run is no new measurement, but would narrow every shared value's uncertainty as if it were.
import type { Recording } from '../../recordings/recording.js';

const areEqual = (a: ArrayLike<number>, b: ArrayLike<number>): boolean => {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
};

const areAlike = ({ channels: a }: Recording, { channels: b }: Recording): boolean =>
  a.length === b.length &&
  a.every(({ values, times }, at) => areEqual(values, b[at].values) && areEqual(times, b[at].times));

const nameOf = ({ fileName, channels }: Recording): string => `${channels[0].name} in ${fileName}`;

export function withoutRepeats(all: Recording[]): { recordings: Recording[]; warnings: string[] } {
  const recordings: Recording[] = [];
  const warnings: string[] = [];
  for (const recording of all) {
    const earlier = recordings.find((each) => areAlike(each, recording));
    if (earlier) warnings.push(`a run is left out, since ${nameOf(recording)} repeats ${nameOf(earlier)} exactly`);
    else recordings.push(recording);
  }
  return { recordings, warnings };
}
