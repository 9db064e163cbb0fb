// These need no process, but would take a tenth of the time of `npm test`, which runs the first hundred.
import { itSurvivesSeeds } from '../fault-simulation/seed-range.js';

describe('a cluster under more seeded faults', () => itSurvivesSeeds('100-299'));
