// The units in which results are shown to people: those that they typed themselves.
import type { WrittenUnits } from './expect/verdict.js';
import { readQuantity, type Unit } from './units.js';

export interface ShownUnit {
  /** Empty for a plain number. */
  name: string;
  /** One of it, in the field's own unit. */
  size: number;
}

export const labelOf = (quantity: string, { name }: ShownUnit): string => (name ? `${quantity} (${name})` : quantity);

/** Nothing, unless it is one of that unit's spellings. */
export function unitSpelt(spelling: string, unit: Unit): ShownUnit | undefined {
  const quantity = readQuantity(`1 ${spelling}`, unit);
  return quantity.problem === undefined && !quantity.isBare ? { name: spelling, size: quantity.value } : undefined;
}

/** The first that was typed for each kind of quantity stands for all of that kind. */
export class ShownUnits {
  private readonly spellings: string[];

  /** The most binding come first. */
  constructor(...spellings: (string | undefined)[]) {
    this.spellings = [...new Set(spellings)].filter((spelling): spelling is string => Boolean(spelling));
  }

  /** A bob's own numbers go before those of, say, a pivot. */
  static of(written: WrittenUnits = new Map(), ...first: (string | undefined)[]): ShownUnits {
    const inFields = (pattern: RegExp) =>
      new Set([...written].flatMap(([path, { spelling }]) => (pattern.test(path) ? spelling : [])));
    return new ShownUnits(
      ...first,
      ...inFields(/\.(angle|length)$|^maxTime$/),
      ...inFields(/^(?!expect|events|control)(?!.*(delay|timeout|Seconds)$)/),
    );
  }

  of(unit: Unit | undefined): ShownUnit {
    if (unit === undefined) return { name: '', size: 1 };
    for (const spelling of this.spellings) {
      const shown = unitSpelt(spelling, unit);
      if (shown) return shown;
    }
    const perSecond = (whole: Unit) => unitSpelt(`${this.of(whole).name}/s`, unit);
    const derived = unit === 'rad/s' ? perSecond('rad') : unit === 'cm/s' ? perSecond('cm') : undefined;
    return derived ?? { name: unit, size: 1 };
  }
}
