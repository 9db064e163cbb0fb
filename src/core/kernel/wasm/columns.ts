// The columns of the bodies in use, which ../column-table.ts points at by name, and dynamics/bodies/body-number-columns.ts explains.
/* eslint-disable prefer-const -- They are set from outside. */

export type Doubles = StaticArray<f64>;
export type Integers = StaticArray<i32>;

/** Every column has this slot before its first. It is a fixed body, and fills a lane that has nothing to do. */
export const SPARE = -1;

/** As the second of two slots, the one after the first. Given as a constant, it makes each pair one load or store. */
export const NEXT = -2;

export let rank = changetype<Doubles>(0);
export let revision = changetype<Doubles>(0);
export let pivotX = changetype<Doubles>(0);
export let pivotY = changetype<Doubles>(0);
export let length = changetype<Doubles>(0);
export let damping = changetype<Doubles>(0);
export let stiffness = changetype<Doubles>(0);
export let freeDrive = changetype<Doubles>(0);
export let pivotInertia = changetype<Doubles>(0);
export let inverseInertia = changetype<Doubles>(0);
export let skin = changetype<Doubles>(0);
export let extent = changetype<Doubles>(0);
export let startSeconds = changetype<Doubles>(0);
export let angle = changetype<Doubles>(0);
export let velocity = changetype<Doubles>(0);
export let sin = changetype<Doubles>(0);
export let cos = changetype<Doubles>(0);
export let drive = changetype<Doubles>(0);
export let endSeconds = changetype<Doubles>(0);
export let endAngle = changetype<Doubles>(0);
export let endVelocity = changetype<Doubles>(0);
export let endSin = changetype<Doubles>(0);
export let endCos = changetype<Doubles>(0);
export let endSquares = changetype<Doubles>(0);
export let topSpeed = changetype<Doubles>(0);
export let topAcceleration = changetype<Doubles>(0);
export let interruptions = changetype<Doubles>(0);
export let firstValidSerial = changetype<Doubles>(0);
export let low = changetype<Doubles>(0);
export let high = changetype<Doubles>(0);
export let crossLow = changetype<Doubles>(0);
export let crossHigh = changetype<Doubles>(0);

export let isSimpleDisc = changetype<Integers>(0);
export let lone = changetype<Integers>(0);
export let listed = changetype<Integers>(0);
export let order = changetype<Integers>(0);
export let place = changetype<Integers>(0);
export let wide = changetype<Integers>(0);
export let isWide = changetype<Integers>(0);

/** The broad phase's few numbers that belong to no slot. */
export let header: usize = 0;
