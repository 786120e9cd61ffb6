import { join } from 'node:path';
import type { AgentSpec } from '#shared/agent.ts';
import type { Job } from '#shared/job.ts';
import type { Source } from '#shared/record.ts';
import type { Agent } from './agents/agent.ts';
import { openStore, type Store } from './db/store.ts';
import { defaultHome } from './home.ts';
import type { Prices } from './market/market.ts';
import { type System, thisSystem } from './process/system.ts';
import { openSecrets, type Secrets } from './secrets/secrets.ts';
import type { Destinations } from './steps/destination.ts';
import { type Clock, systemClock } from './time/clock.ts';

/** The outside world that a night depends on. Each part loads when first needed. */
export interface Adapters {
  agent(kind: AgentSpec['kind']): Promise<Agent>;
  prices(job: Job, now: number, signal?: AbortSignal): Promise<Prices>;
  destinations(): Promise<Destinations>;
}

/** All that the engine is handed. The app, the CLI, the demo and the simulation differ only in this. */
export interface Desk {
  home: string;
  source: Source;
  store: Store;
  clock: Clock;
  system: System;
  adapters: Adapters;
  secrets: Secrets;
  /** Progress and faults, for a person to read. */
  log(message: string): void;
  /** Aborts when work under way should stop. */
  stopping: AbortSignal;
  /** Previews are stored nowhere, so those under way are kept here, by job. */
  previews: Map<string, { output(): string; cancel(): void }>;
  close(): void;
}

export type DeskOptions = Pick<Desk, 'source'> &
  Partial<Pick<Desk, 'home' | 'clock' | 'system' | 'log'>> & { adapters?: Partial<Adapters>; env?: NodeJS.ProcessEnv };

const adapters: Adapters = {
  agent: async (kind) => (await import('./agents/index.ts')).loadAgent(kind),
  prices: async (job, now, signal) => (await import('./market/prices.ts')).loadPrices(job, now, signal),
  destinations: async () => (await import('./steps/destinations/index.ts')).destinations,
};

export function openDesk(options: DeskOptions): Desk {
  const home = options.home ?? defaultHome();
  const store = openStore(join(home, 'nightdesk.db'));
  const secrets = openSecrets(options.env ?? process.env);
  const closing = new AbortController();
  return {
    home,
    source: options.source,
    store,
    clock: options.clock ?? systemClock,
    system: options.system ?? thisSystem,
    adapters: { ...adapters, ...options.adapters },
    secrets,
    log: (message) => options.log?.(secrets.redact(message)),
    stopping: closing.signal,
    previews: new Map(),
    close() {
      closing.abort('shutdown');
      store.close();
    },
  };
}

/** The same desk, for work that also stops when `signal` aborts. */
export function stoppedBy(desk: Desk, signal: AbortSignal): Desk {
  return { ...desk, stopping: AbortSignal.any([desk.stopping, signal]) };
}
