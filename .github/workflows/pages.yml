name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          # To compare with the commit before the push.
          fetch-depth: 0
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cache/firstfault
            ~/.cargo/registry
            target
          key: build-${{ hashFiles('Cargo.lock', 'Cargo.toml', '.cargo/config.toml', 'dev', 'scripts/toolchain.sh') }}
      # A run started by hand has nothing before it, and a forced push may have lost it: both are tested.
      - name: Test, unless only site.toml has changed
        env:
          BEFORE: ${{ github.event.before || github.event.pull_request.base.sha }}
          # Chromium alone: Ubuntu packages Firefox only as a snap, and publishing must not hang on another engine.
          ENGINES: ""
        run: |
          if changed=$(git diff --name-only --no-renames "$BEFORE" HEAD --) && [ "$changed" = site/site.toml ]; then
            echo "Only site/site.toml has changed."
          else
            ./dev test
          fi
      - run: ./dev build
      - run: target/release/firstfault --check-site dist/site.toml
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  publish:
    if: github.ref == 'refs/heads/main'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
