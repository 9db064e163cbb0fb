import { type RenderedImage, Resvg } from '@resvg/resvg-js';
import { FONT_FAMILY } from '../../lab/figures/figure.js';
import { FONT_PATH } from './font.js';

/** Sharp enough to print across a page. */
const PIXELS_PER_UNIT = 2;

export function pictureOf(svg: string, pixelsPerUnit: number): RenderedImage {
  return new Resvg(svg, {
    font: { fontFiles: [FONT_PATH], loadSystemFonts: false, defaultFontFamily: FONT_FAMILY },
    fitTo: { mode: 'zoom', value: pixelsPerUnit },
  }).render();
}

export const pngOf = (svg: string): Uint8Array => pictureOf(svg, PIXELS_PER_UNIT).asPng();
