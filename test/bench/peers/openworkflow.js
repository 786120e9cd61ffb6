import { OpenWorkflow } from 'openworkflow';
import { BackendSqlite } from 'openworkflow/sqlite';

/** Enqueues a run under an idempotency key, with the library's default settings. No worker runs it. */
export function openWorkflow(path) {
  const backend = BackendSqlite.connect(path);
  const workflow = new OpenWorkflow({ backend }).defineWorkflow({ name: 'decide' }, async ({ input }) => input);
  return {
    write: (job, decision) => workflow.run(decision, { idempotencyKey: `${job}:${decision.session_date}` }),
    close: () => backend.stop(),
  };
}
