// The window's files, served under a scheme of our own: a file: page could read the whole disk.
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { protocol } from 'electron';
import { shipped } from './paths.ts';

const SCHEME = 'nightdesk';
export const ORIGIN: string = `${SCHEME}://app`;

const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // Radix and the charts position their parts with inline styles.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function servePages(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    // Parsing has resolved every "..", and the path is never decoded, so it cannot leave the folder.
    const { pathname } = new URL(url);
    const body = await readFile(shipped('dist', 'renderer', pathname)).catch(() => null);
    const type = TYPES[extname(pathname)];
    if (!body || !type) return new Response(null, { status: 404 });
    return new Response(body, { headers: { 'content-type': type, 'content-security-policy': CONTENT_POLICY } });
  });
}
