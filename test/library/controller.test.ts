import { expect } from 'chai';
import { createController } from '../../examples/lqr/controller.js';
import { runScenario, Simulation } from '../../src/library/index.js';
import { runChecked } from '../../src/lab/runs/run-scenario.js';
import { ExpectationCheck } from '../../src/core/scenario/expect/check.js';
import { openScenarioFile } from '../../src/library/read-file.js';

describe("runScenario's controller", () => {
  const brake = ({ pendulums }) => ({ torques: [{ pendulum: 0, torque: -0.5 * pendulums[0].angularVelocity }] });

  for (const lockstep of [true, false])
    it(`answers every sample, as a loop by hand does, with lockstep ${lockstep}`, async () => {
      const scenario = { maxTime: 1, control: { rate: 100, lockstep }, pendulums: [{ angle: 1 }] };
      const plant = new Simulation(scenario);
      for (let sample = 0; sample < 100; sample++) {
        plant.command({ sample, ...brake(plant.sample()) });
        plant.advance(0.01);
      }
      const result = await runScenario(scenario, { controller: async (sample) => brake(sample) });
      expect(result).to.deep.include({ stateHash: plant.state().stateHash, warnings: [] });
    });

  it('ends the run with a bad answer', async () => {
    const error = await runScenario({ pendulums: [{}] }, { controller: () => 3 }).catch((reason) => reason);
    expect(error.message).to.include('answer to sample 0 is 3');
  });

  it('balances the LQR example, which fails and warns without it', async () => {
    const file = await openScenarioFile(`${import.meta.dirname}/../../examples/lqr/scenario.yaml`);
    const run = async (controller?) => {
      const check = new ExpectationCheck(file.expect);
      const result = await runChecked(file.scenario, { controller }, check);
      const failures = check.verdicts(result).flatMap(({ passed, message }) => (passed ? [] : message));
      return { failures, warnings: [...file.warnings, ...result.warnings] };
    };
    expect(await run(createController())).to.eql({ failures: [], warnings: [] });
    const { failures, warnings } = await run();
    expect(failures).not.to.have.lengthOf(0);
    expect(warnings.join()).to.include('the run had no controller');
  });
});
