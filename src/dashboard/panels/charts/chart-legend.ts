// A chart's curves by name. A tap hides one, and another brings it back.
import type { BodyId } from '../../../core/model/control-loop-types.js';
import { changeGuard, element } from '../../dom.js';
import { swatch } from '../card-elements.js';

export interface Owner {
  id: BodyId;
  /** Which of the palette's colours it has. */
  colour: number;
}

export class Legend {
  readonly root = element('span', { class: 'panel-legend', role: 'group', 'aria-label': 'Curves' });
  readonly #hiddenIds = new Set<BodyId>();
  readonly #whenOwnersChange = changeGuard();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  isShown(id: BodyId): boolean {
    return !this.#hiddenIds.has(id);
  }

  /** `scene` is anything that differs for another scene, whose curves all begin on show. */
  update(owners: Owner[], unchartedCount: number, scene: string): void {
    this.#whenOwnersChange(JSON.stringify([owners, unchartedCount, scene]), () => {
      this.#hiddenIds.clear();
      const buttons = owners.length > 1 ? owners.map((owner) => this.#buttonFor(owner)) : [];
      const rest = element('span', { title: 'Pick one in the scene to chart it' }, `+ ${unchartedCount} more`);
      this.root.replaceChildren(...buttons, unchartedCount > 0 ? rest : '');
    });
  }

  #buttonFor({ id, colour }: Owner): HTMLElement {
    const label = typeof id === 'number' ? `Pendulum ${id}` : id;
    const attributes = {
      type: 'button',
      'aria-label': label,
      'aria-pressed': 'true',
      title: 'Hide or show this curve',
    };
    const button = element('button', attributes, swatch(colour), String(id));
    button.addEventListener('click', () => {
      if (!this.#hiddenIds.delete(id)) this.#hiddenIds.add(id);
      button.ariaPressed = String(this.isShown(id));
      this.#onChange();
    });
    return button;
  }
}
