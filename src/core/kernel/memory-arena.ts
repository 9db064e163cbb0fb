// The kernel can reach only its own memory, which no garbage collector tidies, and nobody closes a simulation. So the
// arena is a cache: blocks are laid one after another round a ring, and one that is in the way is moved out to an
// ordinary buffer, which goes when its owner does. If the owner is still there, it moves back in when next used.
import { PendulumError } from '../basics/errors.js';
import { PROGRAM_ADDRESS, PROGRAM_BYTES } from './memory-layout.js';
import { memory, PAGE_BYTES } from './kernel.js';

const FIRST_ADDRESS = PROGRAM_ADDRESS + PROGRAM_BYTES;
const CACHE_LINE_BYTES = 64;

export interface Tenant {
  /** Its block is about to be given to another. */
  moveOut(): void;
}

export interface Block {
  readonly address: number;
  /** Nothing once the block is given up. */
  tenant: Tenant | undefined;
}

/** Those of the lap before that are still ahead, the nearest last; and those of this lap. */
let ahead: Block[] = [];
let behind: Block[] = [];
let nextAddress = FIRST_ADDRESS;
let returnedBytes = 0;

/** Its bytes are as they were left. `isReturn` tells that the tenant had been moved out. */
export function takeBlock(tenant: Tenant, wantedBytes: number, isReturn: boolean): Block {
  const bytes = CACHE_LINE_BYTES * Math.ceil(wantedBytes / CACHE_LINE_BYTES);
  if (isReturn) returnedBytes += bytes;
  // If much of a lap went to tenants that came back, the ring is too small for those in use.
  const isCrowded = 2 * returnedBytes > nextAddress - FIRST_ADDRESS;
  const fits = nextAddress + bytes <= memory.buffer.byteLength || (isCrowded && growsTo(nextAddress + bytes));
  if (!fits) beginLap();
  if (!growsTo(nextAddress + bytes))
    throw new PendulumError('RESOURCE_EXHAUSTED', `there is no memory or address space for ${bytes} bytes of bodies`);
  const block = { address: nextAddress, tenant };
  nextAddress += bytes;
  while (ahead.length > 0 && ahead[ahead.length - 1].address < nextAddress) ahead.pop()?.tenant?.moveOut();
  behind.push(block);
  return block;
}

function growsTo(endAddress: number): boolean {
  const missingBytes = endAddress - memory.buffer.byteLength;
  try {
    if (missingBytes > 0) memory.grow(Math.ceil(missingBytes / PAGE_BYTES));
    return true;
  } catch {
    return false;
  }
}

function beginLap(): void {
  ahead = ahead.concat(behind.reverse()).filter(({ tenant }) => tenant);
  behind = [];
  nextAddress = FIRST_ADDRESS;
  returnedBytes = 0;
}
