// What `npm run test:install` runs. It downloads the dependencies and builds anew, so it is not part of `npm test`.
import { copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { expectSuccess } from '../support/cluster-checks.js';
import { projectRoot } from '../support/cluster.js';
import { codeBlocksOf, isInstallBlock } from '../support/markdown.js';
import { runProgram } from '../support/programs.js';
import { expectToMatch, referenceCases } from '../support/reference.js';
import { itRunsACluster } from './installed-cluster.js';

const SMALL_CLUSTER = { PENDULUM_INSTANCES: '2' };

describe('an install', function () {
  this.timeout(1_200_000);
  let scratch, clone;
  const folder = (name) => join(scratch, name);

  async function shell(script, cwd) {
    // Without the checkout's programs, which `npm run` puts on the path.
    const PATH = process.env.PATH.split(':').filter((directory) => !directory.endsWith('node_modules/.bin'));
    const env = { ...process.env, PATH: PATH.join(':') };
    const { code, stdout, stderr } = await runProgram('sh', ['-ec', script], { cwd, env });
    expect(code, stdout + stderr).to.equal(0);
    return stdout;
  }

  // A repository of its own, since the checkout may have no history, or changes that are not committed yet.
  before('make a fresh clone', async () => {
    scratch = mkdtempSync(join(tmpdir(), 'pendulum-install-'));
    clone = folder('pendulum-cluster');
    const filter = (path) => !['.git', 'node_modules', 'dist'].includes(basename(path));
    cpSync(projectRoot, clone, { recursive: true, filter });
    const git = 'git -c user.name=test -c user.email=test@example.invalid -c commit.gpgSign=false';
    await shell(`git init --quiet && git add --all && ${git} commit --quiet --no-verify --message=Test`, clone);
  });
  after(() => rmSync(scratch, { recursive: true, force: true }));

  describe('from a tarball, as the README says', () => {
    const inPackage = (path) => join(folder('lab'), 'node_modules/pendulum-cluster', path);

    before(async () => {
      expect(await shell(codeBlocksOf('README.md', 'sh').find(isInstallBlock), clone)).to.match(/^\d+\.\d+\.\d+$/m);
      // Nothing may depend on what was built there.
      for (const name of ['dist', 'node_modules']) rmSync(join(clone, name), { recursive: true });
    });

    it('has the contracts and the licence, and no source or test', () => {
      const contracts = readdirSync(join(projectRoot, 'proto/pendulum/v1'));
      expect(readdirSync(inPackage('proto/pendulum/v1'))).to.deep.equal(contracts);
      expect(['LICENSE', 'src', 'test'].map((path) => existsSync(inPackage(path)))).to.deep.equal([true, false, false]);
    });

    it('has the kernel built, and brings no compiler', () => {
      expect(existsSync(inPackage('dist/core/kernel/kernel-bytes.mjs'))).to.equal(true);
      expect(readdirSync(join(folder('lab'), 'node_modules'))).to.not.include('assemblyscript');
    });

    it('has declarations that compile in a strict project', async () => {
      copyFileSync(join(import.meta.dirname, 'consumer.mts.txt'), join(folder('lab'), 'consumer.mts'));
      const tsc = join(projectRoot, 'node_modules/typescript/bin/tsc');
      const flags = '--noEmit --strict --exactOptionalPropertyTypes --noUncheckedIndexedAccess --skipLibCheck false';
      await shell(`node "${tsc}" ${flags} --module nodenext --target es2022 consumer.mts`, folder('lab'));
    });

    describe(`on Node ${process.versions.node}`, () => itRunsACluster(() => folder('lab'), process.execPath));

    const resultsByNode = new Map();
    async function referenceResults(nodePath) {
      if (resultsByNode.has(nodePath)) return resultsByNode.get(nodePath);
      const files = referenceCases.map(({ name, scenario }) => {
        writeFileSync(folder(`${name}.json`), JSON.stringify(scenario));
        return folder(`${name}.json`);
      });
      const args = [join(import.meta.dirname, 'run-scenarios.js'), inPackage('dist/cli/run-command-line.js'), ...files];
      const outputs = expectSuccess(await runProgram(nodePath, args)).split('\0');
      const results = {};
      referenceCases.forEach((reference, index) => {
        results[reference.name] = JSON.parse(outputs[index]);
        expectToMatch(results[reference.name], reference);
      });
      resultsByNode.set(nodePath, results);
      return results;
    }

    for (const major of [22, 24]) {
      describe(`on Node ${major}`, () => {
        const nodePath = process.env[`NODE_${major}`];

        before(async function () {
          if (!nodePath) {
            console.log(`      skipped, because NODE_${major} does not name that version's program:`);
            this.skip();
          }
          expect(expectSuccess(await runProgram(nodePath, ['--version']))).to.match(new RegExp(`^v${major}\\.`));
        });

        it('gives the reference answers, with the same hashes and every other bit', async () => {
          expect(await referenceResults(nodePath)).to.deep.equal(await referenceResults(process.execPath));
        });

        it('keeps every pinned hash', async () => {
          const files = ['released', 'kernel', 'engine/determinism.test.ts', 'dynamics/assembly/pinned.test.ts'];
          const mocha = ['node_modules/mocha/bin/mocha.js', '--no-parallel', ...files.map((file) => `test/${file}`)];
          expectSuccess(await runProgram(nodePath, mocha, { cwd: projectRoot }));
        });

        describe('its cluster', () => itRunsACluster(() => folder('lab'), nodePath, SMALL_CLUSTER));
      });
    }
  });

  it('builds a clone with the command that ecosystem.config.js prints there', async () => {
    const cwd = folder('unbuilt');
    await shell(`git clone --quiet "${clone}" "${cwd}"`, scratch);
    const load = () => runProgram(process.execPath, ['--eval', 'require("./ecosystem.config.js")'], { cwd });
    await shell(/run "(.*?)"/.exec((await load()).stderr)[1], cwd);
    expectSuccess(await load());
  });

  describe('from a git URL', () => {
    before(async () => {
      mkdirSync(folder('from-git'));
      await shell(
        `npm init --yes && npm install --no-audit --no-fund "git+${pathToFileURL(clone)}"`,
        folder('from-git'),
      );
    });

    itRunsACluster(() => folder('from-git'), process.execPath, SMALL_CLUSTER);
  });
});
