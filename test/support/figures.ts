import { Resvg } from '@resvg/resvg-js';

/** The pixels of each line or set of dots in a figure. */
export function curvesIn(svg) {
  return [...svg.matchAll(/aria-label="line"[^>]*>\s*<path d="([^"]*)"/g)].map(([, path]) =>
    [...path.matchAll(/[ML](-?[\d.]+),(-?[\d.]+)/g)].map(([, x, y]) => [Number(x), Number(y)]),
  );
}

export const textsIn = (svg) => [...svg.matchAll(/>([^<>\n]+)<\/text>/g)].map(([, text]) => text);

/** How many of a PNG's pixels have a colour. The paper, the axes and the text have none, so these show the data. */
export function colouredPixelCountOf(png) {
  const size = `width="${png.readUInt32BE(16)}" height="${png.readUInt32BE(20)}"`;
  const image = `<image ${size} href="data:image/png;base64,${png.toString('base64')}"/>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${image}</svg>`;
  const { pixels } = new Resvg(svg, { font: { loadSystemFonts: false } }).render();
  let count = 0;
  for (let red = 0; red < pixels.length; red += 4) if (Math.abs(pixels[red] - pixels[red + 2]) > 60) count++;
  return count;
}
