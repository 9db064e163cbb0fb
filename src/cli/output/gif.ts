import { setImmediate } from 'node:timers/promises';
import gifenc from 'gifenc';
import { type Frames, FRAMES_PER_SECOND } from '../../lab/figures/animation.js';
import { pictureOf } from './png.js';

/** The last index stands for a pixel that is as it was, which makes a frame small. */
const UNCHANGED = 255;
const KEEP_EARLIER_FRAME = 1;
/** The colours are chosen from so many frames, since bodies may come and go. */
const PALETTE_FRAMES = 8;

/** It plays in real time, again and again. */
export async function gifOf(frames: Frames, onProgress: (done: number, total: number) => void): Promise<Uint8Array> {
  const pictureAt = (index: number) => pictureOf(frames.svgAt(index), 1);
  const spread = Array.from({ length: PALETTE_FRAMES }, (_, step) =>
    Math.round((step * (frames.count - 1)) / (PALETTE_FRAMES - 1)),
  );
  const colours = gifenc.quantize(
    new Uint8Array(Buffer.concat(spread.map((index) => pictureAt(index).pixels))),
    UNCHANGED,
  );
  const known = new Map<number, number>();
  const encoder = gifenc.GIFEncoder();
  let earlier: Int32Array | undefined;
  for (let index = 0; index < frames.count; index++) {
    const { pixels, width, height } = pictureAt(index);
    const packed = new Int32Array(pixels.buffer, pixels.byteOffset, width * height);
    const indices = new Uint8Array(packed.length).fill(UNCHANGED);
    for (let at = 0; at < packed.length; at++) {
      if (packed[at] === earlier?.[at]) continue;
      if (!known.has(packed[at]))
        known.set(packed[at], gifenc.nearestColorIndex(colours, [...pixels.subarray(4 * at, 4 * at + 3)]));
      indices[at] = known.get(packed[at]) ?? 0;
    }
    encoder.writeFrame(indices, width, height, {
      palette: earlier
        ? undefined
        : Array.from({ length: UNCHANGED + 1 }, (_, entry) => colours.at(entry) ?? [0, 0, 0]),
      delay: 1000 / FRAMES_PER_SECOND,
      transparent: earlier !== undefined,
      transparentIndex: UNCHANGED,
      dispose: KEEP_EARLIER_FRAME,
    });
    earlier = packed;
    onProgress(index + 1, frames.count);
    // The renderer's memory is given back, and a signal heard, only between turns.
    await setImmediate();
  }
  encoder.finish();
  return encoder.bytes();
}
