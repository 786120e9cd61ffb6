import { powerSaveBlocker } from 'electron';
import type { Status } from '#shared/dashboard.ts';
import type { Preferences } from './preferences.ts';

/** Returns the function that keeps the computer awake during a run, and while waiting for one if the user asks. */
export function createWakeLock(preferences: Preferences): (status: Status) => void {
  let blocker: number | undefined;
  return (status) => {
    const running = status.jobs.some((job) => job.current?.running);
    const waiting = preferences.get().stay_awake && status.next_deadline !== null;
    if (running || waiting) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  };
}
