/** At most `length` characters, never cutting one in half. Redact first: half a secret is not recognised. */
export function clip(text: string, length: number): string {
  const characters = [...text.slice(0, 2 * length + 1)];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

/** Outside text, made fit to quote in a one-line message. */
export function excerpt(text: string): string {
  return clip(text.replace(/\s+/g, ' ').trim(), 300);
}

/** The value that the text holds, or undefined if it is not JSON. */
export function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
