/** Which instance owns which pendulum. */
export interface Placement {
  /** Rises with every change. */
  serial: number;
  instanceCount: number;
  /** Instances that have been away so long that those in `standIns` have their pendulums. */
  relieved: number[];
  standIns: number[];
}

export function ownerOf({ instanceCount, relieved, standIns }: Placement, pendulumId: number): number {
  const home = pendulumId % instanceCount;
  return relieved.includes(home) ? standIns[Math.floor(pendulumId / instanceCount + home) % standIns.length] : home;
}
