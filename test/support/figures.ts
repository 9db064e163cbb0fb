/** The pixels of each line or set of dots in a figure. */
export function curvesIn(svg) {
  return [...svg.matchAll(/aria-label="line"[^>]*>\s*<path d="([^"]*)"/g)].map(([, path]) =>
    [...path.matchAll(/[ML](-?[\d.]+),(-?[\d.]+)/g)].map(([, x, y]) => [Number(x), Number(y)]),
  );
}

export const textsIn = (svg) => [...svg.matchAll(/>([^<>\n]+)<\/text>/g)].map(([, text]) => text);
