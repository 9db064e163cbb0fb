import { type Grant, TOKEN_ALLOWED, TOKEN_PATTERN } from '../../model/access.js';
import { isDenial, messageOf } from '../../model/errors.js';
import { byId, element } from '../dom.js';
import { post } from '../gateway-link.js';
import { forgetToken, hasToken, keepToken, tokenRefusals } from '../token.js';

/** Resolves once the page may call the gateway. Signing in loads the page afresh, with its share link if it has one. */
export async function mountSignIn(): Promise<void> {
  const dialog = signInDialog();
  document.body.append(dialog);
  tokenRefusals.addEventListener('refusal', () => dialog.open || dialog.showModal());
  if (!hasToken()) {
    await post('GetAccess', {}).catch((error: unknown) => isDenial(error) && new Promise(() => undefined));
    return;
  }
  const signOut = element('button', { id: 'sign-out' }, 'Sign out');
  signOut.addEventListener('click', () => {
    forgetToken();
    location.reload();
  });
  byId('theme', HTMLElement).before(signOut);
  const grant = await post('GetAccess', {}).catch(() => undefined);
  if (grant) pointAddressAt(grant);
  if (grant?.access === 'read')
    byId('connection', HTMLElement).after(element('span', { id: 'read-only', class: 'pill' }, 'Read-only'));
}

function signInDialog(): HTMLDialogElement {
  const input = element('input', { id: 'token', type: 'password', 'aria-label': 'Token', autocomplete: 'off' });
  const problem = element('p', { id: 'sign-in-problem', role: 'alert' });
  const form = element('form', { id: 'sign-in-form' }, element('button', { class: 'primary' }, 'Sign in'));
  input.setAttribute('form', form.id);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    signIn(input.value.trim()).catch((error: unknown) => {
      forgetToken();
      problem.textContent = `Not signed in: ${messageOf(error)}.`;
    });
  });
  const dialog = element(
    'dialog',
    { id: 'sign-in', 'aria-labelledby': 'sign-in-title' },
    element('h2', { id: 'sign-in-title' }, 'Sign in'),
    element('p', {}, 'This cluster needs a valid token. Paste the one that you were given; only this tab keeps it.'),
    input,
    problem,
    form,
  );
  // Nothing behind it would work.
  dialog.addEventListener('close', () => dialog.showModal());
  return dialog;
}

async function signIn(token: string): Promise<void> {
  if (!TOKEN_PATTERN.test(token)) throw new Error(`a token is ${TOKEN_ALLOWED}`);
  keepToken(token);
  pointAddressAt(await post('GetAccess', {}));
  location.reload();
}

function pointAddressAt({ simulation }: Grant): void {
  if (simulation) history.replaceState(null, '', `?simulation=${encodeURIComponent(simulation)}${location.hash}`);
}
