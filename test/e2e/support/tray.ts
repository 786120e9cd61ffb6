import type { ElectronApplication } from '@playwright/test';

interface Seen {
  icon: string;
  menu?: Electron.Menu;
}

/** Electron cannot be asked what a tray shows, so this notes what it is given from now on, and passes that through. */
export async function watchTray(app: ElectronApplication) {
  const seen = await app.evaluateHandle(({ Tray }) => {
    const seen: Seen = { icon: '' };
    const { setImage, setContextMenu } = Tray.prototype;
    Tray.prototype.setImage = function (path) {
      seen.icon = String(path).split(/[\\/]/).at(-1) as string;
      setImage.call(this, path);
    };
    Tray.prototype.setContextMenu = function (menu) {
      seen.menu = menu as Electron.Menu;
      setContextMenu.call(this, menu);
    };
    return seen;
  });
  return {
    icon: () => seen.evaluate(({ icon }) => icon),
    labels: () => seen.evaluate(({ menu }) => menu?.items.filter((item) => item.visible).map((item) => item.label)),
    /** An item with a submenu stands for the first item in it. */
    choose: (label: string) =>
      seen.evaluate(({ menu }, wanted) => {
        const item = menu?.items.find((candidate) => candidate.label === wanted) as Electron.MenuItem;
        (item.submenu?.items[0] ?? item).click();
      }, label),
  };
}
