import type { Vector } from './vector.js';

export interface Obstacle {
  id: string;
  vertices: Vector[];
  radius: number;
}
