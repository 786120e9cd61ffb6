import { join } from 'node:path';
import { app } from 'electron';

/** A file that ships with the app, by its path from the project's root. */
export function shipped(...path: string[]): string {
  return join(app.getAppPath(), ...path);
}
