import { argument, option, repeatedOption } from './parameters.js';
import { angle, points, quantity, whole } from './values.js';

export const PENDULUM_ID = argument("the pendulum's id", whole);
export const LISTED_PENDULUMS = repeatedOption('id', 'list only this pendulum', whole);

export const PENDULUM_FIELDS = {
  pivotX: option('cm', "the pivot's x", quantity('cm')),
  pivotY: option('cm', "the pivot's y", quantity('cm')),
  angle: option('rad', 'from straight down, positive toward +x', angle),
  angularVelocity: option('rad/s', 'positive toward +x', quantity('rad/s')),
  length: option('cm', "the rod's length", quantity('cm', 'length')),
  mass: option('kg', "the bob's mass", quantity('kg')),
  gravity: option('m/s²', 'the acceleration of free fall', quantity('m/s²', 'gravity')),
  damping: option('1/s', 'the deceleration for each rad/s', quantity('1/s')),
  torque: option('N·m', 'a constant torque at the pivot', quantity('N·m')),
  radius: option('cm', "the disc's radius, or the shape's rounding", quantity('cm')),
  vertices: option('points', 'a convex shape in cm, such as "-2,0 2,0 0,3"', points),
};
