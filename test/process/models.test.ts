import { expect, test } from 'vitest';
import { ANSWER, startAnthropic } from '../support/anthropic.ts';
import { liveWindow, nightdeskIn } from '../support/nightdesk.ts';
import { startOpenai } from '../support/openai.ts';

test.each([
  ['anthropic', startAnthropic, ''],
  ['openai', startOpenai, '/v1'],
])("the built command decides with %s, and the SDK's debug log stays out of its output", async (kind, start, path) => {
  const { origin } = await start('sk-model-key');
  const nightdesk = nightdeskIn(undefined, { MODEL: 'sk-model-key', ANTHROPIC_LOG: 'debug', OPENAI_LOG: 'debug' });
  await nightdesk.addJob({
    ...liveWindow().times,
    agent: { kind, model: 'm', base_url: origin + path, secret: 'MODEL' },
  });
  expect(await nightdesk.json(['run'])).toMatchObject({ outcome: 'written', decision: ANSWER });
});
