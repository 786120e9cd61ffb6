// Past nights, one after another, each as the agent would have met it when its window opened.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Bar, Context } from '#shared/context.ts';
import type { Job } from '#shared/job.ts';
import { assembleContext, type PastDecision } from '../context/assemble.ts';
import { read } from '../db/transaction.ts';
import type { Desk } from '../desk.ts';
import { marketViewer } from '../market/view.ts';
import { asOwner, type Claim, findClaim } from '../process/claims.ts';
import { pauseBeforeNextSend } from '../retry/backoff.ts';
import { type Aside, askAside } from '../runs/aside.ts';
import { windowOn } from '../schedule/windows.ts';
import { decidedNights, type Night, saveNights } from './stored.ts';

const YIELD_EVERY_MS = 8;
/** A paid call takes longer than this, so each is saved as it returns. */
const SAVE_EVERY_MS = 80;
const MOST_SETBACKS = 3;
const MOST_FAILURES_IN_A_ROW = 5;

export interface Course {
  id: string;
  claim: Claim;
  job: Job;
  bars: Bar[];
  /** The nights still to play. */
  dates: string[];
}

/** Plays until the nights run out, the desk stops, or going on would be pointless. */
export async function playNights(desk: Desk, course: Course): Promise<void> {
  const { id, claim } = course;
  const unsaved: Night[] = [];
  const save = (stoppedBecause?: string): Promise<boolean | null> =>
    asOwner(desk, claim, (tx) => {
      saveNights(tx, id, unsaved.splice(0));
      if (stoppedBecause) tx.run('UPDATE replays SET message = ? WHERE id = ?', stoppedBecause, id);
      return !findClaim(tx, claim.key)?.cancelled;
    });

  const nights = eachNight(desk, course);
  const [saveIsDue, turnIsOver] = [every(SAVE_EVERY_MS), every(YIELD_EVERY_MS)];
  for (let played = await nights.next(); ; played = await nights.next()) {
    if (played.done) return void (await save(played.value));
    unsaved.push(played.value);
    if (saveIsDue() && !(await save())) return;
    if (turnIsOver()) await nextTurn();
  }
}

/** True when asked at least `ms` after it was last true. */
function every(ms: number): () => boolean {
  let last = performance.now();
  return () => {
    if (performance.now() - last < ms) return false;
    last = performance.now();
    return true;
  };
}

/** Returns why it stopped early, if the user needs telling. */
async function* eachNight(desk: Desk, { id, job, bars, dates }: Course): AsyncGenerator<Night, string | undefined> {
  const viewAt = marketViewer(job, { bars });
  const decisions: PastDecision[] = read(desk, (db) => decidedNights(db, id));
  let move = decisions.findLast(({ decision }) => decision !== 'hold')?.decision;
  let failuresInARow = 0;

  for (const date of dates) {
    if (desk.stopping.aborted) return undefined;
    const window = windowOn(job, date);
    const now = window.opens_at;
    const market = viewAt(now);
    if (market.stale) {
      yield nightOf(date, now, { output: null }, `There was no bar for ${market.last_closed_day}.`);
      continue;
    }
    // The job's context_file holds today's news, so it stays out.
    const position = move === 'buy' ? 'long' : 'flat';
    const context = assembleContext(job, { decisions, position, now, window, status: 'open', market, bars });
    const said = await askPatiently(desk, job, context);
    if (!said.decision && desk.stopping.aborted) return undefined;
    if (said.failure?.kind === 'blocked' || mayPass(said)) return `Stopped at ${date}. ${said.failure?.message}`;
    yield nightOf(date, now, said, said.failure?.message ?? '');

    failuresInARow = said.decision ? 0 : failuresInARow + 1;
    if (failuresInARow === MOST_FAILURES_IN_A_ROW) {
      return `Stopped at ${date}, after ${failuresInARow} failures in a row. ${said.failure?.message}`;
    }
    if (!said.decision) continue;
    const { decision, reason, confidence } = said.decision;
    decisions.push({ session_date: date, decision, reason, confidence, written_at: now, voided_at: null });
    if (decision !== 'hold') move = decision;
  }
  return undefined;
}

async function askPatiently(desk: Desk, job: Job, context: Context): Promise<Aside> {
  for (let setbacks = 1; ; setbacks++) {
    const said = await askAside(desk, job, { context, correction: null });
    if (!mayPass(said) || setbacks > MOST_SETBACKS) return said;
    const pause = said.failure?.retryAfterMs ?? pauseBeforeNextSend(setbacks, desk.system.random());
    await desk.clock.sleep(pause, desk.stopping);
    if (desk.stopping.aborted) return said;
  }
}

/** The service gave no answer, which says nothing about the agent. Running out of time does. */
function mayPass({ failure, stopped }: Aside): boolean {
  return !stopped && (failure?.kind === 'offline' || failure?.kind === 'outage');
}

function nightOf(session_date: string, written_at: number, said: Aside, failure: string): Night {
  const { decision } = said;
  return {
    session_date,
    written_at,
    decision: decision?.decision ?? null,
    confidence: decision?.confidence ?? null,
    reason: decision?.reason ?? failure,
    extra: decision?.extra ? JSON.stringify(decision.extra) : null,
    model: decision?.model ?? null,
    input_tokens: said.inputTokens ?? null,
    output_tokens: said.outputTokens ?? null,
    cost_usd: said.costUsd ?? null,
  };
}
