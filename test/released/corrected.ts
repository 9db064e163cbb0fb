// All that a release got wrong, and that has new bits since. Whatever is not listed is held to its old bits, and
// whatever is listed must differ. `sameAt` is the last recorded time, in s, at which a stored run is as it was.
const CORRECTED = {
  '9532510': {
    references: {},
    seeds: { 521: 'a joint that was stuck for an instant at a dead centre took 49 cm/s from a bob' },
    storedRuns: {
      grazing: { sameAt: 0, reason: 'a floor that the bob only grazes stopped it dead' },
      'dead-centre': { sameAt: 1.08, reason: 'the motion was destroyed at the dead centre' },
      'new-shake': { sameAt: 1.2, reason: 'a new frequency made the pivot jump' },
    },
  },
};

/** `references` and `seeds` give the reason by name and by seed. */
export const correctedSince = (release) => CORRECTED[release] ?? { references: {}, seeds: {}, storedRuns: {} };
