// A student's changes, in the fragment of the page's own address.
import * as z from 'zod';
import type { ScenarioFile } from '../../../core/scenario/file/scenario-file.js';
import type { SharedLink } from '../../controls/share.js';
import type { SceneHistory } from '../../editing/scene-history.js';
import { pack, unpack } from '../../link/share-code.js';
import { pageMode } from '../../page-mode.js';
import { fileOfSceneLink, sceneLinkOf } from './scene-link.js';
import { fileOfSliderLink, sliderLinkOf, sliderLinkSchema } from './slider-link.js';

const MARK = '#changes=';
const changesSchema = z.union([z.string(), sliderLinkSchema]);

export const holdsChanges = (link: string): boolean => link.includes(MARK);

export async function linkToChanges(history: SceneHistory): Promise<SharedLink> {
  const { scenario, memory } = await history.read();
  const code = await pack(pageMode.isLocked ? sliderLinkOf(scenario) : sceneLinkOf(scenario, memory));
  const what = pageMode.isLocked ? 'with the sliders as you have set them' : 'with your scene';
  const isHosted = location.protocol.startsWith('http');
  // A page that was written straight into a frame has no address.
  const address = isHosted || location.protocol === 'file:' ? location.href.split('#')[0] : '';
  return [
    address + MARK + code,
    isHosted
      ? `Whoever opens the link gets this page ${what}.`
      : `This page is not on a website. Whoever has their own copy of it can open that and paste this link onto it, to get it ${what}.`,
  ];
}

export async function fileOfLink(link: string): Promise<ScenarioFile> {
  const changes = await unpack(link.slice(link.indexOf(MARK) + MARK.length).trim())
    .then((value) => changesSchema.parse(value))
    .catch(() => {
      throw new Error('it is damaged or cut short; ask for it again');
    });
  if (typeof changes !== 'string') return fileOfSliderLink(changes);
  if (pageMode.isLocked) throw new Error('it changes more than the sliders, and this page is locked');
  return fileOfSceneLink(changes);
}
