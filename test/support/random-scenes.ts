import { seededRandom } from './random.js';

function randomShape(random, size) {
  const kind = random.pick(['box', 'box', 'polygon', 'polygon', 'segment']);
  const [width, height] = [random.between(0.5, 1) * size, random.between(0.5, 1) * size];
  if (kind === 'box')
    return [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ].map(([x, y]) => ({ x: x * width, y: y * height }));
  const count = kind === 'segment' ? 2 : 3 + random.below(5);
  const [phase, way] = [random.between(0, 7), random.pick([-1, 1])];
  return Array.from({ length: count }, (_, index) => {
    const angle = phase + (way * 2 * Math.PI * (index + random.between(0, 0.5))) / count;
    return { x: width * Math.cos(angle), y: height * Math.sin(angle) };
  });
}

/** Two to six pendulums with masses up to 1000:1: apart, touching or overlapped; discs or shapes; with obstacles or not. */
export function randomScene(seed) {
  const random = seededRandom(seed);
  const layout = random.pick(['apart', 'apart', 'touching', 'overlapped']);
  const hasShapes = random() < 0.5;
  const massRatio = random.pick([1, 3, 30, 1000]);
  const isLevel = layout === 'touching' || random() < 0.3;
  const hasInput = random() < 0.25;
  let pivotX = 0;
  const pendulums = Array.from({ length: 2 + random.below(5) }, (_, index) => {
    pivotX += { apart: random.between(6, 16), touching: 4, overlapped: random.between(0, 5) }[layout];
    const isMoving = layout === 'apart' || index === 0 || random() < 0.2;
    const pendulum = {
      pivotX,
      length: isLevel ? 50 : random.between(25, 70),
      mass: random.pick([1, massRatio, massRatio ** random()]),
      angle: isMoving ? random.between(-0.7, layout === 'apart' ? 0.7 : 0) : 0,
      angularVelocity: isMoving && random() < 0.5 ? random.between(-1, 1) * random.pick([1, 4, 12]) : 0,
      damping: random.pick([0, 0, random.between(0, 2)]),
      torque: hasInput ? random.between(-2, 2) : 0,
    };
    if (!hasShapes || random() < 0.3) return pendulum;
    if (layout !== 'touching')
      return { ...pendulum, vertices: randomShape(random, 3.5), radius: random.pick([0, 0, 0.7]) };
    const height = random.pick([2, 2, 3]);
    return {
      ...pendulum,
      vertices: [
        [-2, -1],
        [2, -1],
        [2, 1],
        [-2, 1],
      ].map(([x, y]) => ({ x, y: y * height })),
    };
  });
  const obstacles = Array.from({ length: hasShapes ? random.below(3) : 0 }, (_, index) => {
    const x = index === 0 ? pivotX + random.between(2, 20) : random.between(-20, 0);
    const kind = random.pick(['wall', 'peg', 'block']);
    if (kind === 'wall')
      return {
        vertices: [
          { x, y: -20 },
          { x: x + random.pick([0, 5]), y: 60 },
        ],
      };
    if (kind === 'peg') return { vertices: [{ x, y: random.between(-1, 4) }], radius: random.pick([0, 1.5]) };
    return {
      vertices: randomShape(random, 6).map((vertex) => ({ x: x + vertex.x, y: vertex.y + 2 })),
      radius: random.pick([0, 0.5]),
    };
  });
  const restitution = random.pick([0, 1, 1, random(), random()]);
  return { onCollision: 'bounce', restitution, pendulums, obstacles };
}

/** About x = 0. */
export function mirrored(scene) {
  const flipped = (vertices) => vertices?.map(({ x, y }) => ({ x: -x, y }));
  return {
    ...scene,
    pendulums: scene.pendulums.map((pendulum) => ({
      ...pendulum,
      pivotX: -pendulum.pivotX,
      angle: -pendulum.angle,
      angularVelocity: -pendulum.angularVelocity,
      torque: -pendulum.torque,
      vertices: flipped(pendulum.vertices),
    })),
    obstacles: scene.obstacles.map((obstacle) => ({ ...obstacle, vertices: flipped(obstacle.vertices) })),
  };
}
