import { expect } from 'chai';
import { caughtUp, launchBrowser, openPage } from './browser.js';
import { startCluster } from './cluster.js';
import { waitFor } from './wait.js';

/** A browser and a real cluster for the calling suite. Each `open` makes a simulation, and a page that shows it. */
export function dashboardSuite() {
  let simulationCount = 0;
  const suite = {
    problems: [],
    async call(method, request = {}) {
      const body = JSON.stringify({ simulation: suite.simulation, ...request });
      const headers = { 'content-type': 'application/json' };
      const response = await fetch(`${suite.origin}/api/${method}`, { method: 'POST', headers, body });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
    stateWhen: (condition) =>
      waitFor(async () => {
        const { state } = await suite.call('GetState');
        return condition(state) && state;
      }, String(condition)),
    scenarioWhen: (condition) =>
      waitFor(async () => {
        const { scenario } = await suite.call('GetScenario');
        return condition(scenario) && scenario;
      }, String(condition)),
    shown: (selector, hasText?) => suite.page.locator(selector, { hasText }).first().waitFor(),
    async create(scenario) {
      suite.simulation = `test-${++simulationCount}`;
      await suite.call('CreateSimulation', { scenario });
    },
    async open(scenario, options?) {
      await suite.create(scenario);
      suite.page = await openPage(
        suite.browser,
        `${suite.origin}/?simulation=${suite.simulation}`,
        suite.problems,
        options,
      );
      return suite.page;
    },
    /** For a run that stands, at another time than the page last showed. Resolves to its state. */
    async shownAsItStands() {
      const { state } = await suite.call('GetState');
      await caughtUp(suite.page);
      await suite.shown('#clock', new RegExp(`^${state.time.toFixed(3)} s`));
      await caughtUp(suite.page);
      return state;
    },
    /** By hand, and until the page shows it. */
    async advance(seconds) {
      if (!(await suite.call('GetState')).state.isRunning) await suite.call('Start', { manual: true });
      await suite.call('AdvanceTime', { seconds });
      return suite.shownAsItStands();
    },
    async type(field, text) {
      await suite.page.fill(`#field-${field}`, text);
      await suite.page.press(`#field-${field}`, 'Enter');
    },
    /** Chromium logs every call that fails, so those are let pass. Checked in the test, since a failed hook would cancel the rest. */
    itQuietly: (title, test) =>
      it(title, async function () {
        suite.problems.length = 0;
        await test.call(this);
        expect(suite.problems.filter((problem) => !problem.startsWith('Failed to load resource'))).to.deep.equal([]);
      }),
  };
  before(async function () {
    suite.browser = await launchBrowser(this);
    suite.cluster = await startCluster({ PENDULUM_INSTANCES: '2' });
    suite.origin = `http://127.0.0.1:${suite.cluster.settings.httpPort}`;
  });
  afterEach(async () => {
    for (const context of suite.browser.contexts()) await context.close();
  });
  after(async () => {
    await suite.browser?.close();
    await suite.cluster?.stop();
  });
  return suite;
}
