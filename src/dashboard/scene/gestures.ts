// Turns mouse, touch and arrow keys on the canvas into drags, pans and zooms.
import type { Vector } from '../../core/basics/physics/vector.js';
import { distance } from '../../lab/scene/link-geometry.js';

/** Something that a pointer can take hold of. */
export interface Handle {
  pick?(): void;
  drag(pointPx: Vector): void;
  drop?(): void;
  cancel?(): void;
}

export interface GestureTarget {
  handleAt(pointPx: Vector, slackPx: number): Handle | undefined;
  pan(rightPx: number, downPx: number): void;
  zoom(factor: number, aboutPx: Vector): void;
}

const SLACK_PX = { mouse: 9, touch: 22 };
/** A press that moves less only selects. */
const LEAST_DRAG_PX = 4;
const PANS_PX: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [40, 0],
  ArrowRight: [-40, 0],
  ArrowUp: [0, 40],
  ArrowDown: [0, -40],
};

const pointOf = ({ offsetX, offsetY }: MouseEvent): Vector => ({ x: offsetX, y: offsetY });

export function listenForGestures(canvas: HTMLCanvasElement, target: GestureTarget): void {
  const pointers = new Map<number, Vector>();
  let hold: { handle: Handle; startPx: Vector; hasMoved: boolean } | undefined;
  const handleUnder = (event: PointerEvent) =>
    target.handleAt(pointOf(event), event.pointerType === 'touch' ? SLACK_PX.touch : SLACK_PX.mouse);
  const cancel = () => {
    hold?.handle.cancel?.();
    hold = undefined;
  };

  canvas.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    cancel();
    const handle = pointers.size === 1 ? handleUnder(event) : undefined;
    if (!handle) return;
    hold = { handle, startPx: pointOf(event), hasMoved: false };
    handle.pick?.();
  });

  canvas.addEventListener('pointermove', (event) => {
    const [before, now] = [pointers.get(event.pointerId), pointOf(event)];
    canvas.style.cursor = before ? 'grabbing' : handleUnder(event) ? 'grab' : '';
    if (!before) return;
    pointers.set(event.pointerId, now);
    if (hold) {
      hold.hasMoved ||= distance(now, hold.startPx) >= LEAST_DRAG_PX;
      if (hold.hasMoved) hold.handle.drag(now);
      return;
    }
    target.pan((now.x - before.x) / pointers.size, (now.y - before.y) / pointers.size);
    const other = [...pointers.values()].find((point) => point !== now);
    if (!other) return;
    const middle = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
    target.zoom(Math.max(1, distance(now, other)) / Math.max(1, distance(before, other)), middle);
  });

  canvas.addEventListener('pointerup', ({ pointerId }) => {
    pointers.delete(pointerId);
    if (hold?.hasMoved) hold.handle.drop?.();
    hold = undefined;
    canvas.style.cursor = '';
  });
  canvas.addEventListener('pointercancel', ({ pointerId }) => {
    pointers.delete(pointerId);
    cancel();
  });

  canvas.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      // A touchpad's pinch arrives as small turns of the wheel with Ctrl.
      const pxPerFold = event.ctrlKey ? 100 : 500;
      target.zoom(Math.exp(-event.deltaY / pxPerFold), pointOf(event));
    },
    { passive: false },
  );

  canvas.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') cancel();
    const panPx = PANS_PX[event.key];
    if (!panPx) return;
    event.preventDefault();
    target.pan(...panPx);
  });
}
