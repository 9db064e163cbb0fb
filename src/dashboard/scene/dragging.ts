// What a drag does. Before a run it sets the start. During one it pushes a bob or a cart, and leaves the scenario alone.
import type { Vector } from '../../core/basics/physics/vector.js';
import type { Update } from '../../core/scenario/partial-update.js';
import { actionsOfBlow } from '../../lab/free-body/impulse.js';
import type { Scenery } from '../../lab/runs/scenery.js';
import type { Camera } from '../../lab/scene/camera.js';
import { drawArrow } from '../../lab/scene/draw-arrow.js';
import type { View } from '../../lab/scene/pen.js';
import type { Moment, Pose } from '../../lab/scene/pose.js';
import { isStanding } from '../editing/restarting.js';
import type { SceneHistory } from '../editing/scene-history.js';
import type { LiveSession } from '../live-session.js';
import { showNotice } from '../notices.js';
import { pageMode } from '../page-mode.js';
import { gripAt, type Grip, type Pull } from './drag-handles.js';
import type { Handle } from './gestures.js';
import { withinSliders } from './within-sliders.js';

/** Long enough for the stream to bring the change, so that a dropped bob does not flick back. */
const DROP_LINGER_MS = 120;
/** Earth's, and not the scene's own, which may be 0 or a secret. */
const GRAVITY_CM_PER_S2 = 981;
const USUAL_LENGTH_CM = 50;

interface Stage {
  camera: Camera;
  drawnPose(): Pose;
  requestFrame(): void;
  holdViewStill(): void;
}

export class Dragging {
  /** What would be sent if the pointer let go now. */
  #update: Update | undefined;
  #pull: (() => Pull) | undefined;

  constructor(
    private readonly session: LiveSession,
    private readonly history: SceneHistory,
    private readonly stage: Stage,
  ) {}

  handleAt(pointPx: Vector, slackPx: number): Handle | undefined {
    const { session, stage } = this;
    const { scenery, state } = session;
    const isPushing = state !== undefined && !state.isFinished && (state.isRunning || state.time > 0);
    const doBobsCollide = state?.onCollision !== 'pass-through';
    const surroundings = { pose: stage.drawnPose(), scenery, doBobsCollide, isPushing };
    const grip = gripAt(stage.camera.toWorld(pointPx), slackPx / stage.camera.pxPerCm, surroundings);
    if (!grip || (pageMode.isLocked && !grip.pullFor)) return undefined;
    let refusal: string | undefined;
    return {
      pick: () => session.pick(grip.subject),
      drag: (toPx) => {
        refusal = this.#drag(grip, toPx, isPushing);
        stage.requestFrame();
      },
      drop: () => (refusal ? showNotice(refusal, 'warn') : this.#drop()),
      cancel: () => this.#letGo(),
    };
  }

  momentWithDrag(moment: Moment): Moment {
    const { pendulums, carts } = this.#update ?? {};
    return {
      time: moment.time,
      // A string that is taken hold of comes off its pegs.
      pendulums: overlaid(
        moment.pendulums,
        pendulums?.map((held) => ({ ...held, wraps: undefined })),
      ),
      carts: overlaid(moment.carts, carts),
    };
  }

  sceneryWithDrag(): Scenery {
    const [{ scenery }, { obstacles, springs, pegs } = {}] = [this.session, this.#update];
    return {
      ...scenery,
      obstacles: overlaid(scenery.obstacles, obstacles),
      springs: overlaid(scenery.springs, springs),
      pegs: overlaid(scenery.pegs, pegs),
    };
  }

  get isMovingAPart(): boolean {
    return this.#update !== undefined;
  }

  drawPull({ pen, camera, palette }: View): void {
    if (!this.#pull) return;
    const [from, to] = this.#pull().arrowCm.map((point) => camera.toScreen(point));
    drawArrow(pen, from, to, palette.text, 4);
    pen.textAlign = 'center';
    pen.fillText('let go to push', to.x, to.y - 16);
  }

  /** Returns why it does nothing, if so. */
  #drag(grip: Grip, toPx: Vector, isPushing: boolean): string | undefined {
    const { session, stage } = this;
    if (!session.mayControl || session.isTooLargeToEdit) return undefined;
    if (session.looked) return 'This is the past. Play from here, or return to the present, and then drag.';
    const toCm = stage.camera.toWorld(toPx);
    const { pullFor } = grip;
    if (isPushing && pullFor) {
      this.#pull = () => pullFor(toCm, stage.drawnPose());
      return undefined;
    }
    const update = grip.updateFor(toCm, stage.drawnPose());
    this.#update = pageMode.isLocked ? withinSliders(update, session.scenario) : update;
    if (!this.#update) return 'This start is fixed. While it runs, a drag gives a push.';
    stage.holdViewStill();
    return undefined;
  }

  #drop(): void {
    const [update, pull] = [this.#update, this.#pull?.()];
    if (pull) {
      this.#letGo();
      this.#push(pull).catch(this.session.report);
    }
    if (!update) return;
    const letGo = () => {
      if (this.#update === update) this.#letGo();
    };
    void this.history
      .update(() => update)
      .catch(this.session.report)
      .then(() => setTimeout(letGo, DROP_LINGER_MS));
  }

  /** So hard that a pendulum at rest swings out about as far as the pointer went. */
  async #push({ body, byCm }: Pull): Promise<void> {
    const { session } = this;
    const eventsFor = (moment: Moment) => {
      const lengthCm = moment.pendulums.find(({ id, cart }) => id === body || cart === body)?.length ?? USUAL_LENGTH_CM;
      const perSecond = Math.sqrt(GRAVITY_CM_PER_S2 / lengthCm);
      return actionsOfBlow(moment, session.scenery, body, { x: perSecond * byCm.x, y: perSecond * byCm.y });
    };
    const { state } = session;
    if (!state || eventsFor(state).length === 0) return;
    // A cart's event names its new speed, so the old one must be the latest.
    const filter = { limit: state.pendulums.length };
    await this.history.addEvents(async (link) => eventsFor((await link.call('GetState', { filter })).state));
    if (pageMode.isLocked) session.noteDeparture(state, 'Pushed');
    if (isStanding(state)) showNotice('Pushed. It moves when the run goes on.', 'warn', 'edit');
  }

  #letGo(): void {
    this.#update = this.#pull = undefined;
    this.stage.requestFrame();
  }
}

function overlaid<Item extends { id: unknown }>(
  items: readonly Item[],
  changes: readonly { id: unknown }[] | undefined,
): Item[] {
  if (!changes) return items as Item[];
  const byId = new Map(changes.map((change) => [change.id, change]));
  return items.map((item) => ({ ...item, ...byId.get(item.id) }));
}
