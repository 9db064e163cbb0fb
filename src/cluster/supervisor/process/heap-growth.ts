import { setFlagsFromString } from 'node:v8';

/**
 * Lets each heap of this process triple between full collections. Once a daemon has been idle, V8 leaves it some 8 MB of
 * room and counts short-lived buffers against that, so a stream of flights would set off a full collection every few windows.
 */
export function leaveRoomForBuffers(): void {
  setFlagsFromString('--heap-growing-percent=200');
}
