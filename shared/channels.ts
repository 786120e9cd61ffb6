// What passes between the preload and the main process.
export const CHANNELS = { call: 'call', change: 'change', navigate: 'navigate' } as const;

/** A fault crosses as a value, because Electron wraps the message of a thrown error in words of its own. */
export type Answer = { value: unknown } | { fault: string };
