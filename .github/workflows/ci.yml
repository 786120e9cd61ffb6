name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci --ignore-scripts

      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install the virtual desktop
        if: runner.os == 'Linux'
        run: |
          sudo "$(command -v node)" scripts/system-packages.ts
          # Ubuntu keeps user namespaces, which Chromium's sandbox needs, from programs that have no AppArmor profile.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - run: npm test
      - if: ${{ !cancelled() }}
        run: node scripts/run.js package --installers
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: nightdesk-${{ runner.os }}
          path: release/nightdesk-*
          if-no-files-found: error
