export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(share * values.length))];
}

export const median = (values) => quantile(values, 0.5);

export const rounded = (value) => Number(value.toPrecision(3));

export async function millisecondsOf(work) {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

export async function repeated(count, work) {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await work(index));
  return results;
}

/** The median of each measure's results. They take turns, so that a busy spell of the machine hits all alike. */
export async function mediansInTurn(rounds, measures) {
  const results = await repeated(rounds, () => repeated(measures.length, (index) => measures[index]()));
  return measures.map((_, index) => median(results.flatMap((round) => round[index])));
}

export function reportTarget(what, figure, { atLeast = -Infinity, atMost = Infinity }) {
  const target = atMost === Infinity ? `at least ${atLeast}` : `at most ${rounded(atMost)}`;
  console.log(`${figure >= atLeast && figure <= atMost ? 'met   ' : 'MISSED'} ${what}: ${rounded(figure)} (${target})`);
}
