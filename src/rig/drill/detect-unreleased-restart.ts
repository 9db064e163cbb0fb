import { compareStopIds } from '../../cluster/interlock/messages.js';

/** Of one simulation. */
interface Watched {
  /** The latest that a device has heard. */
  emergencyStopId?: string;
  /** By the id that a release has named: whether a start has followed it. */
  releases: Map<string, boolean>;
  startsUnderWay: number;
}

/** Finds each restart that devices hear after an emergency stop, and that no release and start had asked for. */
export class RestartWatch {
  readonly violations = new Set<string>();
  private readonly simulations = new Map<string, Watched>();

  hearEmergencyStop(simulation: string, stopId: string): void {
    const watched = this.of(simulation);
    if (compareStopIds(stopId, watched.emergencyStopId ?? '0-0') > 0) watched.emergencyStopId = stopId;
  }

  hearRestart(simulation: string, stopId: string): void {
    const { emergencyStopId, releases } = this.of(simulation);
    if (emergencyStopId === undefined || compareStopIds(stopId, emergencyStopId) < 0) return;
    // A later stop may have taken its place, and is then the one to release.
    const fitting = [...releases].filter(([releasedId]) => compareStopIds(releasedId, emergencyStopId) >= 0);
    if (fitting.some(([, isStarted]) => isStarted)) return;
    const missing = fitting.length > 0 ? 'start' : 'release';
    this.violations.add(
      `the devices of ${simulation} were restarted after the emergency stop ${emergencyStopId}, with no ${missing}`,
    );
  }

  /** Call before it is sent. */
  noteRelease(simulation: string, stopId: string): void {
    const { releases, startsUnderWay } = this.of(simulation);
    releases.set(stopId, releases.get(stopId) === true || startsUnderWay > 0);
  }

  /** Call before it is sent, and call the result once it has been answered. */
  noteStart(simulation: string): () => void {
    const watched = this.of(simulation);
    for (const stopId of watched.releases.keys()) watched.releases.set(stopId, true);
    watched.startsUnderWay++;
    return () => {
      watched.startsUnderWay--;
    };
  }

  private of(simulation: string): Watched {
    const watched = this.simulations.get(simulation) ?? { releases: new Map<string, boolean>(), startsUnderWay: 0 };
    this.simulations.set(simulation, watched);
    return watched;
  }
}
