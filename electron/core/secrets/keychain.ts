import type { AsyncEntry } from '@napi-rs/keyring';
import { messageOf, UserError } from '../errors.ts';
import { systemClock } from '../time/clock.ts';
import { SECOND } from '../time/units.ts';

const SERVICE = 'Nightdesk';
/** A locked keychain asks for its password and waits, and at night nobody answers. */
const UNLOCK_PATIENCE = 25 * SECOND;

/** A computer with no keychain holds no secrets in one. */
export async function readKeychain(name: string): Promise<string | undefined> {
  const over = new AbortController();
  const value = await Promise.race([
    withEntry(name, (entry) => entry.getPassword()).catch(() => null),
    systemClock.sleep(UNLOCK_PATIENCE, over.signal),
  ]);
  over.abort();
  return value ?? undefined;
}

export async function namesInKeychain(): Promise<string[]> {
  try {
    const { findCredentialsAsync } = await import('@napi-rs/keyring');
    return (await findCredentialsAsync(SERVICE)).map(({ account }) => account);
  } catch {
    return [];
  }
}

export function writeKeychain(name: string, value: string): Promise<void> {
  return withEntry(name, (entry) => entry.setPassword(value));
}

/** False if it was not there. */
export function removeFromKeychain(name: string): Promise<boolean> {
  return withEntry(name, (entry) => entry.deleteCredential());
}

async function withEntry<Result>(name: string, work: (entry: AsyncEntry) => Promise<Result>): Promise<Result> {
  try {
    const keyring = await import('@napi-rs/keyring');
    // Without this, Linux falls back to kernel memory, which is lost at the next boot.
    return await work(new keyring.AsyncEntry(SERVICE, name, { linux: { store: 'secret-service' } }));
  } catch (cause) {
    throw new UserError(
      `The keychain is locked or missing, so nothing was changed. Unlock it (on Linux, install GNOME Keyring or KWallet), or keep ${name} in the environment instead. The system said: ${messageOf(cause)}`,
      { cause },
    );
  }
}
