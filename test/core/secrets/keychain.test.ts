import { expect, onTestFinished, test, vi } from 'vitest';
import { readKeychain } from '#core/secrets/keychain.ts';

// The real keychain is tested in test/process/secrets.test.ts, where there is no screen for it to ask on.
vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    getPassword = () => new Promise(() => {});
  },
}));

test('a prompt to unlock the keychain that nobody answers does not hold up the night', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const reading = readKeychain('MINE');
  await vi.advanceTimersByTimeAsync(30_000);
  expect(await reading).toBeUndefined();
});
