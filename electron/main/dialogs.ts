import { join } from 'node:path';
import { app, type BrowserWindow, dialog } from 'electron';
import type { Dashboard } from './window.ts';

/** Null if the user cancels. */
export async function askToOpen(dashboard: Dashboard, title: string, what: 'file' | 'folder'): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(dashboard.window() as BrowserWindow, {
    title,
    properties: [what === 'file' ? 'openFile' : 'openDirectory'],
  });
  return filePaths[0] ?? null;
}

/** Null if the user cancels. The suggested name carries today's date. */
export async function askToSave(
  dashboard: Dashboard,
  title: string,
  name: string,
  extension: string,
): Promise<string | null> {
  const { filePath } = await dialog.showSaveDialog(dashboard.window() as BrowserWindow, {
    title,
    defaultPath: join(app.getPath('documents'), `${name}-${new Date().toISOString().slice(0, 10)}.${extension}`),
    filters: [{ name: extension.toUpperCase(), extensions: [extension] }],
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  return filePath || null;
}
