import { type Desk, demoHome, openDesk, playDemo, startScheduler, watchChanges } from '#core';
import { WATCH_MS } from './follow.ts';
import type { Dashboard } from './window.ts';

/** A second desk, on a data folder of its own, that the window can be turned to. It raises no notifications. */
export interface Demo {
  desk(): Desk | undefined;
  enter(): Promise<void>;
  leave(): Promise<void>;
}

export function createDemo(real: Desk, dashboard: Dashboard): Demo {
  let live: { desk: Desk; stop(): Promise<void> } | undefined;
  let queue = Promise.resolve();

  const inTurn = (change: () => Promise<void>) => (): Promise<void> => {
    const done = queue.then(change).then(dashboard.refresh);
    queue = done.catch(() => {});
    return done;
  };

  return {
    desk: () => live?.desk,
    enter: inTurn(async () => {
      if (live) return;
      await playDemo(demoHome());
      const desk = openDesk({ home: demoHome(), source: 'scheduler', log: (line) => real.log(`Demo: ${line}`) });
      const scheduler = startScheduler(desk);
      const unwatch = watchChanges(desk, WATCH_MS, dashboard.refresh);
      live = {
        desk,
        async stop() {
          unwatch();
          await scheduler.stop();
          desk.close();
        },
      };
    }),
    leave: inTurn(async () => {
      const leaving = live;
      live = undefined;
      await leaving?.stop();
    }),
  };
}
