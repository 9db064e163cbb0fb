import { CART_FIELDS } from '../../core/model/cart-fields.js';
import {
  type Field,
  type FieldTable,
  mapFields,
  type ValueOf,
  type Group,
  type GroupField,
} from '../../core/basics/field-table.js';
import { PENDULUM_FIELDS } from '../../core/model/pendulum-fields.js';
import { SPRING_FIELDS } from '../../core/model/spring-fields.js';
import { argument, flag, option, type Parameter, repeatedOption } from './typed-parameters.js';
import { choiceOf, point, points, quantity, whole } from './value-parsers.js';
import { present } from '../../core/basics/without-undefined.js';

export const PENDULUM_ID = argument("the pendulum's id", whole);
export const LISTED_PENDULUMS = repeatedOption('id', 'list only this pendulum', whole);
export const PENDULUM_OPTIONS = optionsOf(PENDULUM_FIELDS);
export const CART_OPTIONS = optionsOf(CART_FIELDS);
export const SPRING_OPTIONS = {
  pendulum: option('id', 'the pendulum at one end', whole),
  otherPendulum: option('id', 'the pendulum at the other end', whole),
  anchor: option('x,y', 'a fixed point in cm, in place of the other pendulum', point),
  ...optionsOf(SPRING_FIELDS),
};

export const unsetOption = <Name extends string>(names: readonly Name[]) =>
  repeatedOption('field', `take a field away: ${names.join(', ')}`, choiceOf(names));

type OptionsOf<Table extends FieldTable> = { [Name in keyof Table]: Parameter<ValueOf<Table[Name]> | undefined> };

function optionsOf<Table extends FieldTable>(table: Table): OptionsOf<Table> {
  return mapFields(table, optionOf) as OptionsOf<Table>;
}

function optionOf(field: Field, name: string): Parameter<ValueOf<Field> | undefined> {
  switch (field.kind) {
    case 'number':
      return option(field.unit ?? 'number', field.help, quantity(field.unit, name));
    case 'flag':
      return flag(field.help);
    case 'pendulumId':
      return option('id', field.help, whole);
    case 'name':
      return option('name', field.help, String);
    case 'group':
      return groupOption(field);
    case 'shape':
      return option('points', `${field.help}; in cm, such as "-2,0 2,0 0,3"`, points);
  }
}

/** A flag for each member, such as `--group-member`. */
function groupOption({ members }: GroupField): Parameter<Group | undefined> {
  return {
    addTo(command, key) {
      const readers = Object.entries(members).map(([name, { unit, help }]) => {
        const member = option(unit ?? 'number', help, quantity(unit));
        return [name, member.addTo(command, key + name[0].toUpperCase() + name.slice(1))] as const;
      });
      return () => {
        const group = present(Object.fromEntries(readers.map(([name, read]) => [name, read()])));
        return Object.keys(group).length > 0 ? group : undefined;
      };
    },
  };
}
