/** Prometheus's text, as values by series. */
export function seriesIn(text) {
  return Object.fromEntries(
    [...text.matchAll(/^(\w\S*) (\S+)$/gm)].map(([, series, value]) => [series, Number(value)]),
  );
}
