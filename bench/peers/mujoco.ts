// MuJoCo's RK4 at 60 Hz, with contacts off. Copies have an MjData each, so that its cost is linear in their number.
import loadMujoco from '@mujoco/mujoco';

const mujoco = await loadMujoco();
const HINGE = '<joint axis="0 -1 0"/>';
const weight = (kg, depthM, inertia = 1e-14) =>
  `<inertial pos="0 0 ${-depthM}" mass="${kg}" diaginertia="${inertia} ${inertia} ${inertia}"/>`;

/** Its angles are relative to the parent. */
const MODELS = {
  'link-double': {
    gravity: 9.81,
    bodies: `<body>${HINGE}${weight(1, 1)}<body pos="0 0 -1">${HINGE}${weight(0.7, 0.8)}</body></body>`,
    start: ({ qpos }) => qpos.set([2, 0.5]),
    angles: ({ qpos }) => [qpos[0], qpos[0] + qpos[1]],
  },
  'cart-pole': {
    gravity: 9.8,
    bodies: `<body><joint type="slide" axis="1 0 0"/>${weight(1, 0)}<body>${HINGE}${weight(0.1, 0.5, 0.1 / 12)}</body></body>`,
    start(data) {
      data.qpos[1] = Math.PI - 0.05;
      data.qfrc_applied[0] = 0.5;
    },
    angles: ({ qpos }) => [qpos[1]],
  },
};

export function create(scene, count) {
  const { gravity, bodies, start, angles } = MODELS[scene];
  const model = mujoco.from_xml_string(`<mujoco><size memory="32K"/>
    <option timestep="${1 / 60}" integrator="RK4" gravity="0 0 ${-gravity}"><flag contact="disable" constraint="disable"/></option>
    <worldbody>${bodies}</worldbody></mujoco>`);
  const copies = Array.from({ length: count }, () => new mujoco.MjData(model));
  copies.forEach(start);
  return {
    advance(ticks) {
      for (const data of copies) for (let tick = 0; tick < ticks; tick++) mujoco.mj_step(model, data);
    },
    angles: () => copies.flatMap(angles),
    close() {
      for (const handle of [...copies, model]) handle.delete();
    },
  };
}
