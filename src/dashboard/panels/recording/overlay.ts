// A measured file, laid over the chart as `pendulum fit` reads it, and the button that fits the scene to it.
import { max } from 'd3-array';
import { messageOf } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';
import { parseTarget, withValues } from '../../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import { USUALLY_FITTED } from '../../../lab/default-scenario.js';
import type { Fit, FitRequest } from '../../../lab/fit/fit.js';
import { readQuantity } from '../../../core/scenario/units.js';
import { KINDS } from '../../../lab/recordings/headings.js';
import { contentOf } from '../../../lab/recordings/open-file.js';
import { parseRuns } from '../../../lab/recordings/recording.js';
import { BackgroundThread } from '../../background/background-thread.js';
import { element, readFile, setText } from '../../dom.js';
import type { SceneHistory } from '../../editing/scene-history.js';
import { fixed } from '../../format.js';
import type { LiveSession } from '../../live-session.js';
import { pageMode } from '../../page-mode.js';
import { chartUnitOf, withUnit } from '../charts/chart-base.js';
import { ANGLE, ANGULAR_VELOCITY, BOB_X } from '../samples/quantities.js';
import { hidesAnyOf } from '../hidden-fields.js';
import type { Dots } from '../charts/time-chart.js';
import { inPagesWords, isHidden, OPTIONS, valuesOf, warningsOf } from './fit-report.js';

type Option = keyof typeof OPTIONS;

const CHARTED_AS = { angle: ANGLE, velocity: ANGULAR_VELOCITY, x: BOB_X, y: undefined, acceleration: undefined };
const usualFields = (): string[] => USUALLY_FITTED.filter((field) => !hidesAnyOf([field]));

export class Overlay {
  quantity = ANGLE;
  /** On the run's clock, and from the sensor's zero. */
  dots: Dots[] = [];
  readonly button = element('button', { type: 'button', id: 'overlay-button' });
  readonly root = element('div', { id: 'overlay' });
  readonly #fitButton = element('button', { type: 'button', id: 'overlay-fit', class: 'primary' }, 'Fit');
  readonly #boxes = new Map(
    (Object.keys(OPTIONS) as Option[]).map((name) => [
      name,
      element('input', { id: `overlay-${name}`, autocomplete: 'off' }),
    ]),
  );
  readonly #note = element('p', { class: 'panel-note', id: 'overlay-note', role: 'status' });
  readonly #outcome = element('div', { id: 'overlay-outcome' });
  readonly #details = element('details', {}, element('summary', {}, 'Columns, units and times'));
  readonly #thread = new BackgroundThread();
  readonly #session: LiveSession;
  readonly #history: SceneHistory;
  readonly #onDots: (seconds: number | undefined) => void;
  #file: { name: string; bytes: Uint8Array } | undefined;
  #isFitting = false;
  /** A workbook takes a while to open, and by then the file or a box may have changed. */
  #takings = 0;

  constructor(session: LiveSession, history: SceneHistory, onDots: (seconds: number | undefined) => void) {
    [this.#session, this.#history, this.#onDots] = [session, history, onDots];
    const chooser = element('input', { id: 'overlay-file', type: 'file', hidden: '' });
    const [free, ...others] = [...this.#boxes].map(([name, box]) => element('label', {}, OPTIONS[name], box));
    this.#boxes.get('free')?.setAttribute('value', usualFields().join(', '));
    this.#details.append(element('div', { class: 'overlay-options' }, ...others));
    this.root.append(
      chooser,
      element('div', { class: 'overlay-fit' }, free, this.#fitButton),
      this.#note,
      this.#outcome,
      this.#details,
    );
    // A fit changes fields that a locked page does not offer.
    this.button.hidden = pageMode.isLocked;
    this.button.addEventListener('click', () => (this.#file ? this.#take(undefined) : chooser.click()));
    chooser.addEventListener('change', () => {
      const file = chooser.files?.item(0);
      if (!file) return;
      readFile(file).then((bytes) => {
        chooser.value = '';
        this.#take({ name: file.name, bytes });
      }, session.report);
    });
    this.#details.addEventListener('change', () => this.#take(this.#file));
    this.#fitButton.addEventListener('click', () => (this.#isFitting ? this.#thread.stop() : void this.#fit()));
    session.onChange(() => (this.#fitButton.disabled = !session.mayControl));
    this.#showFile();
  }

  #showFile(): void {
    this.root.hidden = !this.#file;
    setText(this.button, this.#file ? 'Remove recording' : 'Recording…');
    this.button.title = this.#file ? '' : 'Lay a measured file over the chart, and fit the scene to it';
  }

  #take(file: { name: string; bytes: Uint8Array } | undefined): void {
    this.#thread.stop();
    this.#takings++;
    [this.#file, this.dots, this.quantity] = [file, [], ANGLE];
    this.#showFile();
    this.#outcome.replaceChildren();
    this.#onDots(undefined);
    if (file) void this.#read(file.name);
  }

  /** Only a fit can tell the sensor's zero, so one is made, and nothing else of it is used. */
  async #read(fileName: string): Promise<void> {
    const taking = this.#takings;
    setText(this.#note, `Reading ${fileName}…`);
    try {
      const request = await this.#requestFor(usualFields());
      if (taking !== this.#takings) return;
      const found = await this.#thread.run('fit', request);
      if (found) this.#lay(found, false);
    } catch (error) {
      if (taking !== this.#takings) return;
      setText(this.#note, inPagesWords(messageOf(error)));
      this.#details.open = true;
    }
  }

  async #fit(): Promise<void> {
    this.#isFitting = true;
    setText(this.#fitButton, 'Stop');
    this.#outcome.replaceChildren(element('p', { class: 'panel-note' }, 'Fitting…'));
    try {
      const { simulation, scenario } = this.#session;
      const taking = this.#takings;
      const request = await this.#requestFor((this.#textOf('free') ?? '').split(/[,\s]+/).filter(Boolean));
      const found = taking === this.#takings ? await this.#thread.run('fit', request) : undefined;
      this.#outcome.replaceChildren();
      if (!found) return;
      if (
        simulation !== this.#session.simulation ||
        JSON.stringify(scenario) !== JSON.stringify(this.#session.scenario)
      )
        throw new Error('The scene was changed during the fit, so nothing is put into it. Press Fit again.');
      await this.#history.reload((before) => fittedTo(before, found), undefined);
      this.#lay(found, true);
      const done = element(
        'p',
        { class: 'panel-note' },
        'These are now in the scene, but for the zero. Undo takes them back.',
      );
      this.#outcome.replaceChildren(valuesOf(found), ...warningsOf(found.warnings), done);
    } catch (error) {
      this.#outcome.replaceChildren(...warningsOf([messageOf(error)]));
    } finally {
      this.#isFitting = false;
      setText(this.#fitButton, 'Fit');
    }
  }

  #textOf(option: Option): string | undefined {
    return this.#boxes.get(option)?.value.trim() || undefined;
  }

  #secondsOf(option: Option): number | undefined {
    const text = this.#textOf(option);
    if (text === undefined) return undefined;
    const quantity = readQuantity(text, 's');
    if (quantity.problem !== undefined)
      throw new Error(`--${option} is ${JSON.stringify(text)}; it must be a time, such as 2.5`);
    return quantity.value;
  }

  #numberOf(option: Option): number | undefined {
    const text = this.#textOf(option);
    if (text === undefined) return undefined;
    const quantity = readQuantity(text);
    if (quantity.problem !== undefined) throw new Error(`--${option} is ${JSON.stringify(text)}; ${quantity.problem}`);
    return quantity.value;
  }

  async #requestFor(free: string[]): Promise<FitRequest> {
    const [file, { scenario, selectedId }] = [this.#file, this.#session];
    if (!file || !scenario?.pendulums.length)
      throw new Error('The scene has no pendulum that a recording could be of.');
    if (file.bytes.length > LIMITS.fileBytes) throw new Error(`${file.name} is too large`);
    // It would start from the hidden value, and give it away.
    const hidden = free.find((name) => {
      const target = parseTarget(name, scenario);
      return !('problem' in target) && isHidden(target);
    });
    if (hidden !== undefined) throw new Error(`${hidden} is hidden on this page, so Fit does not look for it.`);
    const [time, timeUnit, unit] = (['time', 'time-unit', 'unit'] as const).map((name) => this.#textOf(name));
    const [angle, velocity, acceleration, x, y, sheet] = (
      ['angle', 'velocity', 'acceleration', 'x', 'y', 'sheet'] as const
    ).map((name) => {
      const column = this.#textOf(name);
      return column === undefined ? undefined : [column];
    });
    const [frameRate, countsPerTurn, run] = (['frame-rate', 'counts-per-turn', 'run'] as const).map((name) =>
      this.#numberOf(name),
    );
    const [fromTime, toTime] = [this.#secondsOf('from'), this.#secondsOf('to')];
    const columns = { time, angle, velocity, acceleration, x, y };
    const choice = { ...columns, timeUnit, unit, frameRate, countsPerTurn, sheet, run, fromTime, toTime };
    const recordings = parseRuns(await contentOf(file.bytes, file.name), file.name, choice, scenario.pendulums.length);
    const channels = recordings.flatMap((recording) => recording.channels);
    if (hidesAnyOf(['length']) && channels.some(({ kind }) => kind === 'x' || kind === 'y'))
      throw new Error('The length is hidden on this page, so a recording must be of angles, and not of positions.');
    const isOfPicked = channels.every(({ place }) => place === 0) && selectedId !== undefined;
    return { recordings, scenario, free, pendulumIds: isOfPicked ? [selectedId] : undefined, fromTime, toTime };
  }

  #lay({ traces: all, startTime, warnings }: Fit, isFitted: boolean): void {
    // The scene starts as the first run does.
    const traces = all.filter(({ run }) => run === 0);
    const first = traces.find(({ kind }) => CHARTED_AS[kind]) ?? traces[0];
    const charted = traces.filter(({ kind }) => kind === first.kind && CHARTED_AS[kind]);
    this.quantity = CHARTED_AS[first.kind] ?? ANGLE;
    this.dots = charted.map(({ times, values, zero, scale, residuals }) => ({
      times,
      values: values.map((value) => (value - zero) / scale),
      fitted: isFitted ? values.map((value, at) => (value - zero - residuals[at]) / scale) : undefined,
    }));
    const unit = first.isScaleUnknown ? first.unit : chartUnitOf(KINDS[first.kind].unit);
    setText(
      this.#note,
      charted.length === 0
        ? `The chart cannot show ${first.name}, but Fit can use it.`
        : `Dots: ${charted.map(({ name }) => name).join(' and ')} of ${this.#file?.name ?? ''}, in ${first.unit.name}, ` +
            `from its ${fixed(startTime, 2)} s and with its zero at ${withUnit(fixed(first.zero / unit.size, 2), unit)}.` +
            (isFitted ? ' Red: the fit.' : ''),
    );
    // Fit may have been refused meanwhile, and its reason stays.
    if (!isFitted)
      this.#outcome.append(...warningsOf(warnings.filter((text) => text.startsWith(this.#file?.name ?? ''))));
    this.#onDots(max(charted, ({ times }) => times.at(-1)));
  }
}

/** The run is made long enough for the recording. */
function fittedTo(scenario: ScenarioInput, { targets, parameters, scenario: { maxTime = 0 } }: Fit): ScenarioInput {
  const values = parameters.filter((_, at) => !isHidden(targets.at(at))).map(({ value }) => value);
  const fitted = withValues(
    scenario,
    targets.filter((target) => !isHidden(target)),
    values,
  );
  return scenario.maxTime ? { ...fitted, maxTime: Math.max(scenario.maxTime, maxTime) } : fitted;
}
