import type { AsyncEntry } from '@napi-rs/keyring';
import { messageOf, UserError } from '../errors.ts';

const SERVICE = 'Nightdesk';

/** A computer with no keychain holds no secrets in one. */
export function readKeychain(name: string): Promise<string | undefined> {
  return withEntry(name, async (entry) => (await entry.getPassword()) ?? undefined).catch(() => undefined);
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
