// Draws the arrows to scale, with a key that gives the selected pendulum's in numbers.
import type { BodyId } from '../../../core/model/control-loop-types.js';
import { bodiesNamedBy } from '../../../core/model/force.js';
import { pendulumsOfSpring } from '../../../core/model/spring-fields.js';
import type { State } from '../../../core/model/state-types.js';
import { Equations } from '../../../lab/free-body/accelerations.js';
import { type Arrow, type ArrowKind, arrowsOf } from '../../../lab/free-body/arrows.js';
import { scenarioOfMoment } from '../../../lab/free-body/scenario-of-moment.js';
import type { Scenery } from '../../../lab/runs/scenery.js';
import type { Camera } from '../../../lab/scene/camera.js';
import { drawArrow } from '../../../lab/scene/draw-arrow.js';
import type { Palette } from '../../../lab/scene/palette.js';
import type { View } from '../../../lab/scene/pen.js';
import { type Moment, type Pose, poseOf } from '../../../lab/scene/pose.js';
import { roundedUp } from '../../../lab/scene/rounded-up.js';
import { changeGuard, element, setText } from '../../dom.js';
import { fixed } from '../../format.js';
import { readScenery } from '../../link/read-pages.js';
import { refresher } from '../../link/periodic-refresh.js';
import type { LiveSession } from '../../live-session.js';
import { pageMode } from '../../page-mode.js';
import type { Overlay } from '../scene.js';
import type { Tool } from './tool.js';

const MOST_PENDULUMS = 100;
/** The arrow of the scale is this long, and none is drawn more than twice as long. */
const UNIT_SHARE_OF_CANVAS = 0.13;
const LONGEST_IN_UNITS = 2;

type Unit = 'm/s' | 'N';
const KINDS: Record<ArrowKind, { label: string; unit: Unit; colourIn: (palette: Palette) => string }> = {
  velocity: { label: 'velocity', unit: 'm/s', colourIn: ({ series }) => series[2] },
  weight: { label: 'weight', unit: 'N', colourIn: ({ muted }) => muted },
  tension: { label: 'tension', unit: 'N', colourIn: ({ series }) => series[4] },
  net: { label: 'net force', unit: 'N', colourIn: ({ danger }) => danger },
};

const sizeOf = ({ vector }: Arrow) => Math.hypot(vector.x, vector.y);
const freshScales = (): Record<Unit, number> => ({ 'm/s': 0.1, N: 1e-6 });

export class ArrowTool implements Tool, Overlay {
  readonly name = 'Arrows';
  readonly #entries = (Object.keys(KINDS) as ArrowKind[]).map((kind) => ({ kind, swatch: element('i'), text: element('span') }));
  readonly #remark = element('small');
  readonly panel = element(
    'div',
    { id: 'arrow-key', class: 'tool-panel' },
    ...this.#entries.map(({ swatch, text }) => element('span', {}, swatch, text)),
    this.#remark,
  );
  needsExactStates = false;
  readonly #equations = new Equations();
  /** What the arrow of the scale stands for. They only grow within a run, so that lengths can be compared. */
  #scales = freshScales();
  /** A controller changes a cart's force with no word, so it is read anew for each moment at which time stands. */
  #standing: { stateHash: string; scenery: Scenery } | undefined;
  #latest: { moment: Moment; scenery: Scenery; arrows: Arrow[] } | undefined;

  constructor(
    private readonly session: LiveSession,
    private readonly redraw: () => void,
  ) {
    const whenRunChanges = changeGuard();
    session.onChange(() => {
      const { state, editCount } = session;
      whenRunChanges([state?.simulation, state?.timeline, editCount].join(), () => (this.#scales = freshScales()));
    });
    session.onChange(
      refresher(
        () => {
          const { state } = session;
          const isStanding = state?.phase !== 'running' || state.mode === 'manual';
          return this.needsExactStates && isStanding && state?.carts.length ? `${state.stateHash} ${state.sceneRevision}` : undefined;
        },
        () => this.#readStanding(),
      ),
    );
  }

  setOn(isOn: boolean): void {
    this.needsExactStates = isOn;
    this.#scales = freshScales();
    if (isOn) this.#readStanding().catch(this.session.report);
    this.redraw();
  }

  draw(view: View & { camera: Camera }, pose: Pose | undefined): void {
    const { state, looked, selectedId } = this.session;
    if (!this.needsExactStates || !state || !pose) return;
    const { pen, camera, palette } = view;
    const arrows = state.pendulumCount > MOST_PENDULUMS ? [] : this.#arrowsAt(looked ?? state, state);
    for (const arrow of arrows) {
      const { unit } = KINDS[arrow.kind];
      if (sizeOf(arrow) > LONGEST_IN_UNITS * this.#scales[unit]) this.#scales[unit] = roundedUp(sizeOf(arrow) / LONGEST_IN_UNITS);
    }
    const unitPx = UNIT_SHARE_OF_CANVAS * Math.min(camera.widthPx, camera.heightPx);
    for (const { kind, atCm, vector } of arrows) {
      const [from, px] = [camera.toScreen(atCm), unitPx / this.#scales[KINDS[kind].unit]];
      drawArrow(pen, from, { x: from.x + px * vector.x, y: from.y - px * vector.y }, KINDS[kind].colourIn(palette));
    }

    // Any of the numbers might give a hidden value away.
    const showsNumbers = pageMode.hiddenFields.length === 0;
    if (showsNumbers && arrows.length > 0) this.#drawScales(view, unitPx);
    for (const { kind, swatch, text } of this.#entries) {
      const { label, unit, colourIn } = KINDS[kind];
      const arrow = arrows.find((each) => each.kind === kind && each.body === selectedId);
      const angle = pose.pendulums.get(selectedId ?? NaN)?.angle ?? 0;
      const isPushing = kind === 'tension' && arrow && arrow.vector.y * Math.cos(angle) < arrow.vector.x * Math.sin(angle);
      const decimals = Math.max(0, 2 - Math.floor(Math.log10(Math.min(this.#scales[unit], 9))));
      const reading = arrow && fixed(isPushing ? -sizeOf(arrow) : sizeOf(arrow), decimals);
      swatch.style.background = colourIn(palette);
      setText(text, arrow && showsNumbers ? `${label} ${reading} ${unit}` : label);
    }
    setText(this.#remark, remarkOn(state, pose, arrows));
  }

  #drawScales({ pen, camera, palette }: View & { camera: Camera }, unitPx: number): void {
    pen.textAlign = 'left';
    (['N', 'm/s'] as const).forEach((unit, row) => {
      const y = camera.heightPx - 54 - 16 * row;
      drawArrow(pen, { x: 16, y }, { x: 16 + unitPx, y }, unit === 'N' ? palette.muted : KINDS.velocity.colourIn(palette), 1.75);
      pen.fillText(`${Number(this.#scales[unit].toPrecision(1))} ${unit}`, 24 + unitPx, y + 4);
    });
  }

  async #readStanding(): Promise<void> {
    const { stateHash } = this.session.state ?? {};
    const scenery = await readScenery(this.session);
    this.#standing = stateHash === undefined ? undefined : { stateHash, scenery };
    this.redraw();
  }

  #arrowsAt(moment: Moment, state: State): Arrow[] {
    const standing = this.#standing?.stateHash === state.stateHash && state.carts.length > 0 ? this.#standing.scenery : undefined;
    const scenery = standing ?? this.session.scenery;
    if (this.#latest?.moment === moment && this.#latest.scenery === scenery) return this.#latest.arrows;
    const pose = poseOf(moment, scenery);
    const unknown = new Set<BodyId>(
      state.restingContacts.flatMap(({ pendulum, otherPendulum, cart }) => [pendulum ?? [], otherPendulum ?? [], cart ?? []].flat()),
    );
    const isCommanded = state.sample !== undefined || state.mode === 'manual';
    if (isCommanded && (!standing || moment !== state)) for (const { id } of moment.carts) unknown.add(id);
    const isKnown = isWhole(moment, scenery) && (moment === state || this.#isPastLikePresent(moment, state));
    const rates = isKnown ? this.#equations.ratesAt(scenarioOfMoment(pose, scenery, state.parameters), moment, unknown) : new Map<never, never>();
    const arrows = isWhole(moment, scenery) ? arrowsOf(moment, pose, scenery, rates) : [];
    this.#latest = { moment, scenery, arrows };
    return arrows;
  }

  /** The past comes without its contacts, its springs and its formulas. */
  #isPastLikePresent({ time }: Moment, { collisionCount, restingContacts, onCollision }: State): boolean {
    const { scenery, scenario, editedAtSeconds } = this.session;
    const mayHaveRested = onCollision !== 'pass-through' && collisionCount + restingContacts.length > 0;
    const hasScenery = scenery.carts.size + scenery.springs.length + scenery.forces.length > 0;
    return !mayHaveRested && !(hasScenery && (time < editedAtSeconds || scenario?.events.length !== 0));
  }
}

/** The scenery is read after the state, so for a moment after an edit each may name a body that the other lacks. */
function isWhole({ pendulums, carts }: Moment, scenery: Scenery): boolean {
  const ids = new Set<BodyId>([...pendulums, ...carts].map(({ id }) => id));
  const named = [...scenery.springs.flatMap(pendulumsOfSpring), ...scenery.forces.flatMap(bodiesNamedBy)];
  return carts.every(({ id }) => scenery.carts.has(id)) && named.every((id) => ids.has(id));
}

function remarkOn({ pendulumCount }: State, { arms, pendulums }: Pose, arrows: readonly Arrow[]): string {
  if (pendulumCount > MOST_PENDULUMS) return `Arrows are drawn for up to ${MOST_PENDULUMS} pendulums.`;
  if (arms.size > 0) return 'An arm’s pendulums leave the plane, so they have no arrows.';
  const netCount = arrows.filter(({ kind, body }) => kind === 'net' && typeof body === 'number').length;
  return netCount < pendulums.size ? 'Forces that a contact or a controller affects are left out.' : '';
}
