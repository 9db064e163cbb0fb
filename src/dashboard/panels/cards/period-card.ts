// The master measures the period, as `pendulum run` does, since only it knows each impact and each edit.
import type { Swing } from '../../../core/model/swing-types.js';
import { byId, element, setText } from '../../dom.js';
import { counted, fixed } from '../../format.js';
import { isStudentView } from '../../lesson/student-view.js';
import { refresher } from '../../link/periodic-refresh.js';
import { seriesColour } from '../../palette.js';
import type { LiveSession } from '../../live-session.js';
import { card, reading, swatch } from '../card-elements.js';
import { chartUnitOf, withUnit } from '../charts/chart-base.js';
import { hidesAnyOf } from '../hidden-fields.js';
import { focusOf } from '../shown-moment.js';
import { smallSwingSeconds } from '../samples/time-scales.js';
import { isSimple, mayMeetPeg } from '../textbook-cases.js';

const LEAST_GAP_MS = 700;
const SWINGS_SEARCHED = 8;
const MOST_SEARCH_SECONDS = 600;

type PastSwing = Swing & { warnings?: string[] };

const CAPTIONS: Record<Swing['motion'], string> = {
  swinging: 'latest swing',
  rotating: 'latest turn',
  irregular: 'irregular: no period',
  'at-rest': 'at rest',
  'no-whole-swing': 'no whole swing yet',
};

function captionOf({ motion, period, repeatCycles }: Swing): string {
  if (motion === 'irregular' && repeatCycles === 0) return 'irregular: chaotic, or yet to settle';
  if (!period || !repeatCycles) return CAPTIONS[motion];
  return `${motion}, repeats after ${counted(repeatCycles, 'drive cycle')}`;
}

function angleText(radians: number): string {
  const unit = chartUnitOf('rad');
  return withUnit(fixed(radians / unit.size, unit.size < 0.1 ? 1 : 3), unit);
}

export function periodCard(session: LiveSession) {
  const figure = element('output', { id: 'period', class: 'period-figure', 'aria-live': 'off' }, '–');
  const [dot, caption] = [swatch(0), element('span')];
  const [frequency, amplitude] = [reading('Frequency'), reading('Amplitude')];
  const [smallSwing, excess] = [reading('Small swing, 2π√(L/g)'), reading('Difference')];
  const hidesTextbook = hidesAnyOf(['gravity', 'length']);
  smallSwing.row.hidden = excess.row.hidden = hidesTextbook;
  let measured: { of: string; swing: PastSwing } | undefined;

  const subjectKey = () =>
    [
      session.state?.simulation,
      session.state?.timeline,
      session.editCount,
      session.looked?.time,
      focusOf(session)?.id,
    ].join();
  function searchSeconds(): number | undefined {
    const focus = focusOf(session);
    const seconds = focus ? SWINGS_SEARCHED * smallSwingSeconds(focus) : Infinity;
    return Number.isFinite(seconds) ? Math.min(seconds, MOST_SEARCH_SECONDS) : undefined;
  }
  async function measure(): Promise<void> {
    const of = subjectKey();
    measured = {
      of,
      swing: await session.call('GetSwing', {
        pendulum: focusOf(session)?.id ?? 0,
        seconds: searchSeconds(),
        time: session.looked?.time,
      }),
    };
    update();
  }
  const keyOf = () =>
    session.isConnected && focusOf(session) && !document.hidden
      ? [subjectKey(), (session.looked ?? session.state)?.time, session.state?.sceneRevision].join()
      : undefined;
  session.onChange(refresher(keyOf, measure, LEAST_GAP_MS));

  function update(): void {
    const focus = focusOf(session);
    const swing: PastSwing = measured?.of === subjectKey() ? measured.swing : { motion: 'no-whole-swing' };
    const { period } = swing;
    const isTurn = swing.motion === 'rotating' && !swing.repeatCycles;
    const smallSeconds = focus && !hidesTextbook && isSimple(focus, session) ? smallSwingSeconds(focus) : Infinity;
    const hasSmallSwing = Number.isFinite(smallSeconds);
    // Each swing then takes another time, however orderly it is.
    const isHoisting = swing.motion === 'irregular' && Boolean(focus?.hoistSpeed);
    const notes = [isHoisting ? 'no one period while its length changes' : captionOf(swing), ...(swing.warnings ?? [])];
    dot.style.background = seriesColour(focus?.id);
    setText(caption, focus ? `Pendulum ${focus.id}, ${notes.join('; ')}` : 'No pendulum');
    setText(figure, period ? `${fixed(period, 4)} s` : '–');
    setText(
      byId('period-readout', HTMLElement),
      period
        ? `${isTurn ? 'turn' : 'period'} ${fixed(period, 4)} s`
        : swing.motion === 'irregular' && !isHoisting && !isStudentView()
          ? 'irregular'
          : '',
    );
    setText(frequency.value, period ? `${fixed(1 / period, 4)} Hz` : '–');
    // Its angle is about the pivot on one side and about a peg on the other, so half of its range is neither's.
    const mayBeCaught = focus && mayMeetPeg(focus, session.scenery);
    setText(amplitude.value, swing.amplitude === undefined || mayBeCaught ? '–' : angleText(swing.amplitude));
    setText(smallSwing.value, hasSmallSwing ? `${fixed(smallSeconds, 4)} s` : '–');
    setText(excess.value, period && hasSmallSwing ? `${fixed(100 * (period / smallSeconds - 1), 2)} %` : '–');
  }

  const readings = element('dl', { class: 'panel-readings' }, frequency.row, amplitude.row, smallSwing.row, excess.row);
  const subject = element('p', { class: 'panel-note' }, dot, caption);
  return { card: card('period-card', 'Measured period', figure, subject, readings), update };
}
