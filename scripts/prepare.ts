// npm runs this before it packs the project, and when it installs it from a git URL.
import { existsSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { build } from './toolchain/bundles.ts';
import { root } from './toolchain/programs.js';

await build();
mendGlobalGitInstall();

/**
 * Asked to install a git URL globally, npm lets --global leak into the install that prepares its temporary clone.
 * That leaves a link to the clone, which npm then deletes. This puts a real copy in the link's place.
 */
function mendGlobalGitInstall(): void {
  const { npm_config_global, npm_config_global_prefix = '', _PACOTE_NO_PREPARE_: inInnerInstall } = process.env;
  if (npm_config_global !== 'true' || inInnerInstall || !root.includes('git-clone')) return;
  const link = join(npm_config_global_prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'nightdesk');
  if (!existsSync(link) || realpathSync(link) !== realpathSync(root)) return;
  unlinkSync(link);
  execaSync('npm', ['install', '--global', '--install-links', '--ignore-scripts', root]);
}
