import type { LiveSession } from '../../live-session.js';
import './cluster.css';
import { daemonList } from './daemon-list.js';
import { card } from '../card-elements.js';
import { interlockView } from './interlock-card.js';

export function mountCluster(root: HTMLElement, session: LiveSession): void {
  const interlock = interlockView();
  root.append(card('cluster-card', 'Cluster', daemonList(session), interlock.view));
  // Not throttled: a phase may last for one state only.
  const update = () => {
    if (session.state) interlock.update(session.state, session.collisions);
  };
  session.onChange(update);
  update();
}
