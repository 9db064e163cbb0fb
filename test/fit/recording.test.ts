import { expect } from 'chai';
import { textOf } from '../../src/lab/recordings/open-file.js';
import { parseRuns } from '../../src/lab/recordings/recording.js';

const TIMES = Array.from({ length: 14 }, (_, index) => index / 8);
const DEGREES = TIMES.map((time) => Math.round(300 * Math.cos(3 * time)) / 10 + 0.05);
const comma = (value) => String(value).replace('.', ',');
const rows = (format, lineEnd = '\n') =>
  TIMES.map((time, index) => format(time, DEGREES[index].toFixed(2), index)).join(lineEnd);
const PLAIN = `t (s),angle (deg)\n${rows((time, angle) => `${time},${angle}`)}`;
const read = (content, choice = {}) => parseRuns(textOf(Buffer.from(content), 'data.csv'), 'data.csv', choice)[0];
const clock = (time) => `12:00:0${time.toFixed(3)}`;

describe('reading a recording', () => {
  const BY_NUMBER = { time: '1', angle: ['2'], unit: 'deg' };
  const forms = {
    'a plain CSV': [PLAIN],
    'UTF-16 with a byte order mark': [Buffer.from(`\uFEFF${PLAIN}`, 'utf16le')],
    'semicolons, decimal commas and CRLF': [
      `sep=;\r\nZeit/s;Winkel in Grad\r\n${rows((time, angle) => `${comma(time)};${comma(angle)}`, '\r\n')}`,
    ],
    'quoted decimal commas': [`"time","theta [°]"\n${rows((time, angle) => `"${comma(time)}","${comma(angle)}"`)}`],
    'tabs under a title that has numbers': [
      `Run\t3\t2026\nmass A\n\nt\tθ\n${rows((time, angle) => `${time}\t${angle}`)}\n\n`,
      { unit: 'deg' },
    ],
    'a line of units': [`t|phi\ns|deg\n${rows((time, angle) => `${time}|${angle}`)}`],
    'columns that spaces line up': [
      `# time (s)   angle (deg)\n${rows((time, angle) => `${String(time).padStart(9)}${angle.padStart(12)}`)}`,
    ],
    'single spaces with blank cells': [
      `t ω θ\n${rows((time, angle, index) => `${comma(time)} ${index % 5 ? '1,5' : ''} ${comma(angle)}`)}`,
      { unit: 'deg' },
    ],
    'no heading': [rows((time, angle) => `${time}, ${angle}`), BY_NUMBER],
    'no heading, and only a unit': [rows((time, angle) => `${time} ${angle}`), { unit: 'deg' }],
    'a serial log with labels and stamps': [
      rows((time, angle) => `10:15:00.120 -> millis=${1000 * time},angle=${angle}`),
      { unit: 'deg' },
    ],
    'units in the cells, and a true minus': [rows((time, angle) => `${time} s;${angle.replace('-', '−')}°`)],
    'milliseconds with their thousands parted': [
      `t_ms;angle_deg\n${rows((time, angle) => `${(1000 * time).toLocaleString('en')};${angle}`)}`,
    ],
    'a column of remarks': [`note,time,angle\n${rows((time, angle) => `all well,${time},${angle}`)}`, { unit: 'deg' }],
    'runs side by side, one of them longer': [
      `t,θ,t,θ\n${rows((time, angle) => `${time + 9},1,${time},${angle}`)}\n11,1,,\n12,1,#N/A,NaN`,
      { angle: ['4'], unit: 'deg' },
    ],
    'the newest first': [
      `t,angle (deg)\n${rows((time, angle) => `${time},${angle}`)
        .split('\n')
        .reverse()
        .join('\n')}`,
    ],
  };
  for (const [name, [content, choice]] of Object.entries(forms)) {
    it(`takes ${name}`, () => {
      const { channels, warnings } = read(content, choice);
      expect([channels.length, channels[0].kind, channels[0].times, warnings]).to.eql([1, 'angle', TIMES, []]);
      channels[0].values.forEach((rad, index) => expect((rad * 180) / Math.PI).to.be.closeTo(DEGREES[index], 1e-9));
    });
  }

  it('takes times of day', () => {
    const [{ times }] = read(`time;angle (deg)\n${rows((time, angle) => `${clock(time)};${angle}`)}`).channels;
    expect(times.map((time) => time - 43_200)).to.eql(TIMES);
  });

  it('names the lines that it leaves out', () => {
    const { channels, warnings } = read(`${PLAIN.replace('\n1,', '\nsensor reset\n1,')}\nMean,3.2`);
    expect(channels[0].times).to.eql(TIMES);
    expect(warnings).to.eql(['data.csv:10: it has no time, so it is left out, as are 1 more']);
  });

  it('says so when a first line that has a number is left out', () => {
    const { warnings } = read(`-1,oops\n${rows((time, angle) => `${time},${angle}`)}`, BY_NUMBER);
    expect(warnings.join()).to.match(/^data\.csv:1: .* taken for a title/);
  });

  const refusals = {
    'degrees with no unit': [
      PLAIN.replace(' (deg)', ''),
      {},
      /^data\.csv:2: "angle" is 30\.05, which looks like degrees/,
    ],
    'milliseconds with no unit': [
      `t,angle (deg)\n${rows((time, angle) => `${1000 * time},${angle}`)}`,
      {},
      /:3: the time goes up by 125 .* --time-unit/,
    ],
    'a position with no unit': [PLAIN.replace('angle (deg)', 'x'), {}, /what unit "x" is in; give --unit/],
    'a unit that the option denies': [PLAIN, { unit: 'rad' }, /is in deg, but --unit says rad/],
    inches: [PLAIN.replace('angle (deg)', 'x (inch)'), {}, /is in "inch", where --x needs cm, m, mm or px/],
    'commas that do both jobs': [
      `t,angle\n${rows((time, angle) => `${comma(time)},${comma(angle)}`)}`,
      {},
      /:2: it has more numbers than the 2 headings/,
    ],
    'a comma that may be either': [
      rows((_, __, index) => `1,${100 + index};${index}`),
      BY_NUMBER,
      /:1: the comma in "1,100" may be/,
    ],
    'two decimal marks': [
      PLAIN.replaceAll(',', ';').replace('30.05', '30,05'),
      {},
      /:3: column 2 has "27\.95", which is no number with ","/,
    ],
    'a slip of the finger': [
      PLAIN.replace('27.95', '27.9S5'),
      {},
      /:3: "angle \(deg\)" is "27\.9S5"; it must be a number/,
    ],
    'a time that goes back': [PLAIN.replace('\n1.5,', '\n0.5,'), {}, /:14: the time goes back, from 1\.375 to 0\.5/],
    'a time with too few decimals': [
      `t,angle (deg)\n${rows((time, angle) => `${Math.floor(time)},${angle}`)}`,
      {},
      /:3: the time is 0 again/,
    ],
    'a gap among lined-up columns': [
      rows((time, angle, index) => `${time}   ${index === 4 ? '' : 1}   ${angle}`),
      BY_NUMBER,
      /:5: it has 2 of 3 cells/,
    ],
    'two angles for one pendulum': [
      `t,theta1,theta2\n${rows((time, angle) => `${time},${angle},1`)}`,
      {},
      /2 "theta1", 3 "theta2" could each be/,
    ],
    'a column that is not there': [
      PLAIN,
      { angle: ['phi'] },
      /--angle is "phi", .* the columns are 1 "t \(s\)", 2 "angle \(deg\)"/,
    ],
    'too few lines': ['t,angle\n0,1\n0.1,0', {}, /has 2 values with a time; at least 10/],
    'no numbers': ['hello', {}, /^data\.csv: it has no lines with a time and a value/],
  };
  for (const [name, [content, choice, message]] of Object.entries(refusals))
    it(`refuses ${name}, and says why`, () => expect(() => read(content, choice)).to.throw(message));
});
