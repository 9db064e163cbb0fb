// Draws the arrows to scale, with a key that gives the selected pendulum's in numbers.
import type { Arrow, ArrowKind } from '../../../lab/free-body/arrows.js';
import type { Camera } from '../../../lab/scene/camera.js';
import { drawArrow } from '../../../lab/scene/draw-arrow.js';
import type { Palette } from '../../../lab/scene/palette.js';
import type { View } from '../../../lab/scene/pen.js';
import type { Pose } from '../../../lab/scene/pose.js';
import { roundedUp } from '../../../lab/scene/rounded-up.js';
import { changeGuard, element, setText } from '../../dom.js';
import { fixed } from '../../format.js';
import type { LiveSession } from '../../live-session.js';
import { pageMode } from '../../page-mode.js';
import type { Overlay } from '../scene.js';
import { LiveArrows } from './live-arrows.js';
import type { Tool } from './tool.js';

const MOST_PENDULUMS = 100;
/** The bar of the scale is this long, and no arrow more than twice as long. */
const BAR_SHARE_OF_CANVAS = 0.12;
const LONGEST_IN_BARS = 2;

type Unit = 'm/s' | 'N';
const KINDS: Record<ArrowKind, { label: string; unit: Unit; colourIn: (palette: Palette) => string }> = {
  velocity: { label: 'velocity', unit: 'm/s', colourIn: ({ series }) => series[2] },
  weight: { label: 'weight', unit: 'N', colourIn: ({ muted }) => muted },
  tension: { label: 'tension', unit: 'N', colourIn: ({ series }) => series[4] },
  net: { label: 'net force', unit: 'N', colourIn: ({ danger }) => danger },
};

const leastScales = (): Record<Unit, number> => ({ 'm/s': 0.1, N: 1e-4 });
const barPxOf = ({ widthPx, heightPx }: Camera) => BAR_SHARE_OF_CANVAS * Math.min(widthPx, heightPx);

export class ArrowTool implements Tool, Overlay {
  readonly name = 'Arrows';
  readonly #entries = (Object.keys(KINDS) as ArrowKind[]).map((kind) => ({
    kind,
    swatch: element('i'),
    text: element('span'),
  }));
  readonly #bar = element('b');
  readonly #barText = element('span');
  readonly #remark = element('small');
  readonly panel = element(
    'div',
    { id: 'arrow-key', class: 'tool-panel' },
    ...this.#entries.map(({ swatch, text }) => element('span', {}, swatch, text)),
    element('span', {}, this.#bar, this.#barText),
    this.#remark,
  );
  #isOn = false;
  readonly #live: LiveArrows;
  /** What the bar stands for. They only grow within a run, so that lengths can be compared. */
  #scales = leastScales();

  constructor(
    private readonly session: LiveSession,
    private readonly redraw: () => void,
  ) {
    this.#live = new LiveArrows(session, () => this.#isOn && !this.#hasTooMany, redraw);
    const whenRunChanges = changeGuard();
    session.onChange(() => {
      const { state, editCount } = session;
      whenRunChanges([state?.simulation, state?.timeline, editCount].join(), () => (this.#scales = leastScales()));
    });
  }

  get needsExactStates(): boolean {
    return this.#isOn;
  }

  setOn(isOn: boolean): void {
    [this.#isOn, this.#scales] = [isOn, leastScales()];
    this.#live.refresh();
    this.redraw();
  }

  roomBelowPx(camera: Camera): number {
    return this.#isOn ? LONGEST_IN_BARS * barPxOf(camera) : 0;
  }

  draw({ pen, camera, palette }: View & { camera: Camera }, pose: Pose | undefined): void {
    const arrows = this.#isOn && (this.#hasTooMany ? [] : this.#live.arrows);
    if (!arrows || !pose) return;
    const scales = this.#scales;
    for (const arrow of arrows) {
      const { unit } = KINDS[arrow.kind];
      scales[unit] = roundedUp(Math.max(0.99 * scales[unit], Math.abs(arrow.size) / LONGEST_IN_BARS));
    }
    for (const { kind, atCm, vector } of arrows) {
      const [from, px] = [camera.toScreen(atCm), barPxOf(camera) / scales[KINDS[kind].unit]];
      drawArrow(pen, from, { x: from.x + px * vector.x, y: from.y - px * vector.y }, KINDS[kind].colourIn(palette));
    }
    this.#showKey(arrows, pose, palette, barPxOf(camera));
  }

  get #hasTooMany(): boolean {
    return (this.session.state?.pendulumCount ?? 0) > MOST_PENDULUMS;
  }

  #showKey(arrows: readonly Arrow[], pose: Pose, palette: Palette, barPx: number): void {
    // Any of the numbers might give a hidden value away.
    const showsNumbers = pageMode.hiddenFields.length === 0 && arrows.length > 0;
    const { id = NaN } = pose.pendulums.get(this.session.selectedId ?? NaN) ?? {};
    for (const { kind, swatch, text } of this.#entries) {
      const { label, unit, colourIn } = KINDS[kind];
      const arrow = showsNumbers && arrows.find((each) => each.kind === kind && each.body === id);
      const decimals = 2 - Math.floor(Math.log10(Math.min(this.#scales[unit], 1)));
      swatch.style.background = colourIn(palette);
      setText(text, arrow ? `${label} ${fixed(arrow.size, decimals)} ${unit}` : label);
    }
    this.#bar.hidden = !showsNumbers;
    this.#bar.style.width = `${barPx}px`;
    const scales = Object.entries(this.#scales).map(([unit, size]) => `${Number(size.toPrecision(1))} ${unit}`);
    const whose = pose.pendulums.size > 1 ? `. Values: pendulum ${id}` : '';
    setText(this.#barText, showsNumbers ? scales.join(', ') + whose : '');
    setText(this.#remark, this.#remarkOn(pose, arrows));
  }

  #remarkOn({ arms, pendulums }: Pose, arrows: readonly Arrow[]): string {
    if (this.#hasTooMany) return `Arrows are drawn for up to ${MOST_PENDULUMS} pendulums.`;
    if (arrows.filter(({ kind, body }) => kind === 'net' && typeof body === 'number').length === pendulums.size)
      return arms.size > 0 ? 'On an arm they are foreshortened; the values are not.' : '';
    return this.session.looked
      ? 'What the past does not record exactly is left out.'
      : 'Forces that a resting contact or a running controller affects are left out.';
  }
}
