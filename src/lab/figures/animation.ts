// The frames of a scene in motion, drawn as the dashboard draws it, from a camera that stands still.
import { badInput } from '../../core/basics/errors.js';
import type { Scenery } from '../runs/scenery.js';
import type { Sample, Sampler } from '../runs/types.js';
import { Camera } from '../scene/camera.js';
import { drawnOnPaper, PAPER } from '../scene/draw-on-paper.js';
import { type Pose, poseOf } from '../scene/pose.js';
import { Extent, widenToHold, widenToHoldScenery } from '../scene/scene-extent.js';

/** A GIF counts in hundredths of a second. */
export const FRAMES_PER_SECOND = 25;
const MOST_FRAMES = 1500;
/** Over all frames. */
const MOST_POSED_PENDULUMS = 250_000;
const WIDTH_PX = 640;
const HEIGHT_PX = { least: 280, most: 560, ofMargins: 136 };
const TITLE_LINE = /\S.{0,69}(?=\s|$)|\S{70}/gu;

export interface Frames {
  count: number;
  svgAt(index: number): string;
}

export class Animation {
  readonly sampler: Sampler;
  private readonly moments: { time: number; pose: Pose; scenery: Scenery }[] = [];
  private readonly extent = new Extent();

  constructor(span: { fromTime: number; toTime: number }, pendulumCount: number) {
    const count = Math.round((span.toTime - span.fromTime) * FRAMES_PER_SECOND);
    const mostCount = Math.min(MOST_FRAMES, Math.floor(MOST_POSED_PENDULUMS / pendulumCount));
    if (count > mostCount) {
      const limit = `${mostCount}${mostCount < MOST_FRAMES ? ` of ${pendulumCount} pendulums` : ''}`;
      throw badInput(
        `the animation would have ${count} frames, and takes at most ${limit}, which is ${mostCount / FRAMES_PER_SECOND} s; narrow it with --from and --to`,
      );
    }
    const onSample = (sample: Sample) => {
      // The frame of the very end would be shown after it.
      if (this.moments.length < Math.max(1, count)) this.add(sample);
    };
    this.sampler = { rate: FRAMES_PER_SECOND, ...span, pendulums: [], withScene: true, onSample };
  }

  /** Once the run has ended. */
  frames(title = ''): Frames {
    const { moments, extent } = this;
    if (moments.length === 0)
      throw badInput(
        `the animation has no frame: there is one every ${1 / FRAMES_PER_SECOND} s, and none in that part of the run`,
      );
    const wantedPx =
      HEIGHT_PX.ofMargins + ((WIDTH_PX * (extent.top - extent.bottom)) / (extent.right - extent.left) || 0);
    const heightPx = Math.round(Math.min(HEIGHT_PX.most, Math.max(HEIGHT_PX.least, wantedPx)));
    const camera = Object.assign(new Camera(), { widthPx: WIDTH_PX, heightPx });
    camera.fit(extent);
    const svgAt = (index: number) => {
      const { time, pose, scenery } = moments[index];
      const pen = drawnOnPaper(camera, pose, scenery);
      pen.textAlign = 'right';
      pen.fillText(`${time.toFixed(2)} s`, WIDTH_PX - 16, heightPx - 14);
      Object.assign(pen, { textAlign: 'left', fillStyle: PAPER.text, font: '16px' });
      title.match(TITLE_LINE)?.forEach((line, row) => pen.fillText(line, 16, 26 + 18 * row, WIDTH_PX - 32));
      return pen.svg(WIDTH_PX, heightPx);
    };
    return { count: moments.length, svgAt };
  }

  private add({ time, carts, scene }: Sample): void {
    if (!scene) return;
    const { pendulums, scenery } = scene;
    const pose = poseOf({ time, pendulums, carts }, scenery);
    widenToHold(this.extent, pose, scenery);
    widenToHoldScenery(this.extent, pose, scenery);
    this.moments.push({ time, pose, scenery });
  }
}
