import type { News } from '../../../../core/engine/reports/pending-news.js';
import { describePair } from '../../../../core/model/state-types.js';
import type { BoundedLog } from '../../logging/bounded-log.js';

export function logNews(log: BoundedLog, simulation: string, { collisions, warnings, events }: News): void {
  for (const warning of warnings) log.warn(warning, { simulation });
  for (const { id, status, reason } of events)
    if (status === 'failed') log.warn(`event ${id} failed: ${reason ?? ''}`, { simulation });
  // A large scene flat out has a hundred thousand a second, so those that are left out are not even put into words.
  for (const collision of collisions) {
    if (!log.admits('collision', simulation)) continue;
    const { time, pendulum, otherPendulum, obstacle, cart, limit, point } = collision;
    const where = `(${point.x.toFixed(3)}, ${point.y.toFixed(3)}) cm`;
    const fields = {
      simulation,
      time,
      pendulum,
      otherPendulum,
      obstacle,
      cart,
      ...(limit && { limit }),
      x: point.x,
      y: point.y,
    };
    log.output.info(`collision of ${describePair(collision)} at ${where}, ${time} s`, fields);
  }
}
