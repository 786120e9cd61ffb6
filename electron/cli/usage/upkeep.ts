import type { Command } from 'commander';
import { JSON_FLAG, lazy } from './parts.ts';

export function declareUpkeepCommands(program: Command): void {
  const upkeep = (): Promise<typeof import('../commands/upkeep.ts')> => import('../commands/upkeep.ts');
  program
    .command('doctor')
    .description('check each job, the scheduler and the database')
    .option('--job <id>', 'only this job')
    .option(...JSON_FLAG)
    .action(lazy(upkeep, 'doctor'));
  program
    .command('backup')
    .description('make a consistent copy of the database')
    .argument('[path]', 'default: a new file in the data folder\'s "backups"')
    .option(...JSON_FLAG)
    .action(lazy(upkeep, 'backup'));
  program
    .command('demo')
    .description('play sixty simulated nights, in a folder of their own')
    .option(...JSON_FLAG)
    .action(lazy(() => import('../commands/demo.ts'), 'demo'));
}
