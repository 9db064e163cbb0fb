import { expect } from 'chai';
import { defaultFiller } from '../../src/core/basics/field-table.js';
import { check, objectOf } from '../../src/core/scenario/input-checks.js';
import { shapeOf } from '../../src/core/scenario/schema-from-field-table.js';

const words = { label: 'Any', help: 'any' };
const table = {
  reach: { kind: 'number', unit: 'cm', range: [0, 9], default: { text: 'span', of: ({ span }) => span }, ...words },
  span: { kind: 'number', unit: 'cm', range: [0, 9], default: 3, ...words },
  mass: { kind: 'number', unit: 'kg', range: [1, 2], ...words },
  parent: { kind: 'pendulumId', ...words },
  owner: { kind: 'name', ...words },
};

describe('a table of fields', () => {
  it('fills in defaults in its order, and leaves optional fields absent', () => {
    const fill = defaultFiller(table);
    expect(JSON.stringify(fill('a', {}))).to.equal('{"id":"a","reach":3,"span":3}');
    expect(fill('a', { span: 0, parent: 0, other: 1 })).to.deep.equal({ id: 'a', reach: 0, span: 0, parent: 0 });
  });

  it('checks each kind of field', () => {
    const schema = objectOf(shapeOf(table));
    expect(check(schema, { parent: 1, owner: 'b' }, '').value).to.deep.equal({ parent: 1, owner: 'b' });
    const { errors } = check(schema, { mass: 3, parent: 0.5, owner: '' }, '');
    expect(errors).to.have.length(3);
    expect(errors[0]).to.equal('mass is 3; it must be a number from 1 to 2 kg');
    expect(errors[1]).to.match(/^parent is 0.5; it must be a whole number/);
    expect(errors[2]).to.equal('owner is ""; it must be text of 1 to 64 characters');
  });
});
