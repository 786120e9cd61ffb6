import type { ReactNode } from 'react';
import type { AgentSpec } from '#shared/agent.ts';
import { AGENT_NAMES } from '../format/words.ts';
import { Card } from '../ui/layout.tsx';
import { DraftFields, type FieldSpec } from './DraftFields.tsx';
import { useForm, valueAt } from './draft.ts';
import { ExternalCommands } from './ExternalCommands.tsx';
import { KindChoices, type KindForm, PROGRAM_FIELDS, PROGRAM_SECRETS, secretField } from './kinds.tsx';

const model: FieldSpec = { path: 'model', label: 'Model', required: true };
const prompt: FieldSpec = {
  path: 'prompt',
  type: 'paragraphs',
  label: 'Prompt',
  hint: 'Left blank, the built-in prompt is used. The context and the form of the answer are added for you.',
};
const modelOptions: FieldSpec[] = [
  secretField('secret', 'API key secret', "The provider's usual one"),
  { path: 'max_tokens', type: 'number', label: 'Most tokens in a reply' },
  { path: 'price.input', type: 'number', label: 'Input price', hint: 'Dollars for a million tokens.' },
  { path: 'price.output', type: 'number', label: 'Output price', hint: 'Dollars for a million tokens.' },
];

const AGENTS: Record<AgentSpec['kind'], KindForm> = {
  rule: { label: AGENT_NAMES.rule, hint: 'Built in. Needs no key.' },
  anthropic: {
    label: AGENT_NAMES.anthropic,
    hint: 'Claude, with your API key.',
    start: { model: 'claude-fable-5-1' },
    fields: [model, prompt],
    more: [{ path: 'base_url', label: 'Server address', wide: true }, ...modelOptions],
  },
  openai: {
    label: AGENT_NAMES.openai,
    hint: 'Also Ollama and the like.',
    start: { model: '' },
    fields: [
      model,
      { path: 'base_url', label: 'Server address', hint: 'Blank for OpenAI. Ollama is at http://localhost:11434/v1.' },
      prompt,
    ],
    more: modelOptions,
  },
  'claude-code': {
    label: AGENT_NAMES['claude-code'],
    hint: 'Uses your own sign-in.',
    fields: [{ path: 'model', label: 'Model', placeholder: 'Its default' }, prompt],
    more: [{ path: 'path', type: 'file', label: 'Where claude is', placeholder: 'On the PATH' }, PROGRAM_SECRETS],
  },
  command: {
    label: AGENT_NAMES.command,
    hint: 'Reads JSON, prints JSON.',
    start: { argv: [''] },
    fields: PROGRAM_FIELDS,
    more: [PROGRAM_SECRETS],
  },
  external: { label: AGENT_NAMES.external, hint: 'Runs elsewhere, writes here.' },
};

export function AgentCard({ jobId }: { jobId: string | undefined }): ReactNode {
  const kind = valueAt<AgentSpec['kind']>(useForm().draft, 'agent.kind') ?? 'rule';
  return (
    <Card title="Agent" note="Who makes the decision">
      <KindChoices label="Agent" path="agent" kinds={AGENTS} />
      <DraftFields key={kind} under="agent" fields={AGENTS[kind].fields} more={AGENTS[kind].more} />
      {kind === 'external' && jobId && <ExternalCommands job={jobId} />}
    </Card>
  );
}
