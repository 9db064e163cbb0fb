// Where a command's figure goes. The plotting library is loaded only to draw one.
import { extname } from 'node:path';
import type { Figure } from '../../lab/figures/figure.js';
import { badInput } from '../../core/basics/errors.js';
import { option } from '../args/typed-parameters.js';
import { requireWritable, writeOutput } from './file-or-stdout.js';

const OTHER_PICTURES = /^\.(pdf|eps|ps|jpe?g|gif|webp|tiff?|bmp|emf)$/;

export const figureOptions = (what: string) => ({
  figure: option('path', `draw ${what}, as PNG or SVG, as the path ends`, String),
});

export function figurePathIn({ figure: path }: { figure?: string }): string | undefined {
  const ending = extname(path ?? '').toLowerCase();
  if (OTHER_PICTURES.test(ending))
    throw badInput(`${String(path)}: a figure cannot be ${ending}; it must be .svg or .png`);
  return path;
}

/** Refuses a wrong path at once. Returns what writes the figure. */
export async function openFigure(path: string): Promise<(figure: Figure) => Promise<void>> {
  await requireWritable(path);
  return async (figure) => {
    const svg = (await import('../../lab/figures/figure.js')).svgOf(figure);
    const isPng = extname(path).toLowerCase() === '.png';
    await writeOutput(path, isPng ? (await import('./png.js')).pngOf(svg) : svg);
  };
}
