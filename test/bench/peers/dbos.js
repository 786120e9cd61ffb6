import { DBOS } from '@dbos-inc/dbos-sdk';

/** Runs a workflow with no steps to its end, under a workflow id, with the library's default settings. */
export async function dbos(systemDatabaseUrl) {
  const decide = DBOS.registerWorkflow(async (decision) => decision, { name: 'decide' });
  DBOS.setConfig({ name: 'bench', systemDatabaseUrl, logLevel: 'error', runAdminServer: false });
  await DBOS.launch();
  return {
    write: (job, decision) => DBOS.withNextWorkflowID(`${job}:${decision.session_date}`, () => decide(decision)),
    close: () => DBOS.shutdown(),
  };
}
