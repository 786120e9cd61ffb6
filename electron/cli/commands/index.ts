// Every command's name, options and help. The code behind each one loads only when it is run.
import type { Command } from 'commander';

// biome-ignore lint/suspicious/noExplicitAny: commander's arguments are untyped, and each handler declares its own.
type Handler = (...args: any[]) => Promise<void>;

function lazy<Name extends string>(load: () => Promise<Record<NoInfer<Name>, Handler>>, name: Name): Handler {
  return async (...args) => (await load())[name](...args);
}

function examples(...lines: string[]): ['after', string] {
  return ['after', `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`];
}

const JOB = ['--job <id>', 'the job; default: NIGHTDESK_JOB, or the only one'] as const;
const JSON_FLAG = ['--json', 'print JSON'] as const;
const DECISION = '{"session_date": "2027-01-04", "decision": "buy", "reason": "Above its average", "confidence": 0.6}';

export function declareCommands(program: Command): void {
  declareAgentCommands(program.commandsGroup('For agents:'));
  declareJobCommands(program.commandsGroup('Jobs and scheduling:'));
  declareRecordCommands(program.commandsGroup('The record:'));
  declareScoreCommands(program.commandsGroup('Is the agent any good?'));
  declareUpkeepCommands(program.commandsGroup('Upkeep:'));
  program.addHelpText(
    ...examples(
      'nightdesk demo',
      'nightdesk job add --symbol SPY',
      'nightdesk --context',
      `nightdesk --model my-model --write '${DECISION}'`,
    ),
  );
}

function declareAgentCommands(program: Command): void {
  program
    .command('context')
    .description('print what the agent may know tonight; changes nothing')
    .option(...JOB)
    .option('--model <name>', 'ignored, so that one set of flags serves both context and write')
    .option(...JSON_FLAG)
    .addHelpText(...examples('nightdesk context --job spy'))
    .action(lazy(() => import('./context.ts'), 'context'));
  program
    .command('write')
    .description("record a session's decision, once and on time")
    .argument('[json...]', 'the decision, or - for stdin')
    .option(...JOB)
    .option('--file <path>', 'read the decision from a file')
    .option('--model <name>', 'the model that made it')
    .option('--date, --session-date <date>', 'the date of the session; default: NIGHTDESK_SESSION')
    .option('--decision <choice>', 'buy, sell or hold')
    .option('--reason <text>', 'a brief explanation')
    .option('--confidence <number>', 'from 0 to 1')
    .option(...JSON_FLAG)
    .addHelpText(
      ...examples(
        `nightdesk write '${DECISION}'`,
        'python agent.py | nightdesk write -',
        'nightdesk write --date 2027-01-04 --decision buy --reason "Above its average" --confidence 0.6',
      ),
    )
    .addHelpText('after', '\nExit codes: 0 written or duplicate, 2 invalid, 3 late, 4 not open, 1 a fault.')
    .action(lazy(() => import('./write.ts'), 'write'));
  program
    .command('run')
    .description("make one attempt at the current session's decision")
    .argument('[command...]', "after --, a command to use in place of the job's agent")
    .option(...JOB)
    .option('--preview', 'ask the agent, but write nothing and fire no action')
    .option('--force', 'go past the cap on attempts')
    .option(...JSON_FLAG)
    .addHelpText(...examples('nightdesk run --preview', 'nightdesk run --job spy -- python agent.py'))
    .action(lazy(() => import('./run.ts'), 'run'));
  program
    .command('once')
    .description('run a command at most once for a run and a step')
    .argument('<command...>', 'after --, the command and its arguments')
    .requiredOption('--run <id>', 'names the run, such as a date')
    .requiredOption('--step <id>', 'names the step within the run')
    .option('--honors-key', 'the command acts once for each IDEMPOTENCY_KEY, so it may be run again after a failure')
    .addHelpText(...examples('nightdesk once --run 2027-01-04 --step order -- python place_order.py 10'))
    .addHelpText(
      'after',
      "\nExits with the command's own code, 5 if its outcome is unknown, or 127 if it could not start.",
    )
    .action(lazy(() => import('./once.ts'), 'once'));
  program
    .command('mcp')
    .description('serve the context and the write to an MCP client, on stdin and stdout')
    .addHelpText(...examples('claude mcp add nightdesk -- nightdesk mcp'))
    .action(lazy(() => import('../mcp.ts'), 'mcp'));
}

function declareJobCommands(program: Command): void {
  const jobs = (): Promise<typeof import('./job.ts')> => import('./job.ts');
  const job = program.command('job').description('add, edit, list, show, pause, resume or remove jobs');
  const withFields = (command: Command): Command =>
    command
      .argument('[command...]', 'after --, a command to use as the agent')
      .option('--file <path>', 'the job as JSON, or - for stdin')
      .option('--symbol <ticker>', 'such as SPY, 7203.T or BTC-USD')
      .option('--id <id>', 'default: from the symbol')
      .option('--calendar <name>', 'XNYS, XTKS, XLON, XETR, weekdays or daily; default: from the symbol')
      .option('--timezone <zone>', "an IANA zone; default: this computer's")
      .option('--run-at <time>', 'when the window opens; default: 22:00')
      .option('--deadline <time>', 'when it closes; default: 23:59')
      .option('--prices <source>', 'yahoo (default), sample, none, or the path of a CSV file')
      .option('--agent <kind>', 'rule (default), anthropic, openai, claude-code or external')
      .option('--model <name>', "the agent's model")
      .option(...JSON_FLAG);
  withFields(job.command('add').description('add a job'))
    .addHelpText(
      ...examples(
        'nightdesk job add --symbol SPY --agent anthropic --model claude-fable-5-1',
        'nightdesk job add --symbol 7203.T --prices toyota.csv -- python agent.py',
        'nightdesk job add --file job.json',
      ),
    )
    .action(lazy(jobs, 'add'));
  withFields(
    job.command('edit').description('replace a job with a file, or change some of its fields').argument('<id>'),
  )
    .addHelpText(...examples('nightdesk job edit spy --deadline 23:30', 'nightdesk job edit spy --file job.json'))
    .action(lazy(jobs, 'edit'));
  job
    .command('list')
    .description('list the jobs')
    .option('--all', 'removed ones too')
    .option(...JSON_FLAG)
    .action(lazy(jobs, 'list'));
  for (const [name, description] of [
    ['show', 'print a job and its next window'],
    ['pause', 'stop opening new sessions'],
    ['resume', 'open sessions again'],
    ['remove', 'archive a job, with its history'],
  ] as const) {
    job
      .command(name)
      .description(description)
      .argument('[id]')
      .option(...JOB)
      .option(...JSON_FLAG)
      .action(lazy(jobs, name));
  }

  const scheduler = (): Promise<typeof import('./scheduler.ts')> => import('./scheduler.ts');
  program
    .command('tick')
    .description('do all that is due now, and wait for it')
    .option('--retry', 'also stay for any retry that is due within the hour')
    .option(...JSON_FLAG)
    .action(lazy(scheduler, 'tick'));
  program.command('daemon').description('run the scheduler until stopped').action(lazy(scheduler, 'daemon'));
  const schedule = program.command('schedule').description("have the system's scheduler wake up and run each night");
  for (const [name, description] of [
    ['install', 'register with Task Scheduler, launchd or systemd'],
    ['remove', 'undo that'],
    ['show', 'print what is registered, or would be'],
  ] as const) {
    schedule
      .command(name)
      .description(description)
      .option(...JSON_FLAG)
      .action(lazy(() => import('./schedule.ts'), name));
  }
  program
    .command('app')
    .description('open the dashboard')
    .option('--hidden', 'start in the tray, with no window')
    .action(lazy(() => import('./app.ts'), 'app'));
}

function declareRecordCommands(program: Command): void {
  const status = (): Promise<typeof import('./status.ts')> => import('./status.ts');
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
    program
      .command(name)
      .description(`list the ${name}, oldest first`)
      .option('--job <id>', 'only this job')
      .option('--from <date>', 'from this session date')
      .option('--to <date>', 'up to this session date')
      .option('--json', 'print the whole list as JSON')
      .option('--csv', 'print the whole list as CSV')
      .addHelpText(...examples(`nightdesk ${name} --job spy --from 2027-01-01 --csv > ${name}.csv`))
      .action(lazy(() => import('./lists.ts'), 'list'));
  }
  const steps = (): Promise<typeof import('./steps.ts')> => import('./steps.ts');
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

function declareScoreCommands(program: Command): void {
  program
    .command('score')
    .description('hit rate, Brier score and return against buy-and-hold')
    .option(...JOB)
    .option('--record <name>', 'live (default), imported, or the id of a replay')
    .option(...JSON_FLAG)
    .addHelpText(...examples('nightdesk score --job spy', 'nightdesk score --record replay-1 --json'))
    .action(lazy(() => import('./score.ts'), 'score'));
  program
    .command('replay')
    .description("run a job's agent over past nights and score it; fires no action")
    .option(...JOB)
    .option('--from <date>', 'the first night')
    .option('--to <date>', 'the last night; default: the latest that is over')
    .option('--yes', 'make paid calls without asking')
    .option('--list', "list the job's replays instead")
    .option(...JSON_FLAG)
    .addHelpText(...examples('nightdesk replay --from 2026-01-01 --to 2026-12-31'))
    .addHelpText('after', '\nCtrl-C stops a replay, and the same command resumes it.')
    .action(lazy(() => import('./replay.ts'), 'replay'));
  program
    .command('import')
    .description('take in an old decision log, to be scored apart')
    .argument('<path>', 'JSON, JSON Lines or CSV, or a folder of them')
    .option(...JOB)
    .option('--dry-run', 'report what would be imported, and change nothing')
    .option('--map <field=name>', 'what the log calls a field; repeatable', (pair, pairs: string[] = []) => [
      ...pairs,
      pair,
    ])
    .option('--date-order <order>', 'dmy, mdy or ymd, where the log cannot settle it')
    .option('--encoding <name>', 'such as shift_jis, where the log is not Unicode')
    .option(...JSON_FLAG)
    .addHelpText(...examples('nightdesk import log.csv --dry-run --map decision=call --map reason=notes'))
    .action(lazy(() => import('./import.ts'), 'importLog'));
}

function declareSecretCommands(program: Command): void {
  const secrets = (): Promise<typeof import('./secret.ts')> => import('./secret.ts');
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

function declareUpkeepCommands(program: Command): void {
  declareSecretCommands(program);
  const upkeep = (): Promise<typeof import('./upkeep.ts')> => import('./upkeep.ts');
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
    .action(lazy(() => import('./demo.ts'), 'demo'));
}
