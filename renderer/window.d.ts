import type { Bridge } from '#shared/bridge.ts';

declare global {
  /** `window.nightdesk`, the only way out of the page. */
  var nightdesk: Bridge;
}
