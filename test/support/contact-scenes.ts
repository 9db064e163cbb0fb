import { expect } from 'chai';
import { EngineRun } from './engine.js';

/** The default gravity in m/s², and the default length in m. */
export const G = 9.81;
export const L = 0.5;

export const bounce = (scenario) => EngineRun.start({ onCollision: 'bounce', ...scenario });

export const row = (count, spacingCm) => Array.from({ length: count }, (_, id) => ({ pivotX: id * spacingCm }));

/** The first ball is pulled back by 0.5 rad. */
export const cradle = (count, gapCm = 0) => row(count, 4 + gapCm).with(0, { pivotX: 0, angle: -0.5 });

export const points = (...pairs) => pairs.map(([x, y]) => ({ x, y }));

export const wall = (id, x) => ({ id, vertices: points([x, -20], [x, 40]) });

export const BOX = points([-2, -2], [2, -2], [2, 2], [-2, 2]);

export const energyOf = ({ energy }) => energy.kinetic + energy.potential;

/** In seconds, from the arithmetic-geometric mean's form of the elliptic integral. */
export function quarterPeriod(amplitude) {
  let [a, b] = [1, Math.cos(amplitude / 2)];
  for (let round = 0; round < 8; round++) [a, b] = [(a + b) / 2, Math.sqrt(a * b)];
  return (Math.PI / 2 / a) * Math.sqrt(L / G);
}

export function expectBalanced(state) {
  const { initial, torqueWork, eventWork, correction, dampingLoss, impactLoss, restingLoss } = state.energy;
  const booked = initial + torqueWork + eventWork + correction - dampingLoss - impactLoss - restingLoss;
  const scale = state.pendulums.reduce((sum, { mass }) => sum + mass * G * L, 0);
  expect(energyOf(state), 'the ledger').to.be.closeTo(booked, 1e-10 * scale);
}

export function expectAllClose(actual, expected, tolerance) {
  expect(actual).to.have.lengthOf(expected.length);
  expected.forEach((value, index) => expect(actual[index], `item ${index}`).to.be.closeTo(value, tolerance));
}

export const anglesOf = (state) => state.pendulums.map(({ angle }) => angle);
export const velocitiesOf = (state) => state.pendulums.map(({ angularVelocity }) => angularVelocity);
