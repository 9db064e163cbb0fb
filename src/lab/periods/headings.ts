// What the headings of a table of periods say.
import type { Column } from '../recordings/find-table.js';
import { isUnit, partsOf, unitFor } from '../recordings/headings.js';

const SWINGS = '(?:swings?|oscillations?|osc|cycles?|periods?|vibrations?|schwingungen|oscilaciones)';
const COUNTS = [
  new RegExp(`(\\d+) ?(?:full |complete )?${SWINGS}`),
  /(?:^|[ (])(\d+) ?[x×*·]? ?t(?!\p{L})/u,
  /(?:^| )t ?[x×*·] ?(\d+)/,
  /time (?:for|of) (\d+)/,
  /\bn ?= ?(\d+)/,
];
const NUMBER_WORDS = { one: 1, five: 5, ten: 10, twenty: 20, thirty: 30, fifty: 50 };
const TRIAL = /(?:trial|try|run|attempt|reading|repeat|test|versuch|messung|essai) ?#?(\d+)/;
const WORKED_OUT =
  /[²√±δ∆σ%]|\^|\*\*|\b(squared?|sq|sqrt|root|errors?|err|unc|uncertainty|sd|std|stdev|deviation|range|log|ln|theory|theoretical|predicted|expected|reaction|d[lt])\b|\bs2\b|^1\//;
const MEAN = /\b(mean|average|avg|ave?|median|mittel(wert)?|moyenne|promedio)\b|t(avg|ave?|mean)\b|\u0304|\u0305/;
/** A line's whole label, since a remark on a trial may have such a word in it. */
const SUMMARY = new RegExp(`^(${MEAN.source}|total|sum|uncertainty|sd|stdev|std\\.? dev|standard deviation)[.:]?$`);
const LENGTH = /^(l|len)$|length|länge|laenge|longueur|longitud|lunghezza|lengte|comprimento/;
const PERIOD = /\b(period|periode|periodo|periodendauer|schwingungsdauer)\b|période|período|\/ ?(\d+|n)\b/;
const TIME = /\b(t|times?|zeit|temps|tiempo|tempo|tijd) ?(\d*)\b/;
const SWING_COUNT = new RegExp(`^(n|count|((number|no\\.?|num|#|n) ?(of )?)?(?!period$)${SWINGS}( n| counted)?)$`);
const AMPLITUDE = /amplitude|\bangle\b|^(theta|θ) ?(0|max)?$|winkel|auslenkung/;
/** "t3" is a third trial, but "t10" with no "t9" beside it is the time of ten swings. */
const LEAST_COUNT_AS_SUFFIX = 5;

/** A column of times on a stopwatch. */
export interface TimingHeading {
  /** How many each time is of, if the heading gives a number. */
  swings?: number;
  /** It calls its values periods, as "T" does and "t" does not. */
  isPeriod: boolean;
  isNumbered: boolean;
  isMean: boolean;
}

/** Without an instrument's tolerance, as in "Length (cm ± 0.1)" or "L (±0.1 cm)". */
const untoleranced = (heading: string): string =>
  heading
    .replace(/[（）]/g, (wide) => wide.normalize('NFKC'))
    .replace(/(?:±|\+\/?-) ?\d[\d.,]*/, '')
    .replace(/ ?[([] *[)\]]|(?<=[([]) +| +(?=[)\]])/g, '')
    .trim();

/** Brackets that hold words, as in "Time (10 swings)", are no unit. */
export function writtenUnitOf({ heading, unit }: Column): string | undefined {
  const written = unit ?? partsOf(untoleranced(heading)).unit;
  return written !== undefined && (isUnit(written) || !/^\d|\s/.test(written)) ? written : undefined;
}

const plain = (text: string): string =>
  untoleranced(text)
    .toLowerCase()
    .replace(/[₀-₉]/g, (digit) => digit.normalize('NFKC'))
    .replace(/[\s_]+/g, ' ')
    .trim();
const bareNameOf = ({ heading }: Column): string => plain(partsOf(untoleranced(heading)).name);

export const isWorkedOut = ({ heading }: Column): boolean => WORKED_OUT.test(plain(heading));
export const isSummaryLabel = (text: string): boolean => SUMMARY.test(plain(text));
export const isLength = (column: Column): boolean => LENGTH.test(bareNameOf(column)) && !isWorkedOut(column);
export const isAmplitude = (column: Column): boolean => AMPLITUDE.test(bareNameOf(column)) && !isWorkedOut(column);
export const isSwingCount = (column: Column): boolean =>
  SWING_COUNT.test(bareNameOf(column)) && !isUnit(writtenUnitOf(column) ?? '');

/** Nothing, if it is no such column. `all` are the table's. */
export function timingIn(column: Column, all: Column[]): TimingHeading | undefined {
  const unit = writtenUnitOf(column);
  if (unit !== undefined && !unitFor('time', unit)) return undefined;
  if (isWorkedOut(column) || isLength(column) || isSwingCount(column)) return undefined;
  const words = Object.entries(NUMBER_WORDS).reduce(
    (text, [word, number]) => text.replace(new RegExp(`\\b${word}\\b`), String(number)),
    plain(column.heading),
  );
  const rest = words.replace(TRIAL, '').trim();
  const stated = COUNTS.map((pattern) => pattern.exec(rest)?.[1]).find(Boolean);
  const suffix = Number(TIME.exec(rest)?.[2] ?? '');
  const follows = all.some(({ heading }) => TIME.exec(plain(heading))?.[2] === String(suffix - 1));
  const isSuffixCount = suffix >= LEAST_COUNT_AS_SUFFIX && !follows;
  // With no "T1" beside it, "T2" is a square.
  if (suffix === 2 && !follows && unit === undefined) return undefined;
  const swings = stated === undefined ? (isSuffixCount ? suffix : undefined) : Number(stated);
  const isMean = MEAN.test(words);
  const isPeriod = swings === undefined && (PERIOD.test(rest) || /(^|\s)T(?!(?!avg|mean)\p{L})/u.test(column.heading));
  const isNumbered = rest !== words || (suffix > 0 && !isSuffixCount) || /[\s_#t]\d$/.test(bareNameOf(column));
  const isTiming =
    swings !== undefined || isPeriod || rest !== words || TIME.test(rest) || (isMean && unit !== undefined);
  return isTiming ? { swings, isPeriod, isNumbered, isMean } : undefined;
}
