import { byId, onClick } from '../dom.js';
import { storage } from '../storage.js';
import type { Shortcut } from './keyboard-shortcuts.js';

const STORAGE_KEY = 'pendulum-theme';

export function mountTheme(): Shortcut[] {
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
  let choice = storage()?.getItem(STORAGE_KEY);
  const isDark = () => (choice ? choice === 'dark' : systemIsDark.matches);
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? 'dark' : 'light';
    byId('theme', HTMLElement).textContent = isDark() ? 'Light' : 'Dark';
  };
  const toggle = () => {
    choice = isDark() ? 'light' : 'dark';
    storage()?.setItem(STORAGE_KEY, choice);
    apply();
  };
  systemIsDark.addEventListener('change', apply);
  onClick('theme', toggle);
  apply();
  return [{ label: 'T', meaning: 'Light or dark', keys: { t: toggle } }];
}
