import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { expectSuccess } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { codeBlocksOf } from '../support/markdown.js';
import { requireProgram, runProgram } from '../support/programs.js';
import { installPythonPackage } from '../support/python-package.js';
import { startSlurm } from '../support/slurm.js';

describe('the Python package, installed, with no cluster', () => {
  let scratch, python;

  before(async function () {
    const path = requireProgram(this, 'python3');
    const needs = await runProgram(path, ['-c', 'import control, grpc_tools, gymnasium']);
    if (needs.code !== 0) {
      console.log(`      skipped, because of ${needs.stderr.trim().split('\n').at(-1)}:`);
      this.skip();
    }
    scratch = mkdtempSync(join(tmpdir(), 'pendulum-python-'));
    const env = { ...process.env, PYTHONPATH: await installPythonPackage(path, scratch), PYTHONDONTWRITEBYTECODE: '1' };
    // So that nothing but what was installed can be in use.
    rmSync(join(scratch, 'examples'), { recursive: true });
    python = async (args, cwd = scratch, more = {}) =>
      expectSuccess(await runProgram(path, args, { env: { ...env, ...more }, cwd }));
  });
  after(() => scratch && rmSync(scratch, { recursive: true, force: true }));

  for (const module of ['test_api', 'test_child'])
    it(`passes ${module}.py`, () =>
      python(['-W', 'error::UserWarning', '-m', 'unittest', module], join(projectRoot, 'test/python')));

  it('sweeps on Slurm', async function () {
    const slurm = await startSlurm(this);
    try {
      await python(['-m', 'unittest', 'sweep_on_slurm'], join(projectRoot, 'test/python'), slurm.env);
    } finally {
      await slurm.stop();
    }
  });

  it("prints what the manual's code says that it does", async () => {
    const [code] = codeBlocksOf('docs/python.md', 'python');
    const promised = [...code.matchAll(/^print.* {2}# (.*)$/gm)].map(([, line]) => line);
    expect((await python(['-W', 'error::UserWarning', '-c', code])).trim().split('\n')).to.deep.equal(promised);
  });

  it('designs an LQR and tries it on 1,000 plants with noise and delay, in under 30 lines', async () => {
    const code = readFileSync(join(projectRoot, 'examples/python/robust_lqr.py'), 'utf8');
    expect(code.trimEnd().split('\n')).to.have.lengthOf.below(30);
    const proof = `
import copy
worst = copy.deepcopy(result.worst.scenario)
assert result.run_count == 1000 and result.explaining_fields[0].field == "cart.arm.actuator.delay"
assert pc.run(worst, balance).state_hash == result.worst.state_hash
del worst["pendulums"][0]["sensor"]
assert pc.run(worst, balance).pendulums[0].angle != pc.run(result.worst.scenario, balance).pendulums[0].angle
del worst["carts"][0]["actuator"]["delay"]
assert pc.run(worst, balance).passed and not result.worst.passed`;
    expect(parseFloat(await python(['-c', code + proof]))).to.be.within(0.5, 0.95);
  });
});
