/** How often to ask for the state. Each holds every pendulum, so a large scene asks less, and the frames are interpolated. */
export function stateRateHzFor(pendulumCount = 0): number {
  if (pendulumCount <= 300) return 30;
  return pendulumCount <= 3000 ? 15 : 5;
}
