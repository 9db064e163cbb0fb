import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { Columns } from '../../src/core/dynamics/bodies/body-number-columns.js';
import { variableOf } from '../../src/core/kernel/kernel.js';
import { EngineRun } from '../support/engine.js';
import { randomScene } from '../support/random-scenes.js';
import { seededRandom } from '../support/random.js';

const row = Array.from({ length: 40 }, (_, id) => ({ pivotX: 7 * id, angularVelocity: 1.3 * Math.sin(id * id) }));

function filled(slotCount, value) {
  const columns = new Columns();
  columns.growTo(slotCount);
  columns.angle.fill(value);
  columns.listed.fill(value);
  return columns;
}

function inOwnProcess(script, shellPrefix = '', env = {}) {
  const command = `${shellPrefix} exec "${process.execPath}" --input-type=module`;
  const input = `import { Simulation } from './dist/library/index.js'; import { memory } from './dist/core/kernel/kernel.js'; ${script}`;
  return spawnSync(command, { shell: true, input, encoding: 'utf8', env: { ...process.env, ...env } });
}

describe("the kernel's arena", () => {
  it('keeps the numbers of every table, however they come, grow and go', () => {
    const random = seededRandom(1);
    const kept = new Map();
    for (let value = 1; value < 400; value++) {
      const place = Math.floor(random.between(0, 20));
      const [columns, count, wanted] = kept.get(place) ?? [new Columns(), 0, 0];
      columns.growTo(random.pick([0, 0, 0, count + 100]));
      for (const column of [columns.angle, columns.listed])
        expect(column.findIndex((number, slot) => slot < count && number !== wanted)).to.equal(-1);
      expect(columns.velocity.findIndex((number) => number !== 0)).to.equal(-1);
      const newCount = random.pick([1, 30, 500, 3_000]);
      if (random() < 0.6) kept.set(place, [filled(newCount, value), newCount, value]);
    }
  });

  it("points every one of the kernel's columns at a table's", () => {
    const names = readFileSync('src/core/kernel/wasm/columns.ts', 'utf8').match(/(?<=export let )\w+/g);
    expect(new Columns().angle).to.not.equal(undefined);
    expect(names).to.have.lengthOf.above(30);
    expect(names.filter((name) => !(variableOf(name).value > 0))).to.deep.equal([]);
  });

  it('changes no result when a simulation is moved out in mid-tick', () => {
    for (const scene of [{ pendulums: row }, randomScene(1), randomScene(2)]) {
      const [moved, undisturbed] = [0, 1].map(() => EngineRun.start({ ...scene, onCollision: 'bounce' }));
      for (let seconds = 0.037; seconds < 0.6; seconds += 0.037) {
        const { bodies } = moved.to(seconds).simulation.world;
        const before = bodies.angle;
        bodies.table.moveOut();
        before.fill(NaN);
        expect(bodies.angle.byteOffset).not.to.equal(before.byteOffset);
      }
      expect(moved.to(1).state()).to.deep.equal(undisturbed.to(1).state());
      expect(moved.collisions).to.deep.equal(undisturbed.collisions);
    }
  });

  it('does not grow with simulations that are dropped, even if the program never yields', () => {
    const { stdout, stderr } = inOwnProcess(`
      const pendulums = Array.from({ length: 100 }, (_, id) => ({ pivotX: 10 * id }));
      for (let count = 0; count < 300; count++) new Simulation({ pendulums }).advance(1 / 60);
      console.log(memory.buffer.byteLength);`);
    expect(Number(stdout), stderr).to.be.within(2 ** 20, 5 * 2 ** 20);
  });

  it('says what to do where address space is limited, and that works', function () {
    if (process.platform !== 'linux') this.skip();
    const script = 'console.log(new Simulation({ pendulums: [{}] }).advance(1).length);';
    const limit = 'ulimit -v 4000000;';
    expect(inOwnProcess(script, limit).stderr).to.include('set NODE_OPTIONS=--disable-wasm-trap-handler');
    expect(inOwnProcess(script, limit, { NODE_OPTIONS: '--disable-wasm-trap-handler' }).stdout).to.equal('0\n');
  });
});
