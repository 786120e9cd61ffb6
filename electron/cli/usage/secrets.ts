import type { Command } from 'commander';
import { examples, JSON_FLAG, lazy } from './parts.ts';

export function declareSecretCommands(program: Command): void {
  const secrets = (): Promise<typeof import('../commands/secret.ts')> => import('../commands/secret.ts');
  const secret = program.command('secret').description("set, list or remove secrets in the system's keychain");
  secret
    .command('set')
    .description('store a secret, typed unseen or piped in')
    .argument('<name>', 'such as ANTHROPIC_API_KEY')
    .allowExcessArguments()
    .option(...JSON_FLAG)
    .addHelpText(...examples('nightdesk secret set ANTHROPIC_API_KEY', 'nightdesk secret set NTFY_URL < address.txt'))
    .action(lazy(secrets, 'set'));
  secret
    .command('list')
    .description('list the names of the secrets, and where each comes from')
    .option(...JSON_FLAG)
    .action(lazy(secrets, 'list'));
  secret
    .command('remove')
    .description('remove a secret from the keychain')
    .argument('<name>')
    .option(...JSON_FLAG)
    .action(lazy(secrets, 'remove'));
}
