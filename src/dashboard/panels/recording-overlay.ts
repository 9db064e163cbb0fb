// A measured file, laid over the angle chart. It is read as `pendulum fit` reads it.
import { mean } from 'd3-array';
import { messageOf } from '../../core/basics/errors.js';
import { LIMITS } from '../../core/basics/limits.js';
import { parseRecording } from '../../lab/recordings/recording.js';
import { element, readFile, setText } from '../dom.js';
import { degreesOf } from '../format.js';

const OPTIONS = {
  '--time': 'Time column',
  '--angle': 'Angle column',
  '--time-unit': 'Time unit',
  '--unit': 'Angle unit',
};
const QUARTER_TURN_DEGREES = 90;

export class Overlay {
  /** Times from 0, and degrees from straight down. */
  points: { time: number; degrees: number }[] = [];
  readonly root = element('div', { id: 'overlay' });
  readonly #boxes = Object.keys(OPTIONS).map((option) => element('input', { id: `overlay${option.slice(1)}` }));
  readonly #note = element('p', { class: 'panel-note', id: 'overlay-note', role: 'status' });
  #file: { name: string; bytes: Uint8Array } | undefined;

  constructor(onChange: () => void) {
    const chooser = element('input', { id: 'overlay-file', type: 'file', hidden: '' });
    const button = element('button', { type: 'button', id: 'overlay-button' });
    const options = element(
      'div',
      { class: 'overlay-options' },
      ...Object.values(OPTIONS).map((label, index) => element('label', {}, label, this.#boxes[index])),
    );
    const show = () => {
      options.hidden = !this.#file;
      setText(button, this.#file ? 'Remove the recording' : 'Lay a recording over it…');
      this.#read();
      onChange();
    };
    button.addEventListener('click', () => {
      if (!this.#file) chooser.click();
      this.#file = undefined;
      show();
    });
    chooser.addEventListener('change', () => {
      const file = chooser.files?.item(0);
      if (!file) return;
      void readFile(file).then((bytes) => {
        this.#file = { name: file.name, bytes };
        chooser.value = '';
        show();
      });
    });
    options.addEventListener('change', show);
    this.root.append(button, chooser, options, this.#note);
    show();
  }

  #read(): void {
    this.points = [];
    setText(this.#note, '');
    if (!this.#file) return;
    const { name, bytes } = this.#file;
    const [time, angle, timeUnit, unit] = this.#boxes.map(({ value }) => value.trim() || undefined);
    try {
      if (bytes.length > LIMITS.fileBytes) throw new Error(`${name} is too large`);
      const { channels, warnings } = parseRecording(bytes, name, {
        time,
        angle: angle === undefined ? undefined : [angle],
        timeUnit,
        unit,
      });
      const [{ kind, times, values, ...channel }] = channels;
      if (kind !== 'angle') throw new Error(`${name}: ${channel.name} is no angle; give --angle`);
      const downDegrees = QUARTER_TURN_DEGREES * Math.round(degreesOf(mean(values) ?? 0) / QUARTER_TURN_DEGREES) + 0;
      this.points = times.map((each, index) => ({
        time: each - times[0],
        degrees: degreesOf(values[index]) - downDegrees,
      }));
      setText(
        this.#note,
        [
          `Dots: ${channel.name} of ${name}, in ${channel.unit.name}, from time 0 and with “down” at ${downDegrees}°.`,
          ...warnings,
        ].join(' '),
      );
    } catch (error) {
      const labels: Partial<Record<string, string>> = OPTIONS;
      setText(
        this.#note,
        messageOf(error)
          .replace(', --velocity or --x', '')
          .replace(/--[a-z-]+/g, (option) => `“${labels[option] ?? option}”`),
      );
    }
  }
}
