import type { AsyncEntry } from '@napi-rs/keyring';

async function entryFor(name: string): Promise<AsyncEntry> {
  const keyring = await import('@napi-rs/keyring');
  // Without this, Linux falls back to kernel memory, which is lost at the next boot.
  return new keyring.AsyncEntry('Nightdesk', name, { linux: { store: 'secret-service' } });
}

/** A computer with no keychain holds no secrets in one. */
export async function readKeychain(name: string): Promise<string | undefined> {
  try {
    return (await (await entryFor(name)).getPassword()) ?? undefined;
  } catch {
    return undefined;
  }
}
