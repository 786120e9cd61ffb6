export type Found = { object: Record<string, unknown>; text: string; problem?: undefined } | { problem: string };

const STRIPPED_QUOTES =
  'The JSON has no double quotes; the shell may have stripped them. Pass it on stdin or with --file, or use the flags --date, --decision, --reason and --confidence.';

/** The one JSON object in a text, which may stand in a code fence or in prose. */
export function findJsonObject(text: string): Found {
  const whole = parseObject(text);
  if (whole.problem === undefined) return whole;

  const objects = new Map<string, Found>();
  for (const span of bracedSpans(text)) {
    const found = parseObject(span);
    if (found.problem === undefined) objects.set(span.replace(/\s/g, ''), found);
    // Braces in prose are passed over, but not what may be a second, broken decision.
    else if (/decision\W?\s*:/i.test(span) || span === text.trim()) return found;
    if (objects.size > 1) return { problem: 'There is more than one JSON object. Send only the decision.' };
  }
  const [only] = objects.values();
  return only ?? { problem: 'There is no JSON object. Send one with session_date, decision, reason and confidence.' };
}

function parseObject(text: string): Found {
  if (!text.trimStart().startsWith('{')) return { problem: 'This is not a JSON object.' };
  try {
    return { object: JSON.parse(text), text };
  } catch (error) {
    if (!text.includes('"')) return { problem: STRIPPED_QUOTES };
    return { problem: `The JSON is broken (${(error as Error).message}). Send one complete JSON object.` };
  }
}

/** Each outermost `{...}`. One that never closes runs to the end, so a cut-off object is not mistaken for a part of itself. */
function* bracedSpans(text: string): Generator<string> {
  for (let start = text.indexOf('{'); start !== -1; ) {
    let at = start;
    let depth = 0;
    let inString = false;
    do {
      const char = text[at++];
      if (char === '"') inString = !inString;
      else if (inString) at += char === '\\' ? 1 : 0;
      else if (char === '{') depth++;
      else if (char === '}') depth--;
    } while (depth > 0 && at < text.length);
    yield text.slice(start, at);
    start = text.indexOf('{', at);
  }
}
