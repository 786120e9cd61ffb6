import { useQuery } from '@tanstack/react-query';
import { MoonStar } from 'lucide-react';
import type { ReactNode } from 'react';
import type { JobRecord } from '#shared/job.ts';
import { jobsQuery } from '../app/queries.ts';
import { href } from '../app/route.ts';
import { Select } from '../ui/fields.tsx';
import { Empty, Loaded } from '../ui/states.tsx';

/** With `all`, the empty value stands for every job. */
export function JobSelect(props: { value: string; onChange: (id: string) => void; all?: boolean }): ReactNode {
  const jobs = useQuery(jobsQuery).data ?? [];
  const options = jobs.map(
    ({ job, state }) => [job.id, state === 'archived' ? `${job.id} (removed)` : job.id] as const,
  );
  return (
    <Select
      label="Job"
      value={props.value}
      onChange={props.onChange}
      options={props.all ? [['', 'All jobs'], ...options] : options}
    />
  );
}

export function AddJobLink(): ReactNode {
  return (
    <a className="button primary" href={href('/jobs/new')}>
      Add a job
    </a>
  );
}

interface WithJobsProps {
  /** Why there is nothing to show until a job exists. */
  otherwise: string;
  /** `first` is the job to start on: one in use, if there is any. */
  children: (jobs: JobRecord[], first: JobRecord) => ReactNode;
}

export function WithJobs({ otherwise, children }: WithJobsProps): ReactNode {
  return (
    <Loaded query={useQuery(jobsQuery)}>
      {(jobs) => {
        const first = jobs.find(({ state }) => state !== 'archived') ?? jobs[0];
        if (first) return children(jobs, first);
        return (
          <div className="card">
            <Empty icon={MoonStar} title="No jobs yet" action={<AddJobLink />}>
              {otherwise}
            </Empty>
          </div>
        );
      }}
    </Loaded>
  );
}
