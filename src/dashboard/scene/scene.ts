import type { Vector } from '../../core/basics/physics/vector.js';
import type { Update } from '../../core/scenario/partial-update.js';
import { changeGuard } from '../dom.js';
import type { SceneHistory } from '../editing/undo-history.js';
import type { Scenery } from '../../lab/runs/scenery.js';
import type { LiveSession } from '../live-session.js';
import { Camera } from '../../lab/scene/camera.js';
import { drawGrid, drawScaleBar } from '../../lab/scene/draw-backdrop.js';
import { pictured } from '../../lab/scene/arm-view.js';
import { drawContact } from '../../lab/scene/draw-bodies.js';
import { drawScene, placeOfContact } from '../../lab/scene/draw-scene.js';
import type { View } from '../../lab/scene/pen.js';
import { extentAround, extentOfAll, widenToHold, type Extent } from '../../lab/scene/scene-extent.js';
import { listenForGestures, type GestureTarget } from './gestures.js';
import { gripAt, type Grip } from './drag-handles.js';
import { Motion } from './interpolate-states.js';
import { EMPTY_POSE, poseOf, type Moment, type PosedPendulum } from '../../lab/scene/pose.js';
import { Trails } from './trails.js';
import { onThemeChange, readPalette } from '../palette.js';

const CONTACT_FADE_SECONDS = 0.6;
const MOST_CONTACTS_DRAWN = 100;
const LEAST_LEGIBLE_ROD_PX = 40;
const LONGEST_FRAME_SECONDS = 0.1;
/** Long enough for the stream to bring the change, so that a dropped bob does not flick back. */
const DROP_LINGER_MS = 120;

/** The canvas. It draws only while something changes. */
export class Scene implements GestureTarget {
  readonly #session: LiveSession;
  readonly #view: View & { camera: Camera; pen: CanvasRenderingContext2D };
  readonly #motion = new Motion();
  #drawn = EMPTY_POSE;
  readonly #history: SceneHistory;
  readonly #trails = new Trails();
  /** What would be sent if the pointer let go now. */
  #dragged: Update | undefined;
  /** What the view keeps to, until the user takes it over. */
  #fitted: 'legibly' | 'everything' | undefined = 'legibly';
  /** All that the view shows, while it keeps to the whole scene. */
  #extent: Extent | undefined;
  #isFramePending = false;
  #lastFrameMs = 0;

  constructor(canvas: HTMLCanvasElement, session: LiveSession, history: SceneHistory) {
    const pen = canvas.getContext('2d', { alpha: false });
    if (!pen) throw new Error('this browser cannot draw on a canvas');
    this.#session = session;
    this.#history = history;
    this.#view = { pen, newPath: () => new Path2D(), camera: new Camera(), palette: readPalette() };
    listenForGestures(canvas, this);

    new ResizeObserver(() => {
      Object.assign(this.#view.camera, { widthPx: canvas.clientWidth, heightPx: canvas.clientHeight });
      this.#refit();
      // At once, or the old picture would be stretched for a frame.
      this.#draw();
    }).observe(canvas);
    onThemeChange(() => {
      this.#view.palette = readPalette();
      this.#requestFrame();
    });

    const whenSimulationChanges = changeGuard();
    const whenSelectionChanges = changeGuard();
    const whenSceneryChanges = changeGuard();
    const whenRodChanges = changeGuard();
    const whenRunBreaks = changeGuard();
    session.onChange(() => {
      this.#motion.add(session.state);
      whenSimulationChanges(session.state?.simulation, () => this.fit('legibly'));
      whenSelectionChanges(session.selectedId, () => this.#revealSelected());
      whenRodChanges(session.selected?.length, () => this.#keepRodInView());
      whenRunBreaks([session.state?.timeline, session.editCount, session.lookedAtSeconds].join(), () =>
        this.#trails.clear(),
      );
      whenSceneryChanges(session.scenery, () => this.#refit());
      this.#requestFrame();
    });
  }

  fit(how: 'legibly' | 'everything'): void {
    this.#fitted = how;
    this.#refit();
  }

  pan(rightPx: number, downPx: number): void {
    this.#view.camera.pan(rightPx, downPx);
    this.#takeOver();
  }

  zoom(factor: number, aboutPx?: Vector): void {
    this.#view.camera.zoom(factor, aboutPx);
    this.#takeOver();
  }

  /** Returns whether they are now on. */
  toggleTrails(): boolean {
    this.#requestFrame();
    return (this.#trails.isOn = !this.#trails.isOn);
  }

  gripAt(pointPx: Vector, slackPx: number): Grip | undefined {
    const { camera } = this.#view;
    const { scenery, state } = this.#session;
    const surroundings = { pose: this.#drawn, scenery, doBobsCollide: state?.onCollision !== 'pass-through' };
    return gripAt(camera.toWorld(pointPx), slackPx / camera.pxPerCm, surroundings);
  }

  pick({ subject }: Grip): void {
    this.#session.pick(subject);
  }

  drag(grip: Grip, pointPx: Vector): void {
    const { mayControl, isTooLargeToEdit, looked } = this.#session;
    if (!mayControl || isTooLargeToEdit || looked) return;
    this.#dragged = grip.updateFor(this.#view.camera.toWorld(pointPx), this.#drawn);
    this.#takeOver();
  }

  drop(): void {
    const dropped = this.#dragged;
    if (!dropped) return;
    const letGo = () => {
      if (this.#dragged === dropped) this.cancelDrag();
    };
    void this.#history
      .update(() => dropped)
      .catch(this.#session.report)
      .then(() => setTimeout(letGo, DROP_LINGER_MS));
  }

  cancelDrag(): void {
    this.#dragged = undefined;
    this.#requestFrame();
  }

  #takeOver(): void {
    this.#fitted = this.#extent = undefined;
    this.#requestFrame();
  }

  #refit(): void {
    const { state, scenery, selectedId } = this.#session;
    const { camera } = this.#view;
    this.#requestFrame();
    if (!this.#fitted) return;
    const pose = state ? poseOf(state, scenery) : EMPTY_POSE;
    this.#extent = extentOfAll(pose, scenery);
    camera.fit(this.#extent);

    // A long row that fits the canvas is a hairline, so then it shows one pendulum and its neighbours.
    const focus = selectedId === undefined ? undefined : pose.pendulums.get(selectedId);
    if (this.#fitted !== 'legibly' || !focus || focus.length * camera.pxPerCm >= LEAST_LEGIBLE_ROD_PX) return;
    const closeUp = extentAround(focus, pose, scenery);
    if (!closeUp) return;
    camera.fit(closeUp);
    this.#extent = undefined;
  }

  /** As the latest state has it, which may be yet to be drawn. */
  #posedSelected(): PosedPendulum | undefined {
    const { state, scenery, selectedId = NaN } = this.#session;
    return state && poseOf(state, scenery).pendulums.get(selectedId);
  }

  #revealSelected(): void {
    const selected = this.#posedSelected();
    const { camera } = this.#view;
    if (!selected) return;
    const [bob, pivot] = [selected, selected.pivot].map((point) => pictured(point, selected.arm));
    if (!camera.shows(bob) && !camera.shows(pivot)) camera.centreOn({ x: pivot.x, y: pivot.y - selected.length / 2 });
  }

  /** After a jump in its length. A hoist changes it all the time, and must not take the view from the user. */
  #keepRodInView(): void {
    const { selected } = this.#session;
    const drawn = selected && this.#drawn.pendulums.get(selected.id);
    if (this.#fitted || !drawn || drawn.length === selected.length || drawn.hoistSpeed || selected.hoistSpeed) return;
    if (!this.#view.camera.shows(pictured(selected, drawn.arm))) this.fit('legibly');
  }

  #withDrag(moment: Moment): Moment {
    const { pendulums, carts } = this.#dragged ?? {};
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

  #sceneryWithDrag(): Scenery {
    const [{ scenery }, { obstacles, springs, pegs } = {}] = [this.#session, this.#dragged];
    return {
      ...scenery,
      obstacles: overlaid(scenery.obstacles, obstacles),
      springs: overlaid(scenery.springs, springs),
      pegs: overlaid(scenery.pegs, pegs),
    };
  }

  #requestFrame(): void {
    if (this.#isFramePending) return;
    this.#isFramePending = true;
    requestAnimationFrame((nowMs) => {
      this.#isFramePending = false;
      const present = this.#motion.advance(Math.min(LONGEST_FRAME_SECONDS, (nowMs - this.#lastFrameMs) / 1000));
      this.#lastFrameMs = nowMs;
      const { scenery, selectedId, looked: moment = present } = this.#session;
      this.#drawn = moment ? poseOf(this.#withDrag(moment), scenery) : EMPTY_POSE;
      this.#trails.extend(this.#drawn, moment?.time ?? 0, selectedId);
      if (this.#extent) {
        widenToHold(this.#extent, this.#drawn, scenery);
        this.#view.camera.fit(this.#extent);
      }
      this.#draw();
      if (this.#motion.isMoving) this.#requestFrame();
    });
  }

  #draw(): void {
    const view = this.#view;
    const { pen, camera, palette } = view;
    const [scenery, { selectedId }] = [this.#sceneryWithDrag(), this.#session];
    const [width, height] = [camera.widthPx, camera.heightPx].map((px) => Math.round(px * devicePixelRatio));
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.lineJoin = 'round';
    pen.font = palette.font;

    drawGrid(pen, camera, palette);
    drawScene(view, this.#drawn, scenery, this.#trails, selectedId);
    this.#drawContacts();
    drawScaleBar(pen, camera, palette);
  }

  #drawContacts(): void {
    const { state, collisions, looked } = this.#session;
    const { warn, danger } = this.#view.palette;
    for (const contact of looked ? [] : (state?.restingContacts.slice(0, MOST_CONTACTS_DRAWN) ?? []))
      drawContact(this.#view, placeOfContact(contact, this.#drawn), warn, 0, 1);
    for (const collision of collisions.slice(-MOST_CONTACTS_DRAWN)) {
      const age = ((looked?.time ?? this.#motion.timeSeconds) - collision.time) / CONTACT_FADE_SECONDS;
      if (age >= 0 && age < 1)
        drawContact(this.#view, placeOfContact(collision, this.#drawn), danger, 9 + 18 * age, 1 - age);
    }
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
