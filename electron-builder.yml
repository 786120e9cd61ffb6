# The same as the AppUserModelID in electron/main/main.ts: Windows shows notifications only if the two match.
appId: app.nightdesk
copyright: The Nightdesk authors
artifactName: nightdesk-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: packaging
publish: null

# Both native modules ship N-API binaries, which serve Node and Electron alike.
npmRebuild: false
electronLanguages: [en, en-US, en-GB, en_GB]
files:
  - assets
  - dist
  - '!dist/*/licences.md'
  # All the rest is bundled.
  - '!node_modules/!(better-sqlite3|@napi-rs){,/**}'
  - '!node_modules/better-sqlite3/{deps,src}{,/**}'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}).node'
  - '!node_modules/@napi-rs/*-musl{,/**}'
asarUnpack: ['**/*.node']
extraResources:
  - { from: LICENSE, to: LICENSE.txt }
  - { from: dist, to: licences, filter: ['*/licences.md'] }

electronFuses:
  # The launcher runs the CLI on Electron as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

linux:
  target: [AppImage, deb]
  # The plain name is the command's.
  executableName: nightdesk-app
  category: Office;Finance
  maintainer: The Nightdesk authors
  extraResources:
    - { from: packaging/launchers/nightdesk, to: bin/nightdesk }
deb:
  fpm: [packaging/linux/nightdesk=/usr/bin/nightdesk]

mac:
  target: dmg
  category: public.app-category.finance
  # An ad hoc signature: without any, macOS shows no notifications.
  identity: '-'
  hardenedRuntime: false
  extraResources:
    - { from: packaging/launchers/nightdesk, to: bin/nightdesk }

win:
  target: nsis
  extraResources:
    - { from: packaging/launchers/nightdesk.cmd, to: bin/nightdesk.cmd }
    - { from: packaging/windows/user-path.ps1, to: user-path.ps1 }
nsis:
  include: packaging/windows/installer.nsh
