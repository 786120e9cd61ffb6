import type { Command } from 'commander';
import { examples, JOB, JSON_FLAG, lazy } from './parts.ts';

export function declareRecordCommands(program: Command): void {
  const status = (): Promise<typeof import('../commands/status.ts')> => import('../commands/status.ts');
  program
    .command('status')
    .description('is all well?')
    .option('--job <id>', 'only this job')
    .option(...JSON_FLAG)
    .action(lazy(status, 'status'));
  program
    .command('acknowledge')
    .description('clear the alerts that status shows')
    .option(...JSON_FLAG)
    .action(lazy(status, 'acknowledge'));
  for (const name of ['sessions', 'decisions', 'events', 'steps']) {
    const list = program
      .command(name)
      .description(`list the ${name}, oldest first`)
      .option('--job <id>', 'only this job')
      .option('--from <date>', 'from this session date')
      .option('--to <date>', 'up to this session date')
      .option('--json', 'print the whole list as JSON')
      .option('--csv', 'print the whole list as CSV')
      .addHelpText(...examples(`nightdesk ${name} --job spy --from 2027-01-01 --csv > ${name}.csv`))
      .action(lazy(() => import('../commands/lists.ts'), 'list'));
    if (name === 'decisions') list.option('--imported', 'those that were imported, in place of the live ones');
  }
  const steps = (): Promise<typeof import('../commands/steps.ts')> => import('../commands/steps.ts');
  program
    .command('resolve')
    .description('settle a step that is unknown or has failed')
    .argument('<key>', 'as "nightdesk steps" lists it')
    .option('--done', 'it did happen')
    .option('--retry', 'it did not happen: send it again')
    .option(...JSON_FLAG)
    .addHelpText(...examples('nightdesk resolve spy:2027-01-04:post --done'))
    .action(lazy(steps, 'resolve'));
  program
    .command('void')
    .description('withdraw a decision and undo its actions')
    .argument('[date]', 'the date of its session')
    .option(...JOB)
    .option('--date, --session-date <date>', 'the same, as a flag')
    .option('--reason <text>', 'why')
    .option(...JSON_FLAG)
    .addHelpText(...examples('nightdesk void 2027-01-04 --reason "Bad prices"'))
    .action(lazy(steps, 'voidDecision'));
}
