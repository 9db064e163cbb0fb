import { expect } from 'chai';
import { range } from 'd3-array';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { readData } from '../../src/lab/fit/read-data.js';
import { partsOf, kindOf } from '../../src/lab/recordings/headings.js';
import { sheetOf, workbookOf } from '../support/workbooks.js';

const TIMES = range(20).map((index) => index / 8);
const degreesAt = (time) => Math.round(3000 * Math.cos(3 * time)) / 100;
const ROWS = TIMES.map((time) => [time, degreesAt(time)]);
const RADIANS = ROWS.map(([, degrees]) => (degrees * Math.PI) / 180);
const HEADINGS = ['t (s)', 'angle (deg)'];
const csvOf = (...rows) => rows.map((row) => row.join()).join('\n');
const PLAIN = csvOf(HEADINGS, ...ROWS);

const runsOf = (content, choice = {}, count = 1) => readData([{ content, fileName: 'f' }], choice, count);
const channelOf = async (...args) => (await runsOf(...args))[0].channels[0];
const refusalOf = (...args) =>
  runsOf(...args).then(
    () => 'it was read',
    ({ message }) => message,
  );
function expectClose(found, wanted, tolerance = 1e-12) {
  expect(found).to.have.length(wanted.length);
  found.forEach((value, at) => expect(value, `at ${at}`).to.be.closeTo(wanted[at], tolerance));
}
function expectSwing({ times, values }) {
  expectClose(times, TIMES);
  expectClose(values, RADIANS);
}

describe('a heading', () => {
  for (const [heading, kind, unit] of [
    ['Angle (°) Run #1', 'angle', '°'],
    ['Angle, Ch 1+2 (rad) Run #12', 'angle', 'rad'],
    ['Angular Velocity (rad/s) Run #1', 'velocity', 'rad/s'],
    ['Latest: Time (s)', 'time', 's'],
    ['Data Set 1:Time(ms)', 'time', 'ms'],
    ['VideoAnalysis: X (m)', 'x', 'm'],
    ['Linear Acceleration y (m/s^2)', 'acceleration', 'm/s^2'],
    ['θ_{r}', 'angle', undefined],
    ['Angle (deg) (Run 2)', 'angle', 'deg'],
    ['Angle [deg] (smoothed)', 'angle', 'deg'],
    ['angle_deg (raw)', 'angle', 'deg'],
    ['Angle（deg）', 'angle', 'deg'],
    ['angle°', 'angle', '°'],
    ['angleDeg', 'angle', 'Deg'],
    ['Angle, degrees', 'angle', 'degrees'],
    ['angle: deg', 'angle', 'deg'],
    ['angle-mrad', 'angle', 'mrad'],
    ['Angle (0.1 deg) Run #1', 'angle', '0.1 deg'],
    ['timestamp [ns]', 'time', 'ns'],
  ])
    it(`is understood in ${heading}`, () => expect([kindOf(heading), partsOf(heading).unit]).to.eql([kind, unit]));
});

describe('a workbook', () => {
  const SHEET = [HEADINGS, ...ROWS];
  const endingIn = (row) => workbookOf({ Data: sheetOf(SHEET).replace('</sheetData>', `${row}$&`) });

  it('is read under a title, beside notes and past a sheet of remarks', async () => {
    const [first, ...others] = ROWS.map((row) => [undefined, ...row]);
    const data = [
      ['Bench 4'],
      [],
      [undefined, ...HEADINGS, undefined, 'Mass', 0.2],
      [...first, undefined, 'Bob', 'brass'],
      ...others,
    ];
    const channel = await channelOf(workbookOf({ Notes: [['Rate', 8, 1]], Data: data }));
    expectSwing(channel);
    expect(channel.lines[0]).to.equal(4);
  });

  it('may have numbers as text', async () => {
    const rows = ROWS.map(([time, angle]) => [time, String(angle).replace('.', ',')]);
    expectSwing(await channelOf(workbookOf({ Data: [HEADINGS, ...rows] })));
  });

  for (const day of [0, 46_000])
    it(`may have times of day ${day}, to a ms`, async () => {
      const rows = ROWS.map(([time, angle]) => [{ days: day + 0.5 + time / 86_400 }, angle]);
      const { times } = await channelOf(workbookOf({ Data: [['Time', 'angle (deg)'], ...rows] }));
      expectClose(
        times.map((time) => time - times[0]),
        TIMES,
        0.0011,
      );
    });

  it('needs --sheet where two have tables, unless they are called runs', async () => {
    const book = workbookOf({ Short: SHEET.slice(0, 15), Long: SHEET });
    expect(await refusalOf(book)).to.match(/sheets 1 "Short", 2 "Long" each have a table; choose with --sheet/);
    for (const sheet of ['2', 'long']) expectSwing(await channelOf(book, { sheet: [sheet] }));
    expect(await refusalOf(book, { sheet: ['3'] })).to.match(/--sheet is "3", .* 1 "Short", 2 "Long"$/);
    const runs = await runsOf(workbookOf({ 'Run 1': SHEET, 'Run 2': SHEET }));
    expect(runs.map(({ fileName }) => fileName)).to.eql(['f[Run 1]', 'f[Run 2]']);
  });

  it('is refused if it is cut short, too large or has a cell far out', async () => {
    const book = Buffer.from(workbookOf({ Data: SHEET }));
    expect(await refusalOf(book.subarray(0, 400))).to.match(/^f: it is a damaged workbook/);
    const large = workbookOf({ Data: ' '.repeat(2 ** 26) });
    expect(await refusalOf(large)).to.match(/unpacks to \d+ bytes, and at most 67108864/);
    for (const [row, place] of [
      ['<row r="400000"><c r="ZZ400000"><v>1</v></c></row>', 'cell ZZ400000'],
      ["<row r='400000'><c r='ZZ400000'><v>1</v></c></row>", 'cell ZZ400000'],
      ['<row r="2000000000"><c r="A30"><v>1</v></c></row>', 'row 2000000000'],
    ])
      expect(await refusalOf(endingIn(row))).to.contain(`reaches to the ${place};`);
  });

  it('is refused if its sheets share a part, which would repeat cells past their limit', async () => {
    for (const [part, own, shared] of [
      ['xl/workbook.xml', 'r:id="r1"', 'r:id="r0"'],
      ['xl/_rels/workbook.xml.rels', 'sheet1.xml', 'sheet0.xml'],
    ]) {
      const parts = unzipSync(workbookOf({ 'Run 1': SHEET, 'Run 2': SHEET }));
      const book = zipSync({ ...parts, [part]: strToU8(strFromU8(parts[part]).replace(own, shared)) });
      expect(await refusalOf(book)).to.match(/damaged workbook.*the sheet "Run \d" has no cells of its own/);
    }
  });

  it('may have a chart on a sheet of its own', async () => {
    const { 'xl/worksheets/sheet0.xml': chart, ...parts } = unzipSync(
      workbookOf({ Chart1: '<chartsheet/>', Data: SHEET }),
    );
    const links = 'xl/_rels/workbook.xml.rels';
    const linked = strFromU8(parts[links]).replace('worksheet" Target="worksheets', 'chartsheet" Target="chartsheets');
    expectSwing(await channelOf(zipSync({ ...parts, [links]: strToU8(linked), 'xl/chartsheets/sheet0.xml': chart })));
  });

  it('is read whatever far cells and rows are merely formatted', async () => {
    for (const row of [
      '<row r="1048576"><c r="XFD1048576" s="0"/></row>',
      '<row r="1048576"><c r="A1048576" s="0"></c></row>',
      '<row r="2000000000"/>',
    ])
      expectSwing(await channelOf(endingIn(row)));
  });
});

describe('a file that is not UTF-8 text', () => {
  const latin = (text) => Buffer.from(text, 'latin1');
  for (const [name, bytes] of Object.entries({
    'a PDF': latin(`%PDF-1.4\n${PLAIN}`),
    '.xls': latin(`\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1${PLAIN}`),
    '.ods': zipSync({ mimetype: strToU8('application/vnd.oasis.opendocument.spreadsheet') }, { level: 0 }),
    'zip archive': zipSync({ 'a.csv': strToU8(PLAIN) }),
    'a video': latin('\0\0\0\x18ftypmp42'),
    'binary file, not': Uint8Array.from(range(2000), (index) => (index * 37) % 256),
  }))
    it(`is called "${name}"`, async () =>
      expect(await refusalOf(bytes))
        .to.match(/^f: it is a binary file/)
        .and.contain(name));

  it("names the line of Windows' degree sign, and the cure", async () => {
    for (const heading of ['angle (°)', 'angle °', 'Pendel in °'])
      expect(await refusalOf(latin(`Lab\n${PLAIN.replace('angle (deg)', heading)}`))).to.match(
        /^f:2: .*not in UTF-8.*"CSV UTF-8"/,
      );
    const cells = csvOf(['t', 'angle'], ...ROWS.map(([time, angle]) => [time, `${angle}°`]));
    expect(await refusalOf(latin(cells))).to.match(/^f:2: .*not in UTF-8/);
    expectSwing(await channelOf(latin(PLAIN.replace('deg', '°')), { unit: 'deg' }));
  });
});

describe("a recording's times", () => {
  const timed = (heading, times) => csvOf([heading, 'angle (deg)'], ...times.map((time, at) => [time, at % 50]));

  it('may be frame numbers, with some skipped', async () => {
    const frames = range(17, 60).filter((frame) => frame % 11 !== 0);
    for (const heading of ['frame', 'Frame #', 'n'])
      expectClose(
        (await channelOf(timed(heading, frames), { frameRate: 25 })).times,
        frames.map((frame) => frame / 25),
      );
    expect(await refusalOf(timed('frame', frames))).to.match(/frame numbers; give --frame-rate/);
    expect(
      await refusalOf(
        timed(
          't',
          frames.map((frame) => 40 * frame),
        ),
        { frameRate: 25 },
      ),
    ).to.match(/--time-unit/);
  });

  for (const frameRate of [24, 25, 29.97, 30, 60, 120, 240])
    it(`are put back on the frames of ${frameRate} a second, which no skipped frame shifts`, async () => {
      const all = range(Math.round(15.3 * frameRate));
      const isSkipped = (frame) => frame === 40 || Math.abs(frame - Math.round(12.5 * frameRate)) < 2;
      for (const frames of [all, all.filter((frame) => !isSkipped(frame))]) {
        const written = frames.map((frame) => (frame / frameRate).toExponential(2));
        const [{ channels, warnings }] = await runsOf(timed('t', written), { frameRate });
        const { times, lines } = channels[0];
        expectClose(
          times,
          lines.map((line) => frames[line - 2] / frameRate),
          1e-9,
        );
        expect(frames.length - times.length).to.be.at.most(frames === all ? 0 : 0.3 * frameRate);
        expect(warnings).to.have.length(times.length < frames.length ? 1 : 0);
      }
    });

  it('must suit the frame rate', async () => {
    const written = range(100).map((frame) => (frame / 30).toFixed(3));
    expect(await refusalOf(timed('t', written), { frameRate: 25 })).to.match(
      /^f:\d+: .* no frame's at a --frame-rate of 25/,
    );
  });

  it('keep every digit of ns since 1970', async () => {
    const stamps = range(20).map((at) => 1_700_000_000_123_456_789n + 10_000_001n * BigInt(at));
    expectClose(
      (await channelOf(timed('timestamp [ns]', stamps))).times,
      range(20).map((at) => at * 0.010000001),
      1e-15,
    );
  });

  it('are spread where samples share one', async () => {
    const samples = range(2, 99).filter((at) => at < 40 || at >= 60);
    const [{ channels, warnings }] = await runsOf(
      timed(
        't (ms)',
        samples.map((at) => 40 * Math.floor(at / 4)),
      ),
    );
    expectClose(
      channels[0].times,
      samples.map((at) => (at - 1.5) / 100),
    );
    expect(warnings.join()).to.match(/^f:3: the time is 0 again.*spaced evenly/);
  });
});

describe("a recording's units", () => {
  const headed = (heading, valueOf = (degrees) => degrees) =>
    csvOf(['t', heading], ...ROWS.map(([time, degrees]) => [time, valueOf(degrees)]));

  it("may be an encoder's counts, in a counter that overflows", async () => {
    const counts = headed('count', (degrees) => Math.round(10 * degrees) & 0xffff);
    expectClose((await channelOf(counts, { countsPerTurn: 3600 })).values, RADIANS, 0.001);
    expect(await refusalOf(counts)).to.match(/give --counts-per-turn$/);
    expect(await refusalOf(PLAIN, { countsPerTurn: 3600 })).to.match(/is in deg, so leave --counts-per-turn out/);
    expect(await refusalOf(counts, { countsPerTurn: 0 })).to.match(/^--counts-per-turn is 0/);
  });

  it('may be pixels or g', async () => {
    const pixels = await channelOf(headed('x'), { unit: 'px' });
    expect([pixels.isScaleUnknown, pixels.values[0]]).to.eql([true, 30]);
    expect(await refusalOf(headed('x (cm)'), { unit: 'px' })).to.match(/is in cm, but --unit says px/);
    const pull = await channelOf(headed('ay (g)', (degrees) => degrees / 30));
    expect([pull.kind, pull.values[0]]).to.eql(['acceleration', 9.80665]);
    expect(
      await refusalOf(
        headed('ay', (degrees) => degrees / 30),
        { acceleration: ['2'] },
      ),
    ).to.match(/--unit g$/);
  });

  it('blame an unknown --unit on itself', async () => {
    expect(await refusalOf(PLAIN, { unit: 'furlong' })).to.match(/^--unit is "furlong"; it must be rad, deg/);
    expect(await refusalOf(PLAIN, { unit: 'cm' })).to.match(/--unit is "cm"; for --angle/);
  });

  it('are not taken for degrees because the zero is turns away', async () => {
    const { values } = await channelOf(headed('angle', (degrees) => 20 + (degrees * Math.PI) / 180));
    expectClose(
      values,
      RADIANS.map((angle) => 20 + angle),
    );
  });
});

describe('a fault', () => {
  it('is named in the first row too', async () => {
    const [{ warnings }] = await runsOf(PLAIN.replace('\n0,', '\n,'));
    expect(warnings).to.eql(['f:2: it has no time, so it is left out']);
    expect(await refusalOf(PLAIN.replace('\n0,30', '\n0,oops'))).to.match(/^f:2: .*"oops"/);
  });

  for (const fault of ['0.25,oops', '0.25,1.2.3', '0.25,4,5,6', '0.01,5', '0.25,3 rad'])
    it(`such as ${fault} matters only between --from and --to`, async () => {
      const text = PLAIN.replace(/^0\.25,.*/m, fault);
      expect(await refusalOf(text, { toTime: 2 })).to.match(/^f:4: /);
      const [{ channels, warnings }] = await runsOf(text, { fromTime: 0.5 });
      expect([channels[0].times, warnings]).to.eql([TIMES.slice(4), []]);
    });
});

describe('runs in one file', () => {
  const twice = ROWS.map((row) => [...row, ...row]);
  for (const [name, text] of Object.entries({
    'side by side': csvOf([...HEADINGS, ...HEADINGS], ...twice),
    'that share a time': csvOf(
      ['t', 'Angle (°) Run #1', 'Angle (°) Run #2'],
      ...twice.map((row) => row.toSpliced(2, 1)),
    ),
    'one under another': csvOf(HEADINGS, ...ROWS, ...ROWS),
    'under headings of their own': `${PLAIN}\n\nRun 2\n${PLAIN}`,
  }))
    it(`may be ${name}`, async () => {
      const runs = await runsOf(text);
      expect(runs.map(({ channels, warnings }) => [channels.length, warnings])).to.eql([
        [1, []],
        [1, []],
      ]);
      for (const { channels } of runs) expectSwing(channels[0]);
      expect(await runsOf(text, { run: 2 })).to.eql([runs[1]]);
      expect(await refusalOf(text, { run: 3 })).to.match(/--run is 3; it must be from 1 to 2/);
    });

  it('must keep their unit', async () => {
    expect(await refusalOf(`${PLAIN}\n${PLAIN.replace('deg', 'rad')}`)).to.match(/^f:22: .* becomes "angle \(rad\)"/);
  });

  it("are not guessed where they could be a scenario's two pendulums", async () => {
    expect(await refusalOf(csvOf([...HEADINGS, ...HEADINGS], ...twice), {}, 2)).to.match(/could each be/);
  });
});
