import { UserError } from '../errors.ts';
import { readKeychain } from './keychain.ts';

export interface Secrets {
  /** From the environment, else the OS keychain. */
  find(name: string): Promise<string | undefined>;
  /** As `find`, but a missing secret is a UserError that says how to set it. */
  need(name: string): Promise<string>;
  inEnvironment(name: string): boolean;
  /** Makes an environment variable known to `redact`, though its name does not sound secret. */
  learn(name: string): void;
  /** Replaces each known secret with `[secret:NAME]`. All outside text passes through here before it is stored. */
  redact(text: string): string;
  /** The reverse of `redact`, for a stored command line that must run again. */
  restore(text: string): string;
}

const SOUNDS_SECRET = /(^|_)(KEY|KEY_ID|APIKEY|TOKEN|SECRET|PASSWORD|WEBHOOK(_URL)?)$|^(NTFY|HEALTHCHECK)_URL$/;
/** Anything shorter would match ordinary words. */
const SHORTEST_SECRET = 8;

export function openSecrets(env: NodeJS.ProcessEnv): Secrets {
  const known = new Map<string, string>();
  const remember = (name: string, value: string | undefined): void => {
    if (value && value.length >= SHORTEST_SECRET) known.set(value, name);
  };
  const learn = (name: string): void => remember(name, env[name]?.trim());
  for (const name of Object.keys(env)) {
    if (SOUNDS_SECRET.test(name) && name !== 'IDEMPOTENCY_KEY') learn(name);
  }

  const find = async (name: string): Promise<string | undefined> => {
    const value = env[name]?.trim() || (await readKeychain(name));
    remember(name, value);
    return value;
  };

  return {
    find,
    learn,
    async need(name) {
      const value = await find(name);
      if (value) return value;
      throw new UserError(
        `The secret ${name} is not set, or the keychain is locked. Run "nightdesk secret set ${name}", or put it in the environment.`,
      );
    },
    inEnvironment: (name) => Boolean(env[name]?.trim()),
    redact(text) {
      let clean = text;
      for (const [value, name] of known) clean = clean.replaceAll(value, `[secret:${name}]`);
      return clean;
    },
    restore: (text) => text.replace(/\[secret:(\w+)\]/g, (mark, name: string) => env[name] ?? mark),
  };
}
