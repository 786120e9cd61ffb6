import { createHash } from 'node:crypto';
import { type AgentSpec, DEFAULT_PROMPT } from '#shared/agent.ts';

/** A short name for the wording of a prompt, by which the scorecard tells versions apart. */
export function promptVersionOf(agent: AgentSpec): string | undefined {
  if (agent.kind === 'rule' || agent.kind === 'command' || agent.kind === 'external') return undefined;
  return createHash('sha256')
    .update(agent.prompt ?? DEFAULT_PROMPT)
    .digest('hex')
    .slice(0, 7);
}
