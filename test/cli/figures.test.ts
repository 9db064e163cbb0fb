import { readFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import { expect } from 'chai';
import { curvesIn, textsIn } from '../support/figures.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { rowsOfCsv, scratchCli } from '../support/scratch-cli.js';

const strokeCountOf = (svg) => /aria-label="line"[^>]*>\s*<path d="([^"]*)"/.exec(svg)[1].split('M').length - 1;
const labelledHertzIn = (svg) => textsIn(svg).flatMap((text) => (/^[\d.]+ Hz$/.test(text) ? parseFloat(text) : []));

describe("the commands' figures", () => {
  const { pendulum, write, read, pathOf } = scratchCli();
  const output = async (line) => expectSuccess(await pendulum(line));
  const drawn = (line) => output(`${line} --figure -`);
  const bytesOf = (name) => readFileSync(pathOf(name));

  before(() => {
    write('free.json', { maxTime: 4, length: '1 m', angle: '60 deg' });
    write('driven.json', { maxTime: 40, angle: '0 deg', damping: 1, driveTorque: 0.01, driveFrequency: 0.7 });
  });

  it('take a title as text, and make a PDF with its font and no picture', async () => {
    expect(textsIn(await drawn('run free.json --title <b>&$1'))).to.include('&lt;b&gt;&amp;$1');
    await output('run free.json --figure a.pdf');
    const pdf = bytesOf('a.pdf').toString('latin1');
    expect(pdf).to.match(/^%PDF/).and.to.include('/FontFile2').and.not.to.include('/Subtype /Image');
    const streams = [...pdf.matchAll(/\nstream\n([^]*?)\nendstream/g)].map(([, data]) =>
      inflateSync(Buffer.from(data, 'latin1')),
    );
    expect(streams.join().match(/ l\n/g)).to.have.lengthOf.above(1000);
  });

  it('make a power law straight on log axes, and say what those leave out', async () => {
    const [points] = curvesIn(await drawn('sweep free.json --vary length=1cm,10cm,1m --log xy'));
    for (const axis of [0, 1]) expect(points[1][axis]).to.be.closeTo((points[0][axis] + points[2][axis]) / 2, 0.02);
    const { stdout, stderr } = await pendulum('run free.json --log y --figure -');
    for (const text of [stdout, stderr]) expect(text).to.include('Values of 0 or less are left out of the log y axis');
    expect(strokeCountOf(stdout)).to.equal(3);
  });

  it('give a curve for each of few values, in words, and a phase that rises through resonance', async () => {
    const line = 'sweep driven.json --vary 0.damping=1,2 --vary driveFrequency=0.2..2:0.3 --measure steadyPhase';
    const rows = rowsOfCsv(await output(`${line} --figure phase.svg`));
    expect(textsIn(read('phase.svg'))).to.include.members([
      'Drive frequency (Hz)',
      'Phase lag (°)',
      'Damping of pendulum 0',
      '2 s⁻¹',
    ]);
    expect(strokeCountOf(read('phase.svg'))).to.equal(1);
    const lags = rows.slice(0, 7).map(({ steadyPhase }) => Number(steadyPhase));
    expect(lags).to.eql(lags.toSorted((a, b) => a - b));
    expect([lags[0], lags[6]].map((rad) => Math.round(rad / Math.PI))).to.eql([0, 1]);
  });

  it('break a line at an impact and at a set angle, and nowhere else', async () => {
    write('limit.json', { maxTime: 0.8, angle: 0.7, minAngle: -0.2 });
    write('set.json', {
      maxTime: 2,
      pendulums: [{ angle: 0.5 }],
      events: [{ time: 0.71, set: { pendulum: 0, angle: 0.4 } }],
    });
    const counts = [];
    for (const flags of ['limit.json --plot phase', 'limit.json', 'set.json', 'free.json --plot phase'])
      counts.push(strokeCountOf(await drawn(`run ${flags}`)));
    expect(counts).to.eql([2, 1, 2, 1]);
  });

  it("label a spectrum's peaks: of a drive above the ticks' rate, and of a steady turning", async () => {
    write('fast.json', { maxTime: 2, angle: 0, damping: 50, driveTorque: 100, driveFrequency: 97.3 });
    expect(labelledHertzIn(await drawn('run fast.json --plot spectrum --from 1'))).to.eql([97.3]);
    write('spin.json', { maxTime: 10, angle: 0, angularVelocity: 12 });
    const { period } = JSON.parse(await output('run spin.json --plot spectrum --figure spin.svg --json')).pendulums[0];
    expect(labelledHertzIn(read('spin.svg'))[0]).to.be.closeTo(1 / period, 1e-3);
    expect(textsIn(read('spin.svg'))).to.include('less its steady turning');
  });

  it('play a GIF for as long as the time that it shows', async () => {
    await output('run free.json --from 1 --to 1.2 --title a&<b --figure swing.gif');
    const gif = bytesOf('swing.gif').toString('hex');
    expect(gif).to.match(new RegExp(`^${Buffer.from('GIF89a').toString('hex')}`));
    const hundredths = [...gif.matchAll(/21f904..(..)00..002c/g)].map(([, delay]) => parseInt(delay, 16));
    expect(hundredths).to.eql([4, 4, 4, 4, 4]);
  });

  it('are refused with the cause', async () => {
    for (const [line, message] of Object.entries({
      'run free.json --title a': /--title needs --figure/,
      'run free.json --log z --figure a.svg': /x, y, xy or colour/,
      'run free.json --log colour --figure a.svg': /needs a heat map/,
      'run free.json --from 0.6 --to 1.2 --log y --figure a.svg': /leaves nothing to draw/,
      'run free.json --max-time 61 --figure a.gif': /1525 frames, and takes at most 1500/,
      'run free.json --plot phase --figure a.gif': /--plot does not go with a \.gif/,
      'sweep --vary mass=1,2 --figure a.gif': /only `pendulum run` draws a \.gif/,
      'sweep --vary angle=0..1 --vary mass=1..2 --log x --figure a.svg': /values above 0 on a heat map/,
      'sweep --vary mass=1,2 --measure steadyPhase --figure a.svg': /nothing is driven/,
    })) {
      const { code, stderr } = await pendulum(line);
      expect(stderr, line).to.match(message);
      expect(code, line).to.equal(2);
    }
  });
});
