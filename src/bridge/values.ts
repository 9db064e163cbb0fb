// JSON, and what it lacks: a Float64Array travels as the frame's doubles, and a number that is not finite by its name.
import { type Frame, writeFrame } from './frames.js';

export function writeValue(tag: number, value: unknown): void {
  const arrays: Float64Array[] = [];
  let doubleCount = 0;
  const json = JSON.stringify(value ?? null, (_, part: unknown) => {
    if (typeof part === 'number' && !Number.isFinite(part)) return { $number: String(part) };
    if (!(part instanceof Float64Array)) return part;
    arrays.push(part);
    return { $doubles: [doubleCount, (doubleCount += part.length)] };
  });
  const doubles = new Float64Array(doubleCount);
  let start = 0;
  for (const array of arrays) {
    doubles.set(array, start);
    start += array.length;
  }
  writeFrame(tag, doubles, json);
}

export function valueIn({ json }: Frame): unknown {
  if (!json.includes('"$number"')) return JSON.parse(json);
  return JSON.parse(json, (_, part: unknown) =>
    typeof part === 'object' && part !== null && '$number' in part ? Number(part.$number) : part,
  );
}
