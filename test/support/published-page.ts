import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { caughtUp, launchBrowser, newPage } from './browser.js';
import { expectSuccess } from './cluster-checks.js';
import { scratchCli } from './scratch-cli.js';

/** One browser, the command, and a static host for what it writes. */
export function publishedSuite() {
  const cli = scratchCli();
  let [server, pageCount] = [undefined, 0];
  const problems = [];

  const suite = {
    ...cli,
    /** Takes a scenario, a file's path or nothing, and resolves to the page's name. */
    async publish(source, ...flags) {
      const name = `page-${++pageCount}.html`;
      if (typeof source === 'object') cli.write('source.json', source);
      const file = typeof source === 'object' ? 'source.json' : source;
      expectSuccess(await cli.pendulum(['publish', file ?? [], name, flags].flat().join(' ')));
      return name;
    },
    async hashOf(scenario) {
      cli.write('run.json', scenario);
      return JSON.parse(expectSuccess(await cli.pendulum('run run.json --json'))).stateHash;
    },
    fileUrlOf: (name) => pathToFileURL(cli.pathOf(name)).href,
    hostedUrlOf: (name) => `http://127.0.0.1:${server.address().port}/${name}`,
    /** Any error, and any request but for the pages themselves, fails the test. */
    async visit(url, framedUrl?) {
      const page = await newPage(suite.browser, { viewport: { width: 1280, height: 800 }, offline: /^file/.test(url) });
      page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
      page.on('pageerror', (error) => problems.push(error.stack));
      page.on('request', (request) => {
        const asked = request.url();
        if (!asked.startsWith('blob:') && ![url.split('#')[0], framedUrl].includes(asked)) problems.push(asked);
      });
      await page.goto(url);
      return page;
    },
    async open(url) {
      const page = await suite.visit(url);
      await caughtUp(page);
      return page;
    },
    async openSandboxed(name) {
      const frame = `<iframe sandbox="allow-scripts" src="${name}" width="1000" height="700"></iframe>`;
      writeFileSync(cli.pathOf('course.html'), `<!doctype html><link rel="icon" href="data:,">${frame}`);
      const page = await suite.visit(suite.hostedUrlOf('course.html'), suite.hostedUrlOf(name));
      const inner = await (await page.waitForSelector('iframe')).contentFrame();
      await caughtUp(inner);
      return inner;
    },
    itQuietly: (title, test) =>
      it(title, async function () {
        problems.length = 0;
        await test.call(this);
        expect(problems).to.deep.equal([]);
      }),
  };
  before(async function () {
    suite.browser = await launchBrowser(this);
    server = createServer(({ url }, response) => {
      if (/^\/[\w-]+\.html$/.test(url)) response.setHeader('content-type', 'text/html').end(cli.read(url.slice(1)));
      else response.writeHead(404).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
  });
  afterEach(async () => {
    for (const context of suite.browser.contexts()) await context.close();
  });
  after(async () => {
    await suite.browser?.close();
    server?.close();
  });
  return suite;
}

export const hashIn = (page) => page.evaluate('pendulum.run().then(({ stateHash }) => stateHash)');

export async function linkFrom(page) {
  await page.click('#send-changes');
  await page.waitForSelector('#share-dialog[open]');
  const link = await page.inputValue('#share-link');
  await page.click('#share-dialog button:text("Close")');
  await page.waitForSelector('#share-dialog', { state: 'hidden' });
  return link;
}
