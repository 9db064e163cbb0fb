// It counts simulated time, so it stands while the run does, and is right at any time scale.
import { changeGuard, element, setText } from '../../dom.js';
import { fixed } from '../../format.js';
import type { LiveSession } from '../../live-session.js';
import type { Overlay } from '../scene.js';
import type { Tool } from './tool.js';

/** `drawnSeconds` is the time of the picture, which is what the user reacts to. */
export function stopwatch(session: LiveSession, drawnSeconds: () => number): Tool & Overlay {
  const reading = element('output', { id: 'stopwatch-reading', 'aria-live': 'off' });
  const startStop = element('button', { id: 'stopwatch-start' });
  const lapZero = element('button', { id: 'stopwatch-lap' });
  const laps = element('small', { id: 'stopwatch-laps' });
  let bankedSeconds = 0;
  let startedAtSeconds: number | undefined;
  let splitsSeconds: number[] = [];

  // The picture may be of a time before the start, or before a lap.
  const elapsedSeconds = () => bankedSeconds + Math.max(0, drawnSeconds() - (startedAtSeconds ?? Infinity));
  function stopAt(seconds: number): void {
    [bankedSeconds, startedAtSeconds] = [seconds, undefined];
    splitsSeconds = splitsSeconds.filter((split) => split <= seconds);
  }
  function show(): void {
    const isCounting = startedAtSeconds !== undefined;
    setText(reading, `${fixed(elapsedSeconds(), 3)} s`);
    setText(startStop, isCounting ? 'Stop timing' : 'Start timing');
    setText(lapZero, isCounting ? 'Lap' : 'Zero');
    lapZero.disabled = isCounting && elapsedSeconds() < (splitsSeconds.at(-1) ?? 0);
    const lapsSeconds = splitsSeconds.map((split, index) => fixed(split - (splitsSeconds[index - 1] ?? 0), 3));
    const mean = `, mean of ${lapsSeconds.length}: ${fixed((splitsSeconds.at(-1) ?? 0) / lapsSeconds.length, 3)} s`;
    setText(
      laps,
      lapsSeconds.length === 0 ? '' : `Laps ${lapsSeconds.join(', ')} s${lapsSeconds.length > 1 ? mean : ''}`,
    );
  }
  startStop.addEventListener('click', () => {
    if (startedAtSeconds === undefined) startedAtSeconds = drawnSeconds();
    else stopAt(elapsedSeconds());
    show();
  });
  lapZero.addEventListener('click', () => {
    if (startedAtSeconds === undefined) [bankedSeconds, splitsSeconds] = [0, []];
    else splitsSeconds.push(elapsedSeconds());
    show();
  });

  // When the run starts over or goes back, the watch stops at what it last read.
  const whenTimelineChanges = changeGuard();
  let lastSeconds = 0;
  return {
    name: 'Stopwatch',
    panel: element('div', { class: 'tool-panel' }, reading, startStop, lapZero, laps),
    setOn: show,
    draw() {
      whenTimelineChanges([session.state?.simulation, session.state?.timeline].join(), () => {
        if (startedAtSeconds !== undefined) stopAt(lastSeconds);
      });
      lastSeconds = elapsedSeconds();
      show();
    },
  };
}
