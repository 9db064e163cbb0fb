import type { Vector } from '../../core/basics/physics/vector.js';
import { changeGuard } from '../dom.js';
import type { SceneHistory } from '../editing/scene-history.js';
import type { LiveSession } from '../live-session.js';
import { Camera } from '../../lab/scene/camera.js';
import { drawGrid, drawScaleBar } from '../../lab/scene/draw-backdrop.js';
import { pictured } from '../../lab/scene/arm-view.js';
import { drawContact } from '../../lab/scene/draw-bodies.js';
import { drawScene, placeOfContact } from '../../lab/scene/draw-scene.js';
import type { View } from '../../lab/scene/pen.js';
import { Framing } from '../../lab/scene/framing.js';
import { extentAround } from '../../lab/scene/scene-extent.js';
import { listenForGestures, type GestureTarget, type Handle } from './gestures.js';
import { Dragging } from './dragging.js';
import { Motion } from './interpolate-states.js';
import { EMPTY_POSE, poseOf, type Pose, type PosedPendulum } from '../../lab/scene/pose.js';
import { Trails } from './trails.js';
import { onThemeChange, readPalette } from '../palette.js';

const CONTACT_FADE_SECONDS = 0.6;
const MOST_CONTACTS_DRAWN = 100;
const LEAST_LEGIBLE_ROD_PX = 40;
const LEAST_WIDTH_BESIDE_BUTTONS_PX = 520;
const BUTTON_ROW_PX = 56;
const LONGEST_FRAME_SECONDS = 0.1;

/** What a tool adds to the picture. */
export interface Overlay {
  /** It shows the engine's own numbers, so the scene must not draw moments between two states. */
  readonly needsExactStates?: boolean;
  /** There is no pose while a drag shows one that the engine does not have. */
  draw(view: View & { camera: Camera }, pose: Pose | undefined): void;
  /** What it draws below the lowest bob. */
  roomBelowPx?(camera: Camera): number;
  onFit?(camera: Camera): void;
  handleAt?(pointPx: Vector, slackPx: number, camera: Camera): Handle | undefined;
}

/** The canvas. It draws only while something changes. */
export class Scene implements GestureTarget {
  readonly #session: LiveSession;
  readonly #view: View & { camera: Camera; pen: CanvasRenderingContext2D };
  readonly #motion = new Motion();
  #drawn = EMPTY_POSE;
  drawnSeconds = 0;
  readonly #dragging: Dragging;
  readonly #overlays: Overlay[] = [];
  readonly #trails = new Trails();
  /** What the view keeps to, until the user takes it over. */
  #fitted: 'legibly' | 'everything' | undefined = 'legibly';
  /** All that the view shows, while it keeps to the whole scene. */
  #framing: Framing | undefined;
  #isFramePending = false;
  #lastFrameMs = 0;
  #buttonsLeftPx: number | undefined;

  constructor(canvas: HTMLCanvasElement, session: LiveSession, history: SceneHistory) {
    const pen = canvas.getContext('2d', { alpha: false });
    if (!pen) throw new Error('this browser cannot draw on a canvas');
    this.#session = session;
    this.#view = { pen, newPath: () => new Path2D(), camera: new Camera(), palette: readPalette() };
    this.#dragging = new Dragging(session, history, {
      camera: this.#view.camera,
      drawnPose: () => this.#drawn,
      requestFrame: () => this.requestFrame(),
      holdViewStill: () => this.#takeOver(),
    });
    listenForGestures(canvas, this);

    new ResizeObserver(() => {
      Object.assign(this.#view.camera, { widthPx: canvas.clientWidth, heightPx: canvas.clientHeight });
      this.#buttonsLeftPx = canvas.parentElement?.querySelector<HTMLElement>('.zoom')?.offsetLeft;
      this.#refit();
      // At once, or the old picture would be stretched for a frame.
      this.#draw();
    }).observe(canvas);
    onThemeChange(() => {
      this.#view.palette = readPalette();
      this.requestFrame();
    });

    const whenSimulationChanges = changeGuard();
    const whenSelectionChanges = changeGuard();
    const whenSceneryChanges = changeGuard();
    const whenTimelineChanges = changeGuard();
    const whenRodChanges = changeGuard();
    const whenRunBreaks = changeGuard();
    session.onChange(() => {
      canvas.ariaBusy = String(session.isCatchingUp);
      this.#motion.add(session.state);
      whenSimulationChanges(session.state?.simulation, () => this.fit('legibly'));
      whenSelectionChanges(session.selectedId, () => this.#revealSelected());
      whenRodChanges(session.selected?.length, () => this.#keepRodInView());
      whenRunBreaks([session.state?.timeline, session.editCount, session.lookedAtSeconds].join(), () =>
        this.#trails.clear(),
      );
      whenSceneryChanges(session.scenery, () => this.#refit());
      whenTimelineChanges(session.state?.timeline, () => this.#refit());
      this.requestFrame();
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
    this.requestFrame();
    return (this.#trails.isOn = !this.#trails.isOn);
  }

  addOverlay(overlay: Overlay): void {
    this.#overlays.push(overlay);
  }

  handleAt(pointPx: Vector, slackPx: number): Handle | undefined {
    const { camera } = this.#view;
    const ofOverlays = this.#overlays.map((overlay) => overlay.handleAt?.(pointPx, slackPx, camera));
    return ofOverlays.find(Boolean) ?? this.#dragging.handleAt(pointPx, slackPx);
  }

  #takeOver(): void {
    this.#fitted = this.#framing = undefined;
    this.requestFrame();
  }

  #refit(): void {
    const { state, scenery } = this.#session;
    const { camera } = this.#view;
    this.requestFrame();
    if (!this.#fitted) return;
    const pose = state ? poseOf(state, scenery) : EMPTY_POSE;
    this.#framing = new Framing(pose, scenery, this.#session.scenario?.carts ?? []);
    this.#frame(pose);
    this.#closeUpIfTiny(pose);
    for (const overlay of this.#overlays) overlay.onFit?.(camera);
  }

  /** A long row that fits the canvas is a hairline, so then it shows one pendulum and its neighbours. */
  #closeUpIfTiny(pose: Pose): void {
    const [{ scenery, selectedId }, { camera }] = [this.#session, this.#view];
    const focus = selectedId === undefined ? undefined : pose.pendulums.get(selectedId);
    if (this.#fitted !== 'legibly' || !focus || focus.length * camera.pxPerCm >= LEAST_LEGIBLE_ROD_PX) return;
    const closeUp = extentAround(focus, pose, scenery);
    if (!closeUp) return;
    camera.fit(closeUp, this.#marginPx);
    this.#framing = undefined;
  }

  /** Room for the clock and the buttons, of which a small canvas can spare less. */
  get #marginPx() {
    const { camera } = this.#view;
    const forTools = this.#overlays.map((overlay) => overlay.roomBelowPx?.(camera) ?? 0);
    return {
      side: Math.min(28, 0.06 * camera.widthPx),
      top: Math.min(76, 0.27 * camera.heightPx),
      bottom: Math.max(Math.min(60, 0.18 * camera.heightPx), this.#coveredBelowPx + Math.max(0, ...forTools)),
    };
  }

  /** On a narrow canvas the buttons and the scale bar take up the whole of its lower edge. */
  get #coveredBelowPx(): number {
    return this.#view.camera.widthPx < LEAST_WIDTH_BESIDE_BUTTONS_PX ? BUTTON_ROW_PX : 0;
  }

  #frame(pose: Pose): void {
    const { camera } = this.#view;
    const extent = this.#framing?.extentHolding(pose, camera.widthPx / camera.heightPx, this.#session.selectedId);
    if (extent) camera.fit(extent, this.#marginPx);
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

  requestFrame(): void {
    if (this.#isFramePending) return;
    this.#isFramePending = true;
    requestAnimationFrame((nowMs) => {
      this.#isFramePending = false;
      const between = this.#motion.advance(Math.min(LONGEST_FRAME_SECONDS, (nowMs - this.#lastFrameMs) / 1000));
      this.#lastFrameMs = nowMs;
      const present = this.#overlays.some((overlay) => overlay.needsExactStates) ? this.#session.state : between;
      const { scenery, selectedId, looked: moment = present } = this.#session;
      this.#drawn = moment ? poseOf(this.#dragging.momentWithDrag(moment), scenery) : EMPTY_POSE;
      this.drawnSeconds = moment?.time ?? 0;
      this.#trails.extend(this.#drawn, this.drawnSeconds, selectedId);
      this.#frame(this.#drawn);
      this.#draw();
      if (this.#motion.isMoving) this.requestFrame();
    });
  }

  #draw(): void {
    const view = this.#view;
    const { pen, camera, palette } = view;
    const [scenery, { selectedId }] = [this.#dragging.sceneryWithDrag(), this.#session];
    const [width, height] = [camera.widthPx, camera.heightPx].map((px) => Math.round(px * devicePixelRatio));
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.lineJoin = 'round';
    pen.font = palette.font;

    drawGrid(pen, camera, palette);
    drawScene(view, this.#drawn, scenery, this.#trails, selectedId);
    this.#drawContacts();
    for (const overlay of this.#overlays) overlay.draw(view, this.#dragging.isMovingAPart ? undefined : this.#drawn);
    this.#dragging.drawPull(view);
    drawScaleBar(pen, camera, palette, this.#buttonsLeftPx);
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
