// The main thread answers these, so they wait for no worker and no disk, and work for a simulation that is gone.
import * as z from 'zod';
import { sourceIn } from '../../interlock/emergency-latch.js';
import { STOP_ID_PATTERN } from '../../interlock/messages.js';
import { refusal } from '../../../core/basics/errors.js';
import { textMatching } from '../../../core/scenario/input-checks.js';
import { defineRegistryCall, type RegistryContext } from './define-main-thread-call.js';

function requireKnown({ name, holds, registry }: RegistryContext): void {
  if (!holds.knows(name)) registry.get(name);
}

export const EMERGENCY_CALLS = {
  EmergencyStop: defineRegistryCall(
    'control',
    { source: z.string({ error: 'text' }).optional() },
    (request, context) => {
      requireKnown(context);
      return { hold: context.holds.stop(context.name, sourceIn(request.source)) };
    },
  ),

  Release: defineRegistryCall(
    'control',
    { stopId: textMatching(STOP_ID_PATTERN, 'the id of the emergency stop, such as "17-4"') },
    ({ stopId }, context) => {
      const { name, holds } = context;
      requireKnown(context);
      const reason = holds.release(name, stopId);
      const hold = holds.holdOf(name);
      if (reason !== undefined || !hold) throw refusal(`the release does not count: ${reason ?? ''}`);
      return { hold };
    },
  ),
};
