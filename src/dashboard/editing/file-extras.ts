// What a scenario's file has that the master does not keep: its expectations, and the units that it was written in.
import type { Scenario } from '../../core/model/scenario.js';
import { stalePlaces } from '../../core/scenario/expect/stale-after-edit.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { briefly, fileText } from '../../core/scenario/file/write-scenario.js';
import type { WrittenUnit } from '../../core/scenario/units.js';
import { pageMode } from '../page-mode.js';
import { type Derived, derivedIn } from './derived-fields.js';
import { type Editable, itemsOf, keyOf, type Noun, NOUNS } from './editable-items.js';
import { type AngleUnits, angleUnitsOf } from './unit-choice.js';
import { withoutHidden } from './without-hidden.js';

const ITEM_PATH = /^(pendulum|cart|spring|obstacle|peg)s\[(\d+)\](.*)$/;
const SLIDER_PATH = /^sliders\[(\d+)\]/;

const keyOfSlider = (field: string | undefined) => `slider of ${String(field)}`;

/** Of all its numbers, however deep, such as `.actuator.delay` or `.vertices[0].x`. */
function numberPathsIn(value: unknown, path = ''): string[] {
  if (typeof value !== 'object' || value === null) return typeof value === 'number' ? [path] : [];
  return Object.entries(value).flatMap(([key, inner]) =>
    numberPathsIn(inner, Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`),
  );
}

/** A file's expectations, with what tells whether the scene is still the one that they were written for. */
interface Expected {
  expect: NonNullable<ScenarioFile['expect']>;
  motionDigest: number;
  maxTime: number;
}

export type PlainMemory = [
  expected: Expected | null,
  units: [string, WrittenUnit][],
  angleUnits: AngleUnits,
  derived: Derived | null,
];

const withSortedKeys = (_: string, value: unknown): unknown =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([p], [q]) => (p < q ? -1 : 1)))
    : value;

/** FNV-1a, since a page on plain HTTP has no `crypto.subtle`. A load may give the fields in another order. */
export function digestOf(scenario: Scenario): number {
  const text = JSON.stringify(scenario, withSortedKeys);
  let digest = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) digest = Math.imul(digest ^ text.charCodeAt(index), 0x01000193);
  return digest;
}

const motionDigestOf = (scenario: Scenario): number =>
  digestOf({ ...scenario, maxTime: 0, pauseSeconds: 0, participants: [], ackTimeoutSeconds: 0 });

/** Never changed, so that the history can hold it. */
export class FileMemory {
  /** The units are by path, with a thing's id or a slider's field in place of its index, which edits change. */
  constructor(
    readonly expected?: Expected,
    private readonly units: ReadonlyMap<string, WrittenUnit> = new Map(),
    readonly angleUnits: AngleUnits = {},
    readonly derived?: Derived,
  ) {}

  /** `loaded` is the scenario as the master then has it. */
  static of({ scenario, expect, writtenUnits = new Map() }: ScenarioFile, loaded: Scenario): FileMemory {
    const byId = (_: string, noun: Noun, index: string, rest: string) => {
      const id = scenario[`${noun}s`]?.[Number(index)].id ?? (noun === 'pendulum' ? Number(index) : `${noun}-${index}`);
      return keyOf({ noun, id } as Editable) + rest;
    };
    const byField = (_: string, index: string) => keyOfSlider(scenario.sliders?.[Number(index)].field);
    const keyFor = (path: string) => path.replace(ITEM_PATH, byId).replace(SLIDER_PATH, byField);
    return new FileMemory(
      expect && { expect, motionDigest: motionDigestOf(loaded), maxTime: loaded.maxTime },
      new Map([...writtenUnits].map(([path, typed]) => [keyFor(path), typed])),
      angleUnitsOf(writtenUnits),
      derivedIn(scenario),
    );
  }

  static fromPlain([expected, units, angleUnits, derived]: PlainMemory): FileMemory {
    return new FileMemory(expected ?? undefined, new Map(units), angleUnits, derived ?? undefined);
  }

  toPlain(): PlainMemory {
    return [this.expected ?? null, [...this.units], this.angleUnits, this.derived ?? null];
  }

  withUnit(subject: Editable, field: string, typed: WrittenUnit): FileMemory {
    return new FileMemory(
      this.expected,
      new Map(this.units).set(`${keyOf(subject)}.${field}`, typed),
      this.angleUnits,
      this.derived,
    );
  }

  /** The unit in which the slider's range was written. */
  spellingOfSlider(field: string): string | undefined {
    const [max, min] = ['.max', '.min'].map((end) => this.units.get(keyOfSlider(field) + end));
    return (max ?? min)?.spelling;
  }

  /** The scenario's file, and the places of the expectations that it leaves out. */
  fileOf(scenario: Scenario): { text: string; leftOut: string[] } {
    const { hiddenFields } = pageMode;
    if (hiddenFields.length > 0) {
      // Expectations would give the values away, and fail without them.
      const file = { scenario: withoutHidden(briefly(scenario), hiddenFields), writtenUnits: this.unitsFor(scenario) };
      const names = JSON.stringify(hiddenFields.map(({ name }) => name));
      return { text: `# The page hides these, so fill them in: ${names}\n${fileText(file, 'yaml')}`, leftOut: [] };
    }
    const { expected } = this;
    const stale =
      expected &&
      stalePlaces(expected.expect, scenario, {
        motion: expected.motionDigest !== motionDigestOf(scenario),
        maxTime: expected.maxTime !== scenario.maxTime,
      });
    const file = { scenario: briefly(scenario), expect: expected?.expect, writtenUnits: this.unitsFor(scenario) };
    return { text: fileText(file, 'yaml', stale), leftOut: [...(stale ?? [])] };
  }

  unitsFor(scenario: Scenario): Map<string, WrittenUnit> {
    const { units } = this;
    const byPath = new Map(units);
    for (const noun of NOUNS) {
      itemsOf(scenario, noun).forEach((item, index) => {
        const key = keyOf({ noun, id: item.id } as Editable);
        for (const path of numberPathsIn(item)) {
          const typed = units.get(key + path) ?? (noun === 'pendulum' && units.get(`defaults${path}`));
          if (typed) byPath.set(`${noun}s[${index}]${path}`, typed);
        }
      });
    }
    scenario.sliders?.forEach((slider, index) => {
      for (const path of numberPathsIn(slider)) {
        const typed = units.get(keyOfSlider(slider.field) + path);
        if (typed) byPath.set(`sliders[${index}]${path}`, typed);
      }
    });
    return byPath;
  }
}
