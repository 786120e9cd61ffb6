// Turns a job as the user wrote it into one that can be stored.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type * as z from 'zod';
import { calendarName, type Job, jobSpec } from '#shared/job.ts';
import { UserError } from '../errors.ts';
import { calendarFor } from '../market/calendars/index.ts';
import { hostZone } from '../time/zones.ts';

export interface Problem {
  field: string;
  message: string;
}

export type Draft = { job: Job; problems: Problem[] } | { job: null; problems: Problem[] };

/** `replacing` is the job being edited, which lends its id and zone to a spec that names none. */
export function readDraft(spec: unknown, replacing?: Job): Draft {
  const parsed = jobSpec.safeParse(spec, { error: (issue) => (issue.input === undefined ? 'is missing' : undefined) });
  if (!parsed.success) return { job: null, problems: parsed.error.issues.map(toProblem) };

  const { id, symbol, calendar: named, timezone, ...rest } = parsed.data;
  const calendar = named ?? (replacing?.symbol === symbol ? replacing.calendar : calendarFor(symbol));
  if (!calendar) {
    const message = `cannot be told from "${symbol}"; choose one of ${calendarName.options.join(', ')}`;
    return { job: null, problems: [{ field: 'calendar', message }] };
  }
  const job = anchored({
    id: id ?? replacing?.id ?? idFrom(symbol),
    symbol,
    calendar,
    timezone: timezone ?? replacing?.timezone ?? hostZone(),
    ...rest,
  });
  return { job, problems: problemsWith(job, replacing) };
}

export function requireSound(draft: Draft): Job {
  if (draft.job && draft.problems.length === 0) return draft.job;
  const lines = draft.problems.map(({ field, message }) => `\n  ${field || 'job'}: ${message}`);
  throw new UserError(`The job is not valid, so nothing was changed:${lines.join('')}`);
}

function toProblem(issue: z.core.$ZodIssue): Problem {
  return { field: issue.path.join('.'), message: issue.message };
}

function idFrom(symbol: string): string {
  const words = symbol.toLowerCase().match(/[a-z0-9]+/g) ?? ['job'];
  return words.join('-');
}

/** The scheduler starts somewhere else, with another PATH, so both are fixed now. */
function anchored(job: Job): Job {
  const program = (spec: { cwd?: string; search_path?: string }): { cwd: string; search_path?: string } => ({
    cwd: absolute(spec.cwd ?? ''),
    search_path: spec.search_path ?? process.env.PATH,
  });
  const { agent, prices } = job;
  return {
    ...job,
    ...(job.context_file && { context_file: absolute(job.context_file) }),
    ...(prices.kind === 'csv' && { prices: { ...prices, path: absolute(prices.path) } }),
    ...(agent.kind === 'command' && { agent: { ...agent, ...program(agent) } }),
    ...(agent.kind === 'claude-code' && {
      agent: { ...agent, path: agent.path && absolute(agent.path), search_path: program(agent).search_path },
    }),
    actions: job.actions.map((action) => (action.kind === 'command' ? { ...action, ...program(action) } : action)),
  };
}

/** No shell stands between a job file and us, so `~` has not been expanded. */
function absolute(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, homedir));
}

const SECRET_ADDRESS = /^https:\/\/([\w.]*discord(app)?\.com\/api\/webhooks|hooks\.slack\.com|hc-ping\.com)\//i;

function problemsWith(job: Job, replacing: Job | undefined): Problem[] {
  const problems: Problem[] = [];
  const flag = (wrong: unknown, field: string, message: string): void => {
    if (wrong) problems.push({ field, message });
  };
  const { prices } = job;
  flag(replacing && job.id !== replacing.id, 'id', `cannot change from "${replacing?.id}"; add a new job instead`);
  flag(job.market && job.calendar.startsWith('X'), 'market', 'applies only to the weekdays and daily calendars');
  flag(
    job.agent.kind === 'rule' && prices.kind === 'none',
    'prices.kind',
    'cannot be none: the rule agent needs prices',
  );
  if (prices.kind === 'csv') {
    const found = statSync(prices.path, { throwIfNoEntry: false })?.isFile();
    flag(!found, 'prices.path', `there is no file at ${prices.path}; create it or correct the path`);
  }
  job.actions.forEach((action, index) => {
    const leaks =
      action.kind === 'webhook' && [action.url, action.undo_url].some((url) => SECRET_ADDRESS.test(url ?? ''));
    flag(leaks, `actions.${index}.url`, 'is a secret; store it with "nightdesk secret set" and name it in url_secret');
  });
  return problems;
}
