// The messages of proto/pendulum/internal/v1/lockstep.proto, which documents their fields. Its names are frozen, and
// have nothing to do with a controller in lockstep.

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

export interface FlightRequest {
  hello?: Hello;
  orders: Order[];
  forget: string[];
}

export interface FlightResponse {
  welcome?: Welcome;
  answers: Answer[];
}
