import type { Vector } from '../basics/physics/vector.js';

export interface Obstacle {
  id: string;
  vertices: Vector[];
  radius: number;
}
