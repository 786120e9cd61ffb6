import { createReadStream } from 'node:fs';
import { codeOf, MAX_OFFER_BYTES, messageOf, UserError } from '#core';

/** A file, or stdin for "-". Stops just past the largest input there is a use for, so a huge one is refused quickly. */
export async function readInput(path: string): Promise<Buffer> {
  if (path === '-' && process.stdin.isTTY)
    throw new UserError('Nothing was given. Pass JSON as an argument, on stdin or with --file.');
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_OFFER_BYTES) break;
    }
  } catch (cause) {
    const why = codeOf(cause) === 'ENOENT' ? 'there is no such file' : messageOf(cause);
    throw new UserError(`Cannot read ${path}: ${why}. Check the path.`, { cause });
  }
  return Buffer.concat(chunks);
}
