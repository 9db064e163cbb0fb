import beats from '../../../examples/beats.yaml';
import cartPole from '../../../examples/cart-pole.yaml';
import crane from '../../../examples/crane.yaml';
import doublePendulum from '../../../examples/double-pendulum.yaml';
import fivePendulums from '../../../examples/five-pendulums.yaml';
import kapitza from '../../../examples/kapitza.yaml';
import newtonsCradle from '../../../examples/newtons-cradle.yaml';
import obstacles from '../../../examples/obstacles.yaml';
import pendulumWave from '../../../examples/pendulum-wave.yaml';
import periodDoubling from '../../../examples/period-doubling.yaml';
import resonance from '../../../examples/resonance.yaml';
import rotaryPendulum from '../../../examples/rotary-pendulum.yaml';
import reactionWheel from '../../../examples/reaction-wheel.yaml';
import hoistingCrane from '../../../examples/hoisting-crane.yaml';
import pumpedSwing from '../../../examples/pumped-swing.yaml';
import springPendulum from '../../../examples/spring-pendulum.yaml';
import galileosPeg from '../../../examples/galileos-peg.yaml';
import metronomes from '../../../examples/metronomes.yaml';
import twoPendulums from '../../../examples/two-pendulums.yaml';

/** Each file's text by its name, from the simplest on. */
export const EXAMPLES: Record<string, string> = {
  'two-pendulums': twoPendulums,
  'galileos-peg': galileosPeg,
  'newtons-cradle': newtonsCradle,
  'pendulum-wave': pendulumWave,
  beats: beats,
  resonance: resonance,
  'pumped-swing': pumpedSwing,
  'spring-pendulum': springPendulum,
  'double-pendulum': doublePendulum,
  'period-doubling': periodDoubling,
  kapitza: kapitza,
  metronomes: metronomes,
  'cart-pole': cartPole,
  crane: crane,
  'hoisting-crane': hoistingCrane,
  'rotary-pendulum': rotaryPendulum,
  'reaction-wheel': reactionWheel,
  obstacles: obstacles,
  'five-pendulums': fivePendulums,
};
