/** Numbers in [0, 1) from a seed, by a counter and an integer hash. */
export function seededRandom(seed) {
  let counter = Math.imul(seed + 1, 0x2c1b3c6d);
  const next = () => {
    let bits = (counter = (counter + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x45d9f3b);
    bits = Math.imul(bits ^ (bits >>> 16), 0x45d9f3b);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
  return Object.assign(next, {
    between: (least, most) => least + next() * (most - least),
    below: (count) => Math.floor(next() * count),
    pick: (items) => items[Math.floor(next() * items.length)],
  });
}
