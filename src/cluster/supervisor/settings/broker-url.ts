import * as z from 'zod';

export const BROKER_URL_ALLOWED = 'a URL such as mqtt://127.0.0.1:1883 (mqtt, mqtts, ws or wss)';

/** Gives the user and the password percent-encoded, which is the only form that the MQTT client can read. */
export const brokerUrl = z
  .string()
  .transform((text) => withLoginEncoded(text.trim()))
  .pipe(z.url({ protocol: /^(mqtts?|wss?)$/, hostname: /^[^%]+$/ }));

/** People paste a password as it is, so it reaches to the last @, whatever it holds. */
function withLoginEncoded(text: string): string {
  // But a URL that is valid as it stands may have an @ after its address: in a WebSocket's path or query, or a client id.
  const upToAddress = /^wss?:\/\/[^/?#]*(?=[/?])|^.*?(?=\/?\?clientId=)/i;
  const head = (URL.canParse(text) && upToAddress.exec(text)?.[0]) || text;
  const parts = /^(\w+:\/\/)([^:]*)(?::(.*))?@([^@]*)$/s.exec(head);
  if (!parts) return text;
  const [, scheme, user, password = '', address] = parts;
  return `${scheme}${encoded(user)}${password && `:${encoded(password)}`}@${address}${text.slice(head.length)}`;
}

/** What is not valid percent-encoding is meant as it stands. */
function encoded(text: string): string {
  try {
    return encodeURIComponent(decodeURIComponent(text));
  } catch {
    return encodeURIComponent(text);
  }
}
