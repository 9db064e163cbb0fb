const [encoder, decoder] = [new TextEncoder(), new TextDecoder('utf-8', { ignoreBOM: true })];

export const utf8BytesOf = (text: string): number => encoder.encode(text).length;

/** Half a surrogate pair becomes the replacement character. */
export const wellFormed = (text: string): string => decoder.decode(encoder.encode(text));
