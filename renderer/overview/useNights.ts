import { type UseQueryResult, useQueries } from '@tanstack/react-query';
import type { Grid, Night } from '#shared/dashboard.ts';
import { blockOf, blockQuery } from './calendar.ts';

export interface Nights {
  at(job: string, date: string): Night | undefined;
  error: Error | null;
}

/** The nights of the dates in view, read a block at a time. */
export function useNights(dates: string[], today: string): Nights {
  const blocks = new Set(dates.map((date) => blockOf(date, today)));
  return useQueries({ queries: [...blocks].map((block) => blockQuery(block, today)), combine: index });
}

function index(blocks: UseQueryResult<Grid>[]): Nights {
  const nights = new Map<string, Night>();
  for (const night of blocks.flatMap(({ data }) => data?.nights ?? [])) {
    nights.set(`${night.job}/${night.session_date}`, night);
  }
  return {
    at: (job, date) => nights.get(`${job}/${date}`),
    error: blocks.find(({ error }) => error)?.error ?? null,
  };
}
