import { LIMITS } from '../../../../core/basics/limits.js';
import type { Order } from '../../../common/master-instance-messages.js';
import { DOUBLES_PER_FLIGHT, DOUBLES_PER_ROW } from '../../../../core/dynamics/lone/rows-for-instances.js';

const MOST_FLIGHTS = LIMITS.messageBytes / (DOUBLES_PER_FLIGHT * Float64Array.BYTES_PER_ELEMENT);

/** Why no master would give this order to an instance that holds so many rows, if none would. */
export function flawOf({ ticks, rowCount, updates }: Order, heldRowCount: number): string | undefined {
  if (rowCount < 0 || rowCount > LIMITS.pendulums) return `the order has ${rowCount} rows`;
  if (ticks < 0 || ticks * rowCount > MOST_FLIGHTS) return `the order is for ${ticks} ticks of ${rowCount} rows`;
  if (updates.length % DOUBLES_PER_ROW !== 0) return 'the order ends in mid-update';
  let filledCount = Math.min(heldRowCount, rowCount);
  for (let at = 0; at < updates.length; at += DOUBLES_PER_ROW) {
    const row = updates[at];
    if (!Number.isInteger(row) || row < 0 || row > filledCount || row >= rowCount)
      return `the order updates row ${row}`;
    if (row === filledCount) filledCount++;
  }
  return filledCount === rowCount ? undefined : `the order leaves row ${filledCount} empty`;
}
