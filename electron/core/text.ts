import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** As a browser would: UTF-8 unless a byte order mark says UTF-16. Broken bytes become U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
