import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { expect } from 'chai';
import { createLogger } from '../../src/cluster/supervisor/logging/logger.js';

async function logLine(isTTY) {
  const output = Object.assign(new PassThrough({ encoding: 'utf8' }), { isTTY });
  createLogger({ role: 'instance', instanceId: 0 }, output).warn('collision', { time: 1.5, point: { x: 2 } });
  const [line] = await once(output, 'data');
  return line;
}

describe('the logger', () => {
  it('writes JSON lines with role and instance id', async () => {
    const line = await logLine(false);
    const { timestamp, ...entry } = JSON.parse(line);
    expect(line).to.match(/^[^\n]+\n$/);
    expect(timestamp).to.equal(new Date(timestamp).toISOString());
    expect(entry).to.deep.equal({
      level: 'warn',
      role: 'instance',
      instanceId: 0,
      message: 'collision',
      time: 1.5,
      point: { x: 2 },
    });
  });

  it('writes readable lines on a terminal', async () => {
    expect(stripVTControlCharacters(await logLine(true))).to.match(
      /^[\d:.]{12} warn \[instance 0\] collision time=1.5 point=\{ x: 2 \}\n$/,
    );
  });
});
