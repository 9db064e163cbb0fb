import { expect } from 'chai';
import fc from 'fast-check';
import { LIMITS, LISTED } from '../../src/core/basics/limits.js';
import { parseEventFile } from '../../src/core/scenario/file/event-file.js';
import { inspectScenario, parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { scenarioText } from '../../src/core/scenario/file/write-scenario.js';
import { Resolver } from '../../src/core/scenario/fill-defaults.js';
import { referenceCases } from '../support/reference.js';
import { CANONICAL, PEOPLE_FILES } from './people-files.js';

const scenarioOf = (content) => parseScenario(content).scenario;
const errorsOf = (content) => inspectScenario(content, 'f').errors;
const lines = (...all) => all.join('\n');

describe('a scenario file', () => {
  const savings = {
    'as it is': (text) => text,
    'with a byte-order mark and CRLF': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
    'as text with a byte-order mark': (text) => `\uFEFF${text}`,
    'in UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'in big-endian UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
    'with no-break spaces': (text) => text.replace(/(?<=^|:) +/gm, (gap) => '\u00A0'.repeat(gap.length)),
  };
  for (const [name, text] of Object.entries(PEOPLE_FILES)) {
    it(`with ${name} gives the canonical bits, however it is saved`, () => {
      for (const [saving, save] of Object.entries(savings)) {
        expect(parseScenario(save(text)), saving).to.deep.include({ scenario: CANONICAL, warnings: [] });
      }
    });
  }

  const one = { pendulums: [{ angle: 1 }] };
  const forms = {
    'a bare list': ['- angle: 1\n- {}', { pendulums: [{ angle: 1 }, {}] }],
    'a single pendulum': ['angle: 1', one],
    'JSON with comments and a trailing comma': ['// a\n{ /* b */ "angle": 1, // c\n}', one],
    'JSON with slashes in a name': ['{ "participants": ["a//b"] }', { participants: ['a//b'] }],
    'YAML in brackets with slashes in a name': ['{ participants: [a//b] }', { participants: ['a//b'] }],
    'a closing bracket below its key': ['pendulums: [\n  { angle: 1 },\n]', one],
    'a closing "---"': ['angle: 1\n---\n', one],
    'a lone item for a list': ['participants: 007', { participants: ['007'] }],
    'an empty list and an empty action': [
      'pendulums:\nevents:\n- time: 1 min\n  pause:',
      { pendulums: [], events: [{ time: 60, pause: {} }] },
    ],
    'anchors and merges': [
      '- &a { angle: 1, pivotX: 0 }\n- { pivot_x: 9, <<: *a }',
      {
        pendulums: [
          { angle: 1, pivotX: 0 },
          { angle: 1, pivotX: 9 },
        ],
      },
    ],
    'a $schema': ['{ "$schema": "x.json", "angle": 1 }', one],
    'further units': [
      '{ angularVelocity: −30 rpm, damping: 0.5 1/s, torque: 5 N cm }',
      { pendulums: [{ angularVelocity: -Math.PI, damping: 0.5, torque: 0.05 }] },
    ],
  };
  for (const [name, [text, scenario]] of Object.entries(forms)) {
    it(`may have ${name}`, () => expect(scenarioOf(text)).to.deep.equal(scenario));
  }

  it('leaves a canonical scenario as it is, and reads back what it writes', () => {
    const resolved = (scenario) => new Resolver().scenario(scenario);
    for (const { scenario } of referenceCases) {
      expect(scenarioOf(JSON.stringify(scenario))).to.deep.equal(scenario);
      expect(resolved(scenarioOf(scenarioText(resolved(scenario))))).to.deep.equal(resolved(scenario));
    }
  });

  const refusals = {
    'a misspelt key': ['\n- lenght: 30', /^f:2: pendulums\[0\]\.lenght .*did you mean length\?$/],
    'a misspelt list': ['pendulms: [{}]', /^f:1: pendulms .*did you mean pendulums\?$/],
    "a misspelt event's time": ['events: [{ tiem: 1, pause: {} }]', /did you mean time\?$/],
    'a misspelt policy': ['onCollision: bonce', /^f:1: onCollision .*Did you mean bounce\?$/],
    "a pendulum's field beside the list": ['pendulums: [{}]\ngravity: 1.6', /^f:2: gravity .*under defaults$/],
    'a decimal comma': ['mass: 1\nlength: 0,5 m', /^f:2: pendulums\[0\]\.length .*decimal comma; write 0\.5 m/],
    'a decimal comma in brackets': ['vertices: [{x: 0,5, y: 1}]', /^f:1: \S+vertices\[0\]\.x is "0,5".*decimal comma/],
    'a decimal comma in JSON': ['{"angle": -0,5}', /^f:1: \S+angle is "-0,5".*decimal comma/],
    'a comma that may part thousands': ['length: 1,500', /write 1\.500 or 1500$/],
    'a space between thousands': ['length: 1 500', /nothing between the thousands$/],
    'a raised digit': ['length: 10²', /^f:1: \S+length is "10²"/],
    'a unit of the wrong kind': ['length: 3 kg', /^f:1: \S+length .*unit of mass, not of length.*cm, m or mm$/],
    'a unit on a plain number': ['restitution: 1 m', /^f:1: restitution .*no unit$/],
    'a quantity out of range': ['mass: -200 g', /^f:1: \S+mass is "-200 g"; it must be a number from/],
    'a repeated key in JSON': ['{"maxTime": 1,\n"maxTime": 2}', /^f:2: maxTime is given twice/],
    'a key in two spellings': ['maxTime: 1\r\nmax_time: 2', /^f:2: maxTime .*twice, as maxTime and as max_time/],
    'a key with no value': ['angle: 1\nmass:', /^f:2: \S+mass has no value/],
    'no space after a colon': ['- {angle:1}', /a colon and a space/],
    'a lone dash': ['- angle: 1\n-\n- mass: 2', /^f:2: pendulums\[1\] is empty/],
    'a key that every object has': ['{"__proto__": {"maxTime": 1}}', /^f:1: __proto__ is an unknown field/],
    nothing: ['', /^f: the file is empty/],
    'only a comment': ['# soon\n', /^f: the file is empty/],
    prose: ['hello', /^f:1: this is not a scenario/],
    tabs: ['pendulums:\n\t- {}', /^f:2: .*tab characters/],
    'two documents': ['angle: 1\n---\nangle: 2', /^f:3: a second document/],
    'broken JSON': ['{\n"pendulums": [\n', /^f:2: cannot be read/],
    'a tag': ['pendulums: !include more.yaml', /^f:1: .*!include.*tag/],
    'Latin-1': [Buffer.from('angle: 45°', 'latin1'), /^f:1: \S+angle .*UTF-8$/],
    'an alias inside its anchor': ['&a [*a]', /names no anchor/],
    'deep nesting': ['['.repeat(100_000), /nesting/],
    'a wrong corner, and no more': ['vertices: [{x: 0}, {x: 4}, {x: ?a, y: 1}, {y: 4}]', /vertices\[2\]\.x/],
    'too many corners': [`vertices: [${'{},'.repeat(65)}]`, /vertices is a list of 65; .*at most 64$/],
  };
  for (const [name, [content, message]] of Object.entries(refusals)) {
    it(`is refused for ${name}`, () => {
      expect(errorsOf(content)).to.have.lengthOf(1);
      expect(errorsOf(content)[0]).to.match(message);
      expect(() => parseScenario(content, 'f')).to.throw(message);
    });
  }

  it('has its problems of every kind listed at once, by line', () => {
    const text = lines(
      'events:',
      '  - push: { angle: 1 }',
      'pendulums:',
      '  - { id: 1, mas: -1 }',
      '  - { pivot_x: far,',
      '      id: 1 }',
      'expect: { states: [{ time: 61, pendulum: 1, x: 0 }] }',
    );
    expect(errorsOf(text).map((error) => error.split(' is ')[0])).to.deep.equal([
      'f:2: events[0].push.pendulum',
      'f:2: events[0].time',
      'f:4: pendulums[0].mas',
      'f:4: pendulums[0].mass',
      'f:5: pendulums[1].pivotX',
      'f:6: pendulums[1].id',
      'f:7: expect.states[0].time',
    ]);
  });

  it('warns of a likely unit, unless the unit is written', () => {
    const { scenario, warnings } = parseScenario('angle: 45\nlength: 0.5\ngravity: 981', 'f');
    expect(scenario.pendulums).to.deep.equal([{ angle: 45, length: 0.5, gravity: 981 }]);
    expect(warnings.join('\n')).to.match(
      /^f:1: \S+angle .*degrees.*\nf:2: \S+length .*metres.*\nf:3: \S+gravity .*cm\/s²/,
    );
    expect(parseScenario('angle: 45 rad\nlength: 0.5 cm').warnings).to.deep.equal([]);
  });

  it('lists a bounded number of errors and warnings', () => {
    expect(errorsOf('- { mass: 0 }\n'.repeat(5000))).to.have.lengthOf(LISTED.problems + 1);
    expect(errorsOf('- { id: 0 }\n'.repeat(5000)).at(-1)).to.match(/more errors/);
    expect(parseScenario('- { angle: 45 }\n'.repeat(5000)).warnings).to.have.lengthOf(LISTED.problems + 1);
  });

  it('may list 100,000 pendulums, and names a line at its end', () => {
    const text = '- { pivot_x: 1 m }\n'.repeat(99_999);
    expect(errorsOf(`${text}- { mass: 0 }`).join()).to.match(/^f:100000: pendulums\[99999\]\.mass[^,]*$/);
  });

  it('is refused past the limits, with aliases counted', () => {
    const levels = Array.from({ length: 30 }, (_, level) => `- &a${level + 1} [${`*a${level},`.repeat(9)}]`);
    expect(errorsOf(lines('- &a0 [1]', ...levels)).join()).to.match(/aliases written out/);
    expect(errorsOf(`[${'0,'.repeat(LIMITS.fileValues)}0]`).join()).to.match(/more than \d+ values/);
    expect(errorsOf(new Uint8Array(LIMITS.fileBytes + 1)).join()).to.match(/larger than \d+ MiB/);
  });

  it('gives a scenario or errors, whatever is cut from it or put in', () => {
    const text = lines(
      PEOPLE_FILES['units and comments'],
      '    vertices: &v [{ x: 0, y: 0 }, { x: 4 }, { y: 4 }]',
      'participants: [a]',
      'obstacles: [{ id: a, vertices: *v }]',
      'events: [{ time: 0, addPendulum: { id: 1 } }, { time: 0, set: { pendulum: 1, mass: 2 } }]',
      'expect: { states: [{ time: 0, pendulum: 0, x: { value: 1 } }], slowestAcks: [{ participant: a, atMostMs: 1 }] }',
    );
    expect(errorsOf(text)).to.deep.equal([]);
    const insertion = fc.constantFrom('', ',', ':', '[]', '{}', '~', '*v', '\n', '- ', '"', '<<: ', '1e999');
    const property = fc.property(fc.nat(text.length), fc.nat(12), insertion, (at, cut, inserted) => {
      const { file, errors } = inspectScenario(text.slice(0, at) + inserted + text.slice(at + cut), 'f');
      return (file === undefined) === errors.length > 0;
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe('an event file', () => {
  it('holds one event, a list, or a list under events', () => {
    const event = '{ time: 500 ms, push: { pendulum: 0, angular_velocity: 180 deg/s } }';
    for (const text of [event, `[${event}]`, `events:\n- ${event}`]) {
      expect(parseEventFile(text, 'f').events).to.deep.equal([
        { time: 0.5, push: { pendulum: 0, angularVelocity: Math.PI } },
      ]);
    }
  });

  it('has its problems named as in a scenario', () => {
    expect(() => parseEventFile('- pause:\n- { time: 1 }\n- { puhs: { pendulum: 0 } }', 'f')).to.throw(
      /^f:2: events\[1\] has no action.*\nf:3: events\[2\]\.puhs .*did you mean push\?$/,
    );
  });
});
