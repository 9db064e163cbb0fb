import { buffer } from 'node:stream/consumers';
import PdfDocument from 'pdfkit';
import drawSvg from 'svg-to-pdfkit';
import { FONT_FAMILY } from '../../lab/figures/figure.js';
import { FONT_PATH } from './font.js';

const POINTS_PER_PIXEL = 0.75;

/** One page of the figure's size, with the font embedded. */
export function pdfOf(svg: string, title: string): Promise<Uint8Array> {
  const size = (/viewBox="0 0 (\S+) (\S+)"/.exec(svg) ?? []).slice(1).map((px) => Number(px) * POINTS_PER_PIXEL);
  // With no date of its own, the same figure is the same file.
  const document = new PdfDocument({ size, font: FONT_PATH, info: { Title: title, CreationDate: new Date(0) } });
  document.registerFont(FONT_FAMILY, FONT_PATH);
  // Its reader of styles cannot parse Plot's, which only matter in a web page.
  drawSvg(document, svg.replace(/<style>[^<]*<\/style>/g, ''), 0, 0, { fontCallback: () => FONT_FAMILY });
  document.end();
  return buffer(document);
}
