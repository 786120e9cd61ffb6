import { secretsNamedBy } from '#shared/secrets.ts';
import { read } from '../db/transaction.ts';
import type { Desk } from '../desk.ts';
import { fromEachJob } from '../jobs/stored.ts';

/** Each secret that a job still in use needs. */
export function secretsNeeded(desk: Desk): { name: string; job: string }[] {
  return read(desk, (db) =>
    fromEachJob(db, ({ id, state, spec }) =>
      state === 'archived' ? [] : secretsNamedBy(spec).map((name) => ({ name, job: id })),
    ),
  );
}

/** A program inherits our environment and may print it, so before one starts, `redact` must know all that is secret there. */
export function learnSecrets(desk: Desk): void {
  for (const { name } of secretsNeeded(desk)) desk.secrets.learn(name);
}
