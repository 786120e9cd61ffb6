import { readFileSync, statSync } from 'node:fs';
import { codeOf, messageOf, UserError } from '../errors.ts';

const MEGABYTE = 1024 * 1024;

const CAUSES: Record<string, string> = {
  ENOENT: 'There is no such file. Check the path.',
  EACCES: 'Permission to read it was denied.',
  ERR_ENCODING_NOT_SUPPORTED:
    'That encoding is unknown. Use a name such as utf-8, utf-16le, shift_jis or windows-1252.',
};

export function readText(path: string, mostMegabytes: number, encoding = 'utf-8'): string {
  try {
    const file = statSync(path);
    if (!file.isFile()) throw new UserError('It is not a file. Check the path.');
    if (file.size > mostMegabytes * MEGABYTE) {
      throw new UserError(`It is ${Math.ceil(file.size / MEGABYTE)} MB, and the limit is ${mostMegabytes} MB.`);
    }
    return new TextDecoder(encoding, { fatal: true }).decode(readFileSync(path));
  } catch (cause) {
    const code = codeOf(cause) ?? '';
    const why =
      code === 'ERR_ENCODING_INVALID_ENCODED_DATA'
        ? `It is not ${encoding} text. Save it as UTF-8, or set encoding to its own, such as utf-16le, shift_jis or windows-1252.`
        : (CAUSES[code] ?? messageOf(cause));
    throw new UserError(why, { cause });
  }
}
