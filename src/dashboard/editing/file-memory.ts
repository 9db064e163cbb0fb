// What a scenario's file has that the master does not keep: its expectations, and the units that it was written in.
import type { Subject } from '../../model/event-kinds.js';
import type { Scenario } from '../../model/scenario.js';
import type { ScenarioFile } from '../../scenario/file/scenario-file.js';
import type { WrittenUnit } from '../../scenario/units.js';
import { FIELDS, itemsOf, keyOf, type Noun, NOUNS } from './items.js';

const ITEM_PATH = /^(pendulum|cart|spring|obstacle)s\[(\d+)\](.*)$/;

/** Never changed, so that the history can hold it. */
export class FileMemory {
  /** The units are by path, with a thing's id in place of its index, which edits change. */
  constructor(
    readonly expect?: ScenarioFile['expect'],
    private readonly units: ReadonlyMap<string, WrittenUnit> = new Map(),
  ) {}

  static of({ scenario, expect, writtenUnits = new Map() }: ScenarioFile): FileMemory {
    const byId = (_: string, noun: Noun, index: string, rest: string) => {
      const id = scenario[`${noun}s`]?.[Number(index)].id ?? (noun === 'pendulum' ? Number(index) : `${noun}-${index}`);
      return keyOf({ noun, id } as Subject) + rest;
    };
    return new FileMemory(
      expect,
      new Map([...writtenUnits].map(([path, typed]) => [path.replace(ITEM_PATH, byId), typed])),
    );
  }

  withUnit(subject: Subject, field: string, typed: WrittenUnit): FileMemory {
    return new FileMemory(this.expect, new Map(this.units).set(`${keyOf(subject)}.${field}`, typed));
  }

  unitsFor(scenario: Scenario): Map<string, WrittenUnit> {
    const { units } = this;
    const byPath = new Map(units);
    for (const noun of NOUNS) {
      itemsOf(scenario, noun).forEach(({ id, vertices }, index) => {
        const corners = Array.isArray(vertices) ? [...vertices.keys()].map((corner) => `vertices[${corner}]`) : [];
        const points = [...corners, 'anchor'].flatMap((point) => [`${point}.x`, `${point}.y`]);
        for (const field of [...Object.keys(FIELDS[noun]), ...points]) {
          const typed =
            units.get(`${keyOf({ noun, id } as Subject)}.${field}`) ??
            (noun === 'pendulum' && units.get(`defaults.${field}`));
          if (typed) byPath.set(`${noun}s[${index}].${field}`, typed);
        }
      });
    }
    return byPath;
  }
}
