import { app, session } from 'electron';

/** The window shows text that agents wrote, so it may not leave its page, open another or ask for anything. */
export function hardenWindows(): void {
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // The spell checker would download its dictionaries.
  session.defaultSession.setSpellCheckerLanguages([]);
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => {
      const reloading = event.isMainFrame && event.url === contents.getURL();
      if (!reloading) event.preventDefault();
    });
  });
}
