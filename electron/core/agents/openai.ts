import { APIError, OpenAI } from 'openai';
import type { AgentOf } from '#shared/agent.ts';
import { usesOwnProvider } from '#shared/secrets.ts';
import type { Agent, AgentFailure } from './agent.ts';
import { CUT_OFF, REFUSED, unfinished } from './failures.ts';
import { modelAgent } from './model.ts';
import { answerSchema } from './prompt.ts';

export const openaiAgent: Agent<AgentOf<'openai'>> = modelAgent({
  keyHeader: (key) => ({ authorization: `Bearer ${key}` }),

  async call(spec, prompt, options, signal) {
    const completion = await new OpenAI(options).chat.completions.create(
      {
        model: spec.model,
        messages: [
          { role: 'system', content: prompt.system },
          { role: 'user', content: prompt.user },
        ],
        response_format: {
          type: 'json_schema',
          json_schema: { name: 'decision', strict: true, schema: answerSchema() },
        },
        // OpenAI's reasoning models refuse the old name, and compatible servers may know no other.
        [usesOwnProvider(spec) ? 'max_completion_tokens' : 'max_tokens']: spec.max_tokens,
      },
      { signal },
    );
    const choice = completion.choices?.[0];
    if (!choice?.message) throw new Error('it held no message');
    return {
      reply: choice.message.refusal || choice.message.content || '',
      model: completion.model ?? spec.model,
      inputTokens: completion.usage?.prompt_tokens,
      outputTokens: completion.usage?.completion_tokens,
      failure: failureOf(choice),
    };
  },

  rejection(error) {
    if (!(error instanceof APIError) || !error.status) return null;
    const spendCap = [error.code, error.type].includes('insufficient_quota');
    return { status: error.status, headers: error.headers, said: error.message.replace(/^\d+ /, ''), spendCap };
  },
});

function failureOf({ message, finish_reason: finish }: OpenAI.ChatCompletion.Choice): AgentFailure | undefined {
  if (message.refusal || finish === 'content_filter') return REFUSED;
  if (finish === 'length') return CUT_OFF;
  // Compatible servers have their own words for a normal end.
  return finish === 'tool_calls' || finish === 'function_call' ? unfinished(finish) : undefined;
}
