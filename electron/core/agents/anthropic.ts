import { Anthropic, APIError } from '@anthropic-ai/sdk';
import type { AgentOf } from '#shared/agent.ts';
import type { Agent, AgentFailure } from './agent.ts';
import { CUT_OFF, REFUSED, unfinished } from './failures.ts';
import { modelAgent } from './model.ts';
import { answerSchema } from './prompt.ts';

/** Far more than an answer needs, because thinking counts against it. */
const MAX_TOKENS = 16_000;

export const anthropicAgent: Agent<AgentOf<'anthropic'>> = modelAgent({
  keyHeader: (key) => ({ 'x-api-key': key }),

  async call(spec, prompt, options, signal) {
    // Not `parse`, which reports a refusal or a cut-off reply as a parsing error.
    const message = await new Anthropic({ ...options, openTelemetry: false }).messages.create(
      {
        model: spec.model,
        max_tokens: spec.max_tokens ?? MAX_TOKENS,
        system: prompt.system,
        messages: [{ role: 'user', content: prompt.user }],
        output_config: { format: { type: 'json_schema', schema: answerSchema() } },
      },
      { signal },
    );
    if (!message.content) throw new Error('it held no message');
    return {
      reply: message.content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      model: message.model ?? spec.model,
      inputTokens: message.usage?.input_tokens,
      outputTokens: message.usage?.output_tokens,
      failure: failureOf(message.stop_reason),
    };
  },

  rejection(error) {
    if (!(error instanceof APIError) || !error.status) return null;
    const spendCap = error.errorCode === 'enforced_spend_limit_reached';
    return { status: error.status, headers: error.headers, said: error.apiMessage ?? error.message, spendCap };
  },
});

function failureOf(stop: Anthropic.StopReason | null): AgentFailure | undefined {
  if (stop === 'end_turn') return undefined;
  if (stop === 'refusal') return REFUSED;
  return stop === 'max_tokens' ? CUT_OFF : unfinished(String(stop));
}
