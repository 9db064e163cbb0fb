import { createRequire } from 'node:module';
import { Resvg } from '@resvg/resvg-js';
import { FONT_FAMILY } from '../../lab/figures/figure.js';

/** Sharp enough to print across a page. */
const PIXELS_PER_UNIT = 2;

/** With a font of its own, since a server may have none. */
export function pngOf(svg: string): Uint8Array {
  const fontFiles = [createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf')];
  return new Resvg(svg, {
    font: { fontFiles, loadSystemFonts: false, defaultFontFamily: FONT_FAMILY },
    fitTo: { mode: 'zoom', value: PIXELS_PER_UNIT },
  })
    .render()
    .asPng();
}
