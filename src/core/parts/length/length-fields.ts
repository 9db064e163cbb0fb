// The fields that let a pendulum's length change: a hoist, a pump, a spring in place of the rod, and a string.
import type { FieldTable } from '../../basics/field-table.js';
import { ANGLE_DOUBT, ANGLE_RANGE_RAD } from '../angle-range-and-doubt.js';
import type { Given } from '../coordinates/coordinate.js';
import { FREQUENCY_RANGE_HZ } from '../oscillator.js';

export const SHORTEST_ROD_CM = 0.001;

// prettier-ignore
export const LENGTH_FIELDS = {
  hoistSpeed: { kind: 'number', unit: 'cm/s', range: [-1e6, 1e6], label: 'Hoist speed', help: 'a winch pays the rod out at this speed; setting it is a jolt' },
  hoistAcceleration: { kind: 'number', unit: 'm/s²', range: [-1e4, 1e4], label: 'Hoist acceleration', help: 'what the winch follows exactly' },
  pump: { kind: 'number', unit: 'cm', range: [-1e6, 1e6], label: 'Pump', help: 'adds pump·sin(2π·pumpFrequency·t + pumpPhase) to the length' },
  pumpFrequency: { kind: 'number', unit: 'Hz', range: FREQUENCY_RANGE_HZ, label: 'Pump frequency', help: "the pump's frequency" },
  pumpPhase: { kind: 'number', unit: 'rad', range: ANGLE_RANGE_RAD, label: 'Pump phase', help: "the pump's phase at time 0", doubt: ANGLE_DOUBT },
  stiffness: { kind: 'number', unit: 'N/m', range: [0, 1e9], label: 'Stiffness', help: 'makes the rod a spring, with length as its length at rest' },
  stretchDamping: { kind: 'number', unit: 'N·s/m', range: [0, 1e9], label: 'Stretch damping', help: "that spring's tension for each m/s of stretching" },
  stretch: { kind: 'number', unit: 'cm', range: [-1e6, 1e6], label: 'Stretch', help: "of a spring or a string: the bob's distance from the pivot, less the length" },
  stretchVelocity: { kind: 'number', unit: 'cm/s', range: [-1e6, 1e6], label: 'Stretch velocity', help: 'the rate of the stretch' },
  string: { kind: 'flag', label: 'String', help: 'it pulls and never pushes; slack, its stretch is below 0' },
  snapRestitution: { kind: 'number', range: [0, 1], label: 'Snap restitution', help: 'with which a string that has no stiffness snaps taut; 0 if absent' },
} as const satisfies FieldTable;

export type LengthField = keyof typeof LENGTH_FIELDS;

/** It has a `stretch`. */
export const canStretch = (given: Given<LengthField>): boolean => given('stiffness') !== 0 || given('string') !== 0;

export const isHoisted = (given: Given<LengthField>): boolean =>
  given('hoistSpeed') !== 0 || given('hoistAcceleration') !== 0 || given('pump') !== 0;
