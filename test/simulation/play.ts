import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openStore } from '#core/db/store.ts';
import { transact } from '#core/db/transaction.ts';
import { settle } from '#core/schedule/settle.ts';
import { DAY } from '#core/time/units.ts';
import { audit } from './audit.ts';
import type { History } from './history.ts';
import { add, makeMove } from './moves.ts';
import { SimulatedProcess } from './process.ts';
import { startScheduler } from './scheduler.ts';
import { World } from './world.ts';

/** Lives through one history on a database of its own, then lets the machine recover, and audits it. */
export async function play(history: History) {
  const folder = mkdtempSync(join(tmpdir(), 'nightdesk-simulation-'));
  const world = new World(openStore(join(folder, 'nightdesk.db')), history);
  const user = new SimulatedProcess(world, 'app', true);
  const startedAt = world.now;
  try {
    for (const job of world.jobs) await add(world, user.desk, job);
    startScheduler(world);
    for (const move of history.moves) await makeMove(world, user.desk, move);
    await recover(world);
    await transact(user.desk, settle);
    await audit(world, user.desk, startedAt);
  } catch (error) {
    user.report(error);
  } finally {
    world.store.close();
    rmSync(folder, { recursive: true });
  }
  return world;
}

async function recover(world: World) {
  world.odds = { commit: 0, agent: 0, receiver: 0 };
  await world.time.pass(1000);
  startScheduler(world);
  await world.time.pass(DAY + 7 * 60_000);
  // Long enough for what opened at the last moment to have finished.
  while (world.store.read((db) => db.get('SELECT 1 FROM claims')) && world.violations.length === 0)
    await world.time.pass(60_000);
}
