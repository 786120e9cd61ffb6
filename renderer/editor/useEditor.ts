import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Job, JobOutlook } from '#shared/job.ts';
import { type Draft, type Form, isWithin, listProblems, type Problem, specsOf, valueAt, withValue } from './draft.ts';

/** What the core makes of a draft. With a list of symbols, `job` and `outlook` are those of the first. */
export interface Review {
  problems: Problem[];
  job: Job | null;
  outlook: JobOutlook | null;
}

export interface Editor {
  form: Form;
  review: Review | undefined;
  /** The user has tried to go on, so even untouched fields show their problems. */
  insisted: boolean;
  /** The draft's first job if the whole draft is sound; otherwise its problems are shown. */
  insist(): Promise<Job | null>;
}

async function reviewDraft(draft: Draft, editing: string | undefined): Promise<Review> {
  const reviews = await Promise.all(specsOf(draft).map((spec) => nightdesk.job.draft({ spec, editing })));
  const problems = [...listProblems(draft), ...reviews.flatMap((review) => review.problems)];
  const distinct = new Map(problems.map((problem) => [`${problem.field} ${problem.message}`, problem]));
  return { problems: [...distinct.values()], job: reviews[0]?.job ?? null, outlook: reviews[0]?.outlook ?? null };
}

export function useEditor(initial: Draft, editing: string | undefined): Editor {
  const [draft, setDraft] = useState(initial);
  const [insisted, setInsisted] = useState(false);
  const { data: review } = useQuery({
    queryKey: ['draft', editing, draft],
    queryFn: async () => ({ ...(await reviewDraft(draft, editing)), of: draft }),
    placeholderData: (earlier) => earlier,
    gcTime: 0,
  });
  const problem = (path: string): string | undefined => {
    // Judged by the draft that was reviewed, or a field's first letter would flash the complaint that it is empty.
    if (!review || (!insisted && String(valueAt(review.of, path) ?? '') === '')) return undefined;
    const message = review.problems.find(({ field }) => isWithin(field, path))?.message;
    return message && message.charAt(0).toUpperCase() + message.slice(1);
  };
  return {
    review,
    insisted,
    form: { draft, initial, problem, set: (path, value) => setDraft((before) => withValue(before, path, value)) },
    async insist() {
      const { problems, job } = await reviewDraft(draft, editing);
      setInsisted(problems.length > 0);
      return problems.length > 0 ? null : job;
    },
  };
}
