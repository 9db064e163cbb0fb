// MuJoCo's RK4, at 60 Hz unless a rate is given, with contacts off. Copies have an MjData each, so that its cost is linear in their number.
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

const modelOf = (bodies, stepSeconds, gravity = 9.81) =>
  mujoco.from_xml_string(`<mujoco><size memory="32K"/>
    <option timestep="${stepSeconds}" integrator="RK4" gravity="0 0 ${-gravity}"><flag contact="disable" constraint="disable"/></option>
    <worldbody>${bodies}</worldbody></mujoco>`);

export function create(scene, count) {
  const { gravity, bodies, start, angles } = MODELS[scene];
  const model = modelOf(bodies, 1 / 60, gravity);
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

/** kg. A joint with this armature follows its own force alone, as a servo does. */
const SERVO_KG = 1e13;
const ROD_INERTIA = (0.024 * 0.129 ** 2) / 12;

/** Those of mechanisms/machines.ts. The motor is a torque, a damping and an armature. */
const MACHINES = {
  rotary: {
    bodies: `<body><joint axis="0 0 1" armature="4e-6" damping="${1.2 * 0.00023 + 0.042 ** 2 / 8.4}"/>${weight(1e-9, 0, 0.00023)}
      <body pos="0 -0.085 0"><joint axis="0 -1 0" damping="${0.4 * 4 * ROD_INERTIA}"/>
      <inertial pos="0 0 -0.0645" mass="0.024" diaginertia="${ROD_INERTIA} ${ROD_INERTIA} 1e-14"/></body></body>`,
    start(data) {
      data.qpos[1] = 2.5;
      data.qfrc_applied[0] = (0.042 * 0.5) / 8.4;
    },
    angleAt: 1,
  },
  crane: {
    bodies: `<body><joint type="slide" axis="1 0 0" armature="${SERVO_KG}"/>${HINGE}
      <joint type="slide" axis="0 0 -1" armature="${SERVO_KG}"/>${weight(50, 4)}</body>`,
    start(data) {
      data.qpos[1] = 0.0873;
      data.qvel[2] = -0.15;
      data.qfrc_applied[0] = 0.05 * SERVO_KG;
    },
    angleAt: 1,
  },
  spring: {
    bodies: `<body>${HINGE}<joint type="slide" axis="0 0 -1" stiffness="24.525"/>${weight(0.5, 0.6)}</body>`,
    start: ({ qpos }) => qpos.set([0.02, 0.32]),
    angleAt: 0,
  },
};

export function createMachine(name, stepsPerSecond) {
  const { bodies, start, angleAt } = MACHINES[name];
  const model = modelOf(bodies, 1 / stepsPerSecond);
  const data = new mujoco.MjData(model);
  start(data);
  return {
    advance(seconds) {
      for (let step = 0; step < seconds * stepsPerSecond; step++) mujoco.mj_step(model, data);
    },
    angle: () => data.qpos[angleAt],
    close() {
      for (const handle of [data, model]) handle.delete();
    },
  };
}
