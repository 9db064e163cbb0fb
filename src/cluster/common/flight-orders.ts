// The messages of proto/pendulum/internal/v1/lockstep.proto, which documents their fields.

export interface Hello {
  cluster: string;
  epoch: number;
  physicsVersion: number;
  instanceId: number;
}

export interface Welcome {
  pid: number;
  epoch: number;
  refusal: string;
}

export interface Order {
  simulation: string;
  generation: number;
  baseGeneration: number;
  time: number;
  firstTick: number;
  ticks: number;
  rowCount: number;
  updates: Float64Array;
  assemblies?: string;
  stopId: string;
  isStopped: boolean;
}

export interface Answer {
  simulation: string;
  generation: number;
  flights: Float64Array;
  refusal: string;
}

export interface LockstepRequest {
  hello?: Hello;
  orders: Order[];
  forget: string[];
}

export interface LockstepResponse {
  welcome?: Welcome;
  answers: Answer[];
}
