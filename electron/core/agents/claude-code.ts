import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import type { AgentOf } from '#shared/agent.ts';
import { type Ending, obstacleTo, type Program, runProgram } from '../process/program.ts';
import { excerpt, jsonOf } from '../text.ts';
import type { Agent, AgentFailure, Answer, Question } from './agent.ts';
import { passes, REFUSED, unfinished } from './failures.ts';
import { answerSchema, buildPrompt } from './prompt.ts';

type Spec = AgentOf<'claude-code'>;

const tokens = z.number().nullish();
const envelope = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean().optional(),
  result: z.string().optional(),
  structured_output: z.unknown().optional(),
  errors: z.array(z.string()).optional(),
  stop_reason: z.string().nullish(),
  api_error_status: z.number().nullish(),
  total_cost_usd: z.number().optional(),
  modelUsage: z.record(z.string(), z.object({ outputTokens: tokens })).optional(),
  usage: z
    .object({
      input_tokens: tokens,
      cache_creation_input_tokens: tokens,
      cache_read_input_tokens: tokens,
      output_tokens: tokens,
    })
    .optional(),
});
type Envelope = z.output<typeof envelope>;

export const claudeCodeAgent: Agent<Spec> = {
  provider: () => 'claude-code',
  obstacle: async (spec) => obstacleOf(spec),

  async ask(spec, question) {
    const prompt = buildPrompt(spec.prompt, question).whole;
    const obstacle = obstacleOf(spec);
    if (obstacle)
      return { prompt, failure: { kind: 'blocked', message: `${obstacle.message} ${obstacle.fix}`, uncalled: true } };
    const ending = await runInEmptyFolder(programOf(spec), prompt, question);
    const stdout = question.secrets.redact(ending.stdout.toString());
    const result = lastResultIn(stdout);
    if (result) return { prompt, ...answerOf(result, spec) };
    const message = ending.exitCode === 0 ? 'claude printed no result. Check that it is up to date.' : ending.summary;
    return { prompt, reply: stdout, failure: { kind: ending.how === 'unstarted' ? 'blocked' : 'crash', message } };
  },
};

function programOf({ path, model, search_path, secrets }: Spec): Program {
  const output = ['--output-format', 'json', '--json-schema', JSON.stringify(answerSchema())];
  const noTools = ['--tools', '', '--strict-mcp-config', '--no-session-persistence'];
  const argv = [path ?? 'claude', '-p', ...output, ...noTools, ...(model ? ['--model', model] : [])];
  return { argv, search_path, secrets };
}

function obstacleOf(spec: Spec): { message: string; fix: string } | null {
  const obstacle = obstacleTo(programOf(spec));
  return obstacle && { ...obstacle, fix: 'Install Claude Code, or give its full path in the agent\'s "path" field.' };
}

/** Claude Code takes instructions and settings from the folder that it runs in. */
async function runInEmptyFolder(program: Program, input: string, question: Question): Promise<Ending> {
  const { token, secrets, signal, onOutput } = question;
  const cwd = await mkdtemp(join(tmpdir(), 'nightdesk-claude-'));
  try {
    return await runProgram({ ...program, cwd }, { input, env: {}, token, secrets, signal, onOutput });
  } finally {
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** With `verbose` set, it prints a list of events instead of the one result. */
function lastResultIn(stdout: string): Envelope | undefined {
  return [jsonOf(stdout)]
    .flat()
    .map((event) => envelope.safeParse(event).data)
    .findLast(Boolean);
}

function answerOf(result: Envelope, spec: Spec): Answer {
  const { usage, structured_output: output } = result;
  // A small model does chores beside the one that answers.
  const models = Object.entries(result.modelUsage ?? {}).toSorted(
    ([, a], [, b]) => (b.outputTokens ?? 0) - (a.outputTokens ?? 0),
  );
  return {
    reply: output ? JSON.stringify(output) : result.result,
    model: models[0]?.[0] ?? spec.model,
    inputTokens:
      usage &&
      (usage.input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0) + (usage.cache_read_input_tokens ?? 0),
    outputTokens: usage?.output_tokens ?? undefined,
    costUsd: result.total_cost_usd,
    failure: failureOf(result),
  };
}

function failureOf(result: Envelope): AgentFailure | undefined {
  const { subtype, api_error_status: status } = result;
  if (result.stop_reason === 'refusal') return REFUSED;
  // An error from the API also arrives as a "success", with is_error set.
  if (subtype === 'success' && !result.is_error) {
    return result.structured_output ? undefined : unfinished('no structured output');
  }
  if (subtype === 'error_max_turns' || subtype === 'error_max_structured_output_retries') return unfinished(subtype);

  const said = excerpt(result.result || result.errors?.join(' ') || subtype);
  const message = `Claude Code failed: "${said}".`;
  const needsUser = status ? !passes(status) : subtype === 'error_max_budget_usd' || said.includes('/login');
  if (needsUser) return { kind: 'blocked', message: `${message} Run "claude" yourself to check its login and limits.` };
  return { kind: status ? 'outage' : 'crash', message };
}
