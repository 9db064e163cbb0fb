import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect } from 'chai';
import { load } from 'js-yaml';
import { scenarioJsonSchema } from '../../src/core/scenario/file/json-schema.js';
import { inspectScenario } from '../../src/core/scenario/file/scenario-file.js';
import { spellingsOf } from '../../src/core/scenario/units.js';
import { codeBlocksOf } from '../support/markdown.js';
import { referenceCases } from '../support/reference.js';
import { PEOPLE_FILES } from './people-files.js';

const read = (path) => readFileSync(join(import.meta.dirname, '../..', path), 'utf8');

describe('the JSON Schema', () => {
  let published, validate;

  before(() => {
    published = JSON.parse(read('dist/scenario.schema.json'));
    validate = new Ajv({ strictTypes: false }).compile(published);
  });

  /** The schema and the reader must be of one mind. */
  function expectValidity(text, isValid) {
    const verdicts = { schema: validate(load(text)), reader: inspectScenario(text, 'f').errors.length === 0 };
    expect(verdicts, text).to.deep.equal({ schema: isValid, reader: isValid });
  }

  it('is built from the present source', () => {
    expect(published).to.deep.equal(JSON.parse(JSON.stringify(scenarioJsonSchema())));
  });

  it("takes the examples, the manual's scenarios, the reference cases and files as people write them", () => {
    const examples = readdirSync(join(import.meta.dirname, '../../examples')).filter((name) => name.endsWith('.yaml'));
    const inManual = ['docs/scenarios.md', 'docs/mechanisms.md'].flatMap((page) => codeBlocksOf(page, 'yaml'));
    expect(inManual).to.have.length.above(2);
    for (const text of [
      ...[...examples, 'device/scenario.json'].map((name) => read(`examples/${name}`)),
      ...inManual,
      ...referenceCases.map(({ scenario }) => JSON.stringify(scenario)),
      ...Object.values(PEOPLE_FILES),
      '[{ angle: 1 }, { pivot_x: 9 }]',
      'pendulums:\nparticipants: door\nevents:\n- time: 1\n  pause:',
    ]) {
      expectValidity(text, true);
    }
  });

  it('takes every spelling of a unit', () => {
    const fields = {
      angle: 'rad',
      angularVelocity: 'rad/s',
      length: 'cm',
      mass: 'kg',
      gravity: 'm/s²',
      damping: '1/s',
      torque: 'N·m',
      maxTime: 's',
      inertia: 'kg·m²',
      drag: '1/rad',
      driveFrequency: 'Hz',
    };
    for (const [field, unit] of Object.entries(fields)) {
      for (const spelling of spellingsOf(unit)) expectValidity(`${field}: 1 ${spelling}`, true);
    }
    const spring = 'pendulums: [{}]\nsprings:\n- pendulum: 0\n  anchor: { x: 9, y: 0 }\n ';
    for (const [start, unit] of [
      ['carts:\n- velocity', 'cm/s'],
      ['carts:\n- mass: 1\n  force', 'N'],
      [`${spring} stiffness`, 'N/m'],
      [`${spring} damping`, 'N·s/m'],
    ]) {
      for (const spelling of spellingsOf(unit)) expectValidity(`${start}: 2 ${spelling}`, true);
    }
  });

  it('refuses what is wrong in one field', () => {
    for (const text of [
      'lenght: 30',
      '- lenght: 30',
      'mass: -1',
      'mass: 3 m',
      'mass: 0,5',
      'id: 1.5',
      'onCollision: explode',
      'pendulums: [{}]\ngravity: 1',
      'events: [{ time: 1, push: { angle: 1 } }]',
      'expect: { stateHash: abc }',
      'expect: { collisionCount: { tolerance: 1 } }',
      'participants: [a]\nexpect: { slowestAcks: [{ participant: a }] }',
      `vertices: [${'{},'.repeat(65)}]`,
      'hello',
    ]) {
      expectValidity(text, false);
    }
  });
});
