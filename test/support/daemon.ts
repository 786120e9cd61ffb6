import { expect, vi } from 'vitest';
import type { Decision } from '#shared/record.ts';
import type { nightdeskIn } from './nightdesk.ts';

export const PATIENTLY = { timeout: 90_000, interval: 500 };

/** A running `nightdesk daemon`, once it has said hello. */
export async function startDaemon(nightdesk: ReturnType<typeof nightdeskIn>, options = {}) {
  const child = nightdesk.start(['daemon'], options);
  let said = '';
  child.stderr.on('data', (chunk) => {
    said += chunk;
  });
  const says = (words: RegExp) => vi.waitFor(() => expect(said).toMatch(words), PATIENTLY);
  await says(/Watching/);
  return {
    child,
    says,
    /** Shows that it was still going, and returns the jobs that have a decision. */
    async stop() {
      expect(child.kill()).toBe(true);
      expect((await child).exitCode).toBe(0);
      expect(said).not.toMatch(/fault of its own/);
      return ((await nightdesk.list('decisions')) as Decision[]).map(({ job }) => job).sort();
    },
  };
}
