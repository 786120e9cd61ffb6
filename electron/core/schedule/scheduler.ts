// Wakes the reconciler in real time. node-cron only rings the bell: what is due follows from the record and the clock.
import { type ScheduledTask, schedule } from 'node-cron';
import { backUpIfDue } from '../data/backup.ts';
import { watchChanges } from '../db/changes.ts';
import { transact, UNFLUSHED } from '../db/transaction.ts';
import type { Desk } from '../desk.ts';
import { messageOf } from '../errors.ts';
import { MINUTE, SECOND } from '../time/units.ts';
import { reportPresence } from './presence.ts';
import { createReconciler, type Reconciler } from './reconciler.ts';

const HEARTBEAT = '*/30 * * * * *';
/** How soon another process's commit is noticed. Any sooner would be most of the CPU that a waiting app uses. */
const WATCH_EVERY = 2 * SECOND;

export interface SchedulerListeners {
  /** By default a fault is logged. */
  onFault?(error: unknown): void;
  /** The record has been settled: at once for what the scheduler does, within two seconds for another's commit. */
  onSettled?(): void;
}

export function startScheduler(desk: Desk, listeners: SchedulerListeners = {}): Reconciler {
  const { onFault = (error) => desk.log(messageOf(error)), onSettled } = listeners;
  let alarm: { second: number; task: ScheduledTask } | undefined;
  let backingUp: Promise<void> | undefined;

  // Timers stand still during sleep, so an alarm is set only when it is near. The heartbeat brings it near.
  function setAlarm(at: number): void {
    onSettled?.();
    const second = Math.ceil(at / SECOND) * SECOND;
    if (alarm?.second === second) return;
    void alarm?.task.destroy();
    const near = second - desk.clock.now() < MINUTE - SECOND;
    alarm = near ? { second, task: ring(`${new Date(second).getUTCSeconds()} * * * * *`, reconciler.wake) } : undefined;
    if (second <= desk.clock.now()) setImmediate(reconciler.wake);
  }

  function beat(): void {
    transact(desk, (tx) => reportPresence(tx, desk.system.pid), UNFLUSHED).catch(onFault);
    reconciler.wake();
    backingUp ??= backUpIfDue(desk)
      .catch(onFault)
      .finally(() => {
        backingUp = undefined;
      });
  }

  const reconciler = createReconciler(desk, { setAlarm, onFault });
  const heartbeat = ring(HEARTBEAT, beat);
  const unwatch = watchChanges(desk, WATCH_EVERY, reconciler.wake);
  beat();
  return {
    ...reconciler,
    async stop() {
      unwatch();
      void heartbeat.destroy();
      await Promise.all([reconciler.stop(), backingUp]);
      void alarm?.task.destroy();
    },
  };
}

/** Does all that is due now and waits for it, but does not sit out a backoff. */
export async function tick(desk: Desk): Promise<void> {
  const faults: unknown[] = [];
  const scheduler = startScheduler(desk, { onFault: (error) => faults.push(error) });
  await scheduler.idle();
  await scheduler.stop();
  if (faults.length > 0) throw faults[0];
}

/** node-cron drops a tick that it finds late. Late is better than never here. */
function ring(pattern: string, wake: () => void): ScheduledTask {
  const task = schedule(pattern, wake, { timezone: 'UTC', suppressMissedWarning: true });
  task.on('execution:missed', wake);
  return task;
}
