// Where a command's figure goes, and in what form. The libraries are loaded only to draw one.
import { extname } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Figure } from '../../lab/figures/figure.js';
import { type FigureStyle, LOG_SCALES, type LogScale } from '../../lab/figures/figure-style.js';
import { badInput } from '../../core/basics/errors.js';
import { option } from '../args/typed-parameters.js';
import { requireWritable, writeOutput } from './file-or-stdout.js';
import { requireDrawable } from './font.js';
import { warningLines } from './format-reports.js';

const OTHER_PICTURES = /^\.(eps|ps|jpe?g|webp|tiff?|bmp|emf)$/;
const MOST_TITLE_CHARACTERS = 300;

export const figureOptions = (what: string, orElse = '') => ({
  figure: option('path', `draw ${what}, as PNG, SVG or PDF${orElse}, as the path ends`, String),
  title: option('text', "the figure's title, in place of its own", parseTitle),
  log: option('axes', "make x, y or xy logarithmic, or a heat map's colour, as in xy,colour", parseLogScales),
});

function parseTitle(text: string): string {
  if (text.length <= MOST_TITLE_CHARACTERS) return text;
  throw new InvalidArgumentError(`It must have at most ${MOST_TITLE_CHARACTERS} characters.`);
}

function parseLogScales(text: string, earlier: LogScale[] = []): LogScale[] {
  const names = text.replace('color', 'colour').replace('xy', 'x,y').split(',');
  if (!names.every((name) => LOG_SCALES.some((scale) => scale === name)))
    throw new InvalidArgumentError('It must be x, y, xy or colour, or several with commas between.');
  return LOG_SCALES.filter((scale) => names.includes(scale) || earlier.includes(scale));
}

const endingOf = (path = ''): string => extname(path).toLowerCase();

export const isAnimation = (path: string): boolean => endingOf(path) === '.gif';

export function figurePathIn(
  { figure: path, title, log }: FigureStyle & { figure?: string },
  { mayBeAnimation = false } = {},
): string | undefined {
  if (path === undefined && (title ?? log) !== undefined) throw badInput(`${log ? '--log' : '--title'} needs --figure`);
  if (path !== undefined && isAnimation(path) && !mayBeAnimation)
    throw badInput(`${path}: only \`pendulum run\` draws a .gif; here it must be .svg, .png or .pdf`);
  if (OTHER_PICTURES.test(endingOf(path)))
    throw badInput(`${String(path)}: a figure cannot be ${endingOf(path)}; it must be .svg, .png or .pdf`);
  return path;
}

/** Refuses a wrong path at once. Returns what writes the figure. */
export async function openFigure(path: string, style: FigureStyle): Promise<(figure: Figure) => Promise<void>> {
  await requireWritable(path);
  if (['.png', '.pdf'].includes(endingOf(path))) await requireDrawable(style.title);
  return async (drawn) => {
    const { title = drawn.title, log } = style;
    const figure = log ? (await import('../../lab/figures/log-axes.js')).onLogAxes(drawn, log) : drawn;
    for (const line of warningLines(figure.notes ?? [])) console.error(line);
    const svg = (await import('../../lab/figures/figure.js')).svgOf({ ...figure, title });
    if (endingOf(path) === '.pdf') await writeOutput(path, await (await import('./pdf.js')).pdfOf(svg, title));
    else await writeOutput(path, endingOf(path) === '.png' ? (await import('./png.js')).pngOf(svg) : svg);
  };
}
