import { badInput } from '../../core/basics/errors.js';
import { Animation } from '../../lab/figures/animation.js';
import type { FigureStyle } from '../../lab/figures/figure-style.js';
import type { SectionAxes } from '../../lab/questions/section-axes.js';
import type { Sampler } from '../../lab/runs/types.js';
import { interruptionOf } from '../ending-signals.js';
import { requireWritable, writeOutput } from '../output/file-or-stdout.js';
import { requireDrawable } from '../output/font.js';
import { gifOf } from '../output/gif.js';
import { progressBar } from '../output/progress.js';

interface AnimationOptions extends FigureStyle, SectionAxes {
  plot?: string;
  pendulum?: number[];
  csv?: string;
}

export async function openAnimation(
  path: string,
  { title, plot, plotX, plotY, log, pendulum, csv }: AnimationOptions,
  span: { fromTime: number; toTime: number },
  pendulumCount: number,
): Promise<{ samplers: Sampler[]; finish(): Promise<void> }> {
  const plotOptions = {
    '--plot': plot,
    '--plot-x': plotX,
    '--plot-y': plotY,
    '--log': log,
    '--pendulum': csv === undefined && pendulum,
  };
  for (const [name, value] of Object.entries(plotOptions))
    if (value) throw badInput(`${name} does not go with a .gif, which shows the whole scene`);
  const animation = new Animation(span, pendulumCount);
  await requireWritable(path);
  await requireDrawable(title);
  const finish = async () => {
    const progress = progressBar('frames');
    const signal = interruptionOf('the animation');
    const onProgress = (done: number, total: number) => {
      signal.throwIfAborted();
      progress.update(done, total);
    };
    await writeOutput(path, await gifOf(animation.frames(title), onProgress).finally(progress.clear));
  };
  return { samplers: [animation.sampler], finish };
}
