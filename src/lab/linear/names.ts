import type { BodyId } from '../../core/model/control-loop-types.js';

export const nameOfBody = (body: BodyId): string => (typeof body === 'number' ? String(body) : `cart.${body}`);
export const nameOf = (body: BodyId, field: string): string => `${nameOfBody(body)}.${field}`;
export const bodyIn = (name: string): string => name.slice(0, name.lastIndexOf('.'));
export const fieldIn = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

/** In the order that a body's states have. */
export const SI_UNITS: Record<string, string> = {
  angle: 'rad',
  angularVelocity: 'rad/s',
  position: 'm',
  velocity: 'm/s',
  length: 'm',
  hoistSpeed: 'm/s',
  stretch: 'm',
  stretchVelocity: 'm/s',
  current: 'A',
  torque: 'N·m',
  force: 'N',
  voltage: 'V',
  acceleration: 'm/s²',
  angularAcceleration: 'rad/s²',
  hoistAcceleration: 'm/s²',
};

const SPEEDS = ['angularVelocity', 'velocity', 'hoistSpeed', 'stretchVelocity'];
export const isSpeed = (name: string): boolean => SPEEDS.includes(fieldIn(name));
export const isPosition = (name: string): boolean => !isSpeed(name) && fieldIn(name) !== 'current';

export const briefly = (value: number, digits = 4): string => String(Number(value.toPrecision(digits)));
