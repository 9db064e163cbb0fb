import { expect } from 'chai';
import { applyCommand } from '../../src/core/engine/commands.js';
import { Replay } from '../../src/core/engine/replay.js';
import { Simulation } from '../../src/core/engine/simulation.js';
import { instantOf, TIME_ZERO } from '../../src/core/basics/time.js';
import { EngineRun } from '../support/engine.js';

const scenario = {
  pendulums: [{ angle: 0.3 }],
  events: [{ time: 0.5, addPendulum: { id: 1, pivotX: 200, angle: 0.2 } }],
};
const start = { type: 'start', isManual: true, timeScale: 1 };
const started = () => EngineRun.start(scenario).simulation;
const replayed = (simulation, commands) =>
  new Replay(
    simulation,
    commands.map((command) => ({ at: TIME_ZERO, command })),
  ).runTo(instantOf(1));

function refusalOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  expect.fail('it was not refused');
}

describe('what an older release stored', () => {
  /** As if `gravity` had been added since. A snapshot's bodies, which hold lists, are left alone. */
  const older = (stored) =>
    JSON.parse(JSON.stringify(stored), (key, value) => (key === 'gravity' && value === 9.81 ? undefined : value));
  const whole = started().scenario;
  const added = { ...whole.pendulums[0], id: 2, pivotX: 400 };

  for (const command of [
    { type: 'load', scenario: whole },
    { type: 'configure', pendulum: added },
    { type: 'add-events', events: [{ time: 0.2, priority: 0, addPendulum: added }] },
  ]) {
    it(`gets a new field's default in the command ${command.type}`, () => {
      const [given, wanted] = [older(command), command].map((one) => replayed(started(), [one, start]));
      expect(given.state()).to.deep.equal(wanted.state());
      expect(given.scenario).to.deep.equal(wanted.scenario);
    });
  }

  it("gets it in a snapshot's events, and at a reset", () => {
    const snapshot = started().snapshot();
    const [given, wanted] = [older(snapshot), snapshot].map((one) => replayed(Simulation.restore(one), []));
    expect(given.state()).to.deep.equal(wanted.state());
    expect(given.events.get(1).record.event.addPendulum.gravity).to.equal(9.81);
    expect(applyCommand(given, { type: 'reset', starts: [] }).scenario).to.deep.equal(whole);
  });
});

describe('what a newer release stored', () => {
  const event = { time: 0.5, priority: 0, levitate: { pendulum: 0 } };
  const withEvent = (list) => {
    const snapshot = started().snapshot();
    const record = { id: 2, event, kind: 'levitate', status: list === 'pending' ? 'pending' : 'executed' };
    snapshot.events[list].push({ at: instantOf(0.5), record });
    return snapshot;
  };

  for (const [place, action] of Object.entries({
    'a command': () => replayed(started(), [{ type: 'levitate' }]),
    'an added event': () => replayed(started(), [{ type: 'add-events', events: [event] }]),
    "a scenario's event": () =>
      replayed(started(), [{ type: 'load', scenario: { ...started().scenario, events: [event] } }]),
    "a snapshot's pending event": () => Simulation.restore(withEvent('pending')),
    "a snapshot's finished event": () => Simulation.restore(withEvent('finished')),
  })) {
    it(`is refused by name as ${place}`, () => {
      const { code, message } = refusalOf(action);
      expect(code).to.equal('FAILED_PRECONDITION');
      expect(message).to.include('"levitate" is from a newer release');
    });
  }
});
