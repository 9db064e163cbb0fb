import { argument, option, repeatedOption } from './parameters.js';
import { decimal, points, whole } from './values.js';

export const PENDULUM_ID = argument("the pendulum's id", whole);
export const LISTED_PENDULUMS = repeatedOption('id', 'list only this pendulum', whole);

export const PENDULUM_FIELDS = {
  pivotX: option('cm', "the pivot's x", decimal),
  pivotY: option('cm', "the pivot's y", decimal),
  angle: option('rad', 'from straight down, positive toward +x', decimal),
  angularVelocity: option('rad/s', 'positive toward +x', decimal),
  length: option('cm', "the rod's length", decimal),
  mass: option('kg', "the bob's mass", decimal),
  gravity: option('m/s²', 'the acceleration of free fall', decimal),
  damping: option('1/s', 'the deceleration for each rad/s', decimal),
  torque: option('N·m', 'a constant torque at the pivot', decimal),
  radius: option('cm', "the disc's radius, or the shape's rounding", decimal),
  vertices: option('points', 'a convex shape in cm, such as "-2,0 2,0 0,3"', points),
};
