// Signing in and out.
import { TOKEN_ALLOWED, TOKEN_PATTERN } from '../../cluster/common/caller-identity.js';
import { messageOf } from '../../core/basics/errors.js';
import { byId, changeGuard, element, onClick, setText } from '../dom.js';
import { post } from '../link/gateway-link.js';
import { forgetTokens, hasToken, keepToken, onCopyForgotten } from '../link/token.js';
import type { LiveSession } from '../live-session.js';

const REASONS = {
  none: 'This cluster needs a token. Paste the one that you were given; only this tab keeps it.',
  refused: 'Your token no longer works: it was revoked, or its simulation was deleted. Paste another.',
};

export function mountSignIn(session: LiveSession): void {
  const reason = element('p');
  const dialog = signInDialog(reason);
  document.body.append(dialog);
  const leave = () => location.replace(location.pathname);
  byId('sign-out', HTMLElement).title = 'This browser forgets your token, and its copies of class links. Save first';
  onClick('sign-out', () => {
    forgetTokens();
    leave();
  });
  onCopyForgotten(leave);
  // Back would show the page as it was before a sign-out.
  addEventListener('pageshow', ({ persisted }) => persisted && hasToken() && location.reload());

  const whenRightsChange = changeGuard();
  session.onChange(() => {
    const { failure, grant, isConnected, isFromClassLink } = session;
    if (failure?.code === 'UNAUTHENTICATED' && !isFromClassLink && !dialog.open) {
      setText(reason, hasToken() ? REASONS.refused : REASONS.none);
      dialog.showModal();
    }
    whenRightsChange([grant?.access, isConnected].join(), () => (byId('sign-out', HTMLElement).hidden = !hasToken()));
  });
}

/** Signing in loads the page afresh, with its share link if it has one. */
function signInDialog(reason: HTMLElement): HTMLDialogElement {
  const input = element('input', { id: 'token', type: 'password', 'aria-label': 'Token', autocomplete: 'off' });
  const problem = element('p', { id: 'sign-in-problem', role: 'alert' });
  const form = element('form', { id: 'sign-in-form' }, element('button', { class: 'primary' }, 'Sign in'));
  input.setAttribute('form', form.id);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    signIn(input.value.trim()).catch((error: unknown) => (problem.textContent = `Not signed in: ${messageOf(error)}.`));
  });
  const title = element('h2', { id: 'sign-in-title' }, 'Sign in');
  const dialog = element('dialog', { id: 'sign-in', 'aria-labelledby': title.id }, title, reason, input, problem, form);
  // Nothing behind it would work.
  dialog.addEventListener('close', () => dialog.showModal());
  return dialog;
}

async function signIn(token: string): Promise<void> {
  if (!TOKEN_PATTERN.test(token)) throw new Error(`a token is ${TOKEN_ALLOWED}`);
  await post('GetAccess', {}, { token });
  keepToken(token);
  location.reload();
}
