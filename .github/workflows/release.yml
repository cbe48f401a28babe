# Builds everything that is released, tries it, and keeps it as the run's artifacts. It publishes nothing.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:
    inputs:
      scope:
        description: An npm scope that you own, such as @acme. Without one, the tarballs cannot be published.

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  npm:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - name: Build
        run: uv run --no-project python release/build-npm
      - name: Install the tarballs, and have both launchers find the example's violation
        run: |
          cp -R examples/shop "$RUNNER_TEMP/shop"
          mkdir "$RUNNER_TEMP/project"
          cd "$RUNNER_TEMP/project"
          npm init --yes
          npm install --offline --ignore-scripts --save-dev "$GITHUB_WORKSPACE"/dist/*.tgz
          cd ../shop
          ../project/node_modules/.bin/code-kit baseline | grep "1 violation"
          ../project/node_modules/code-kit/bin/code-kit baseline | grep "1 violation"
      - name: Test
        if: runner.os != 'Windows'
        env:
          NPM_TARBALLS: dist
        run: |
          npm install --global pnpm@12
          uv run --locked pytest -n0 tests/release
      - name: Build under the scope
        if: inputs.scope
        env:
          SCOPE: ${{ inputs.scope }}
        run: |
          rm dist/*.tgz
          uv run --no-project python release/build-npm --scope "$SCOPE"
      - uses: actions/upload-artifact@v5
        with:
          name: npm-${{ matrix.platform }}
          path: dist/*.tgz
          if-no-files-found: error

  wheel-and-extension:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: uv build
      - run: uvx --from dist/*.whl code-kit --version
      - run: release/build-vsix
      - uses: actions/upload-artifact@v5
        with:
          name: wheel-and-extension
          path: dist/
          if-no-files-found: error
