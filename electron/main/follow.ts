import { call, type Desk, messageOf, watchChanges } from '#core';
import type { Status } from '#shared/dashboard.ts';
import type { Notifier } from './notifications.ts';
import type { Dashboard } from './window.ts';

const WATCHED_MS = 40;
const UNWATCHED_MS = 500;
/** The window has the first turn at a change, and a burst of commits costs the tray one query. */
const SETTLE_MS = 100;

/** Keeps the window, the notifications and each follower of the status up with the record, whoever writes to it. */
export function followRecord(
  desk: Desk,
  dashboard: Dashboard,
  notifier: Notifier,
  followers: ((status: Status) => void)[],
): { refresh(): void; stop(): void } {
  let settling: NodeJS.Timeout | undefined;
  const settle = async (): Promise<void> => {
    settling = undefined;
    const status = await call(desk, 'status.get', {}).catch(unreadable);
    for (const follow of followers) follow(status);
    notifier.showPending();
  };
  const refresh = (): void => {
    dashboard.refresh();
    settling ??= setTimeout(settle, SETTLE_MS);
  };

  let unwatch = (): void => {};
  const watch = (): void => {
    unwatch();
    unwatch = watchChanges(desk, dashboard.inView() ? WATCHED_MS : UNWATCHED_MS, refresh);
    refresh(); // For a commit that fell between the two watchers.
  };
  watch();
  dashboard.events.on('view', watch);

  return {
    refresh,
    stop() {
      dashboard.events.off('view', watch);
      unwatch();
      clearTimeout(settling);
    },
  };
}

/** A record that cannot be read must never leave the tray green. */
function unreadable(error: unknown): Status {
  return {
    now: new Date().toISOString(),
    level: 'problem',
    verdict: messageOf(error),
    scheduler: { alive: false, last_seen: null },
    next_deadline: null,
    alerts: [],
    alert_count: 0,
    jobs: [],
  };
}
