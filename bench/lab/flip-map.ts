// A map of a double pendulum's flip times, as one command. HEYOKA_PYTHON names a Python that has heyoka.py and SciPy.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { projectRoot } from '../../test/support/cluster.js';
import { cliPath, rowsOfCsv } from '../../test/support/scratch-cli.js';
import { median, quantile, reportTarget, rounded } from '../figures.js';

const RANGE = '-179.4deg..179.4deg:1.2deg';
const RUN_COUNT = 300 * 300;
/** Each peer gets every so-manyth start. They are prime, so that a sample covers the map. */
const STRIDES = { heyoka: 7, SciPy: 907 };

export function benchFlipMap() {
  const line = `sweep examples/lab/double.yaml --vary 0.angle=${RANGE} --vary 1.angle=${RANGE} --until abs(angle[1])-pi --measure time`;
  const startMs = performance.now();
  const csv = execFileSync(process.execPath, [cliPath, ...line.split(' ')], {
    cwd: projectRoot,
    encoding: 'utf8',
    maxBuffer: 1e8,
  });
  const seconds = (performance.now() - startMs) / 1000;
  const runs = rowsOfCsv(csv).filter(({ id }) => id === '0');
  if (runs.length !== RUN_COUNT) throw new Error(`the map had ${runs.length} runs`);
  reportTarget('a flip-time map of 300 × 300 double pendulums over 10 s, s', seconds, { atMost: 60 });

  const sampleOf = (peer) => runs.filter((_, index) => index % STRIDES[peer] === 0);
  const startsOf = (peer) => [peer, sampleOf(peer).map((run) => [Number(run['0.angle']), Number(run['1.angle'])])];
  const input = JSON.stringify(Object.fromEntries(Object.keys(STRIDES).map(startsOf)));
  const python = process.env.HEYOKA_PYTHON ?? 'python3';
  const peers = JSON.parse(execFileSync(python, [join(import.meta.dirname, 'flip_times.py')], { input }));
  for (const peer of Object.keys(STRIDES)) {
    const [sample, { times, seconds: peerSeconds }] = [sampleOf(peer), peers[peer]];
    const agreedCount = sample.filter(({ time }, index) => (time === '') === (times[index] === null)).length;
    const gaps = sample.flatMap(({ time }, index) =>
      time === '' || times[index] === null ? [] : Math.abs(time - times[index]),
    );
    console.log(
      `${peer} would take ${rounded((peerSeconds * RUN_COUNT) / sample.length)} s of one core. It agrees on whether ${agreedCount} of ${sample.length} flip, ` +
        `and on when to ${median(gaps).toExponential(0)} s (median) and ${quantile(gaps, 0.99).toExponential(0)} s (99%).`,
    );
  }
}
