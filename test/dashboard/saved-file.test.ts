import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { FileMemory } from '../../src/dashboard/editing/file-extras.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { Resolver } from '../../src/core/scenario/fill-defaults.js';
import { projectRoot } from '../support/cluster.js';

const resolved = ({ scenario }) => Resolver.trustingUnits().scenario(scenario);

/** Opens the text, edits it, reloads the page, saves, and opens that. */
function savedAgain(text, edit = (scenario) => scenario) {
  const file = parseScenario(text);
  const memory = FileMemory.fromPlain(JSON.parse(JSON.stringify(FileMemory.of(file, resolved(file)).toPlain())));
  const scenario = edit(resolved(file));
  const saved = memory.fileOf(scenario);
  const reopened = parseScenario(saved.text);
  expect({ ...resolved(reopened), defaults: {} }).to.deep.equal({ ...scenario, defaults: {} });
  return { ...saved, ...reopened };
}

describe('a file that the page saves', () => {
  const examples = join(projectRoot, 'examples');
  const FILE = `
    maxTime: 10
    participants: [plc]
    pendulums: [{ angle: 30 deg }, { pivotX: 2 m }]
    expect:
      collisionCount: 0
      stateHash: 0123456789abcdef
      states: [{ time: 1, pendulum: 0, angle: 5 deg }, { time: 9000 ms, pendulum: 1, x: { value: 2 m } }]
      bounds: [{ pendulum: 0, angle: { min: 0, max: 1 turn } }, { pendulum: 1, angle: { max: 30 rad } }]
      period: [{ pendulum: 0, value: 1400 ms }]
      slowestAcks: [{ participant: plc, atMostMs: 1 s }]`;

  it('has all of each example', () => {
    const names = readdirSync(examples, { recursive: true }).filter((name) => /(?<!compose)\.yaml$/.test(name));
    expect(names).to.have.length.above(12);
    for (const name of names) {
      const text = readFileSync(join(examples, name), 'utf8');
      expect(savedAgain(text).expect, name).to.deep.equal(parseScenario(text).expect);
    }
  });

  it('has the expectations in their units, with no new doubt', () => {
    const saved = savedAgain(FILE);
    expect(saved).to.deep.include({ expect: parseScenario(FILE).expect, leftOut: [], warnings: [] });
    expect(saved.text).to.include('value: 5 deg').and.include('value: 1400 ms');
  });

  for (const [edit, change, leftOut] of [
    ['a shorter run', () => ({ maxTime: 5 }), ['stateHash', 'period[0]', 'states[1]']],
    ['a participant less', () => ({ participants: [] }), ['slowestAcks[0]']],
    [
      'a pendulum less',
      ({ pendulums }) => ({ pendulums: pendulums.slice(1) }),
      ['stateHash', 'states[0]', 'states[1]', 'period[0]', 'bounds[0]'],
    ],
  ]) {
    it(`has as a comment what ${edit} makes stale`, () => {
      const saved = savedAgain(FILE, (scenario) => ({ ...scenario, ...change(scenario) }));
      expect(saved.leftOut).to.have.members(leftOut);
      expect(saved.expect.collisionCount.value).to.equal(0);
      expect(saved.expect.bounds.at(-1).angle.max).to.equal(30);
      for (const place of leftOut) expect(saved.text).to.include(`#   ${place.split('[')[0]}:`);
    });
  }

  it('does not hang a pendulum from a default cart that is gone', () => {
    const withoutCart = ({ pendulums: [{ cart, ...pendulum }], ...rest }) => {
      expect(cart).to.equal('c');
      return { ...rest, carts: [], pendulums: [pendulum] };
    };
    const { scenario } = savedAgain(
      '{ carts: [{ id: c }], defaults: { cart: c, mass: 2 }, pendulums: [{}] }',
      withoutCart,
    );
    expect(scenario.defaults).to.deep.equal({ mass: 2 });
  });

  it('leads with its title, and keeps the units of inner fields and of a slider that has moved up', () => {
    const file = `
      carts: [{ id: c, mass: 1, actuator: { delay: 20 ms } }]
      pendulums: [{ cart: c }]
      title: Late
      sliders: [{ field: 0.length, min: 0.5 m, max: 1 m }, { field: cart.c.mass, min: 500 g, max: 2 kg }]`;
    const { text } = savedAgain(file, (scenario) => ({ ...scenario, sliders: scenario.sliders.slice(1) }));
    expect(text)
      .to.match(/^title: Late\n/)
      .and.include('delay: 20 ms')
      .and.include('min: 500 g');
  });

  it('keeps any name', () => {
    const names = [
      'null',
      '~',
      '1e3',
      ' a ',
      'a:\u00a0b',
      '-\u00a0',
      '<<',
      '// a',
      '#',
      '*a',
      '] a',
      '\u2028',
      '\ufeff',
      '"\'',
    ];
    const carts = (scenario) => ({ ...scenario, carts: names.map((id) => ({ ...scenario.carts[0], id })) });
    expect(savedAgain('carts: [{}]', carts).scenario.carts.map(({ id }) => id)).to.deep.equal(names);
  });
});
