import { test } from 'vitest';

/** For tests that need faketime, /proc, signals or a POSIX shell. */
export const onLinux = test.runIf(process.platform === 'linux');
