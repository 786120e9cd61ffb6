import { setImmediate as everyPromiseSettled } from 'node:timers/promises';

/** Far more than any history needs, so a busy loop fails rather than hangs. */
const MOST_TIMERS = 100_000;

/** Timers count waking time. The wall clock moves with it, and also by itself: in sleep, and when it is set. */
export class VirtualTime {
  awake = 0;
  wall: number;
  /** Latest first. */
  #timers: { at: number; ring(): void }[] = [];
  #rung = 0;

  constructor(wall: number) {
    this.wall = wall;
  }

  /** Returns the way to cancel it. */
  after(ms: number, ring: () => void) {
    const timer = { at: this.awake + Math.max(0, Math.ceil(ms)), ring };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return () => {
      const index = this.#timers.indexOf(timer);
      if (index >= 0) this.#timers.splice(index, 1);
    };
  }

  /** Rings one timer at a time, and lets all that it sets off come to rest before the next. */
  async pass(ms: number) {
    const until = this.awake + ms;
    for (;;) {
      await everyPromiseSettled();
      const next = this.#timers.at(-1);
      const step = Math.min(next?.at ?? until, until) - this.awake;
      this.awake += step;
      this.wall += step;
      if (!next || next.at > until) return;
      if (++this.#rung > MOST_TIMERS) throw new Error('The engine never comes to rest.');
      this.#timers.pop()?.ring();
    }
  }
}
