name: Attach the site and the command to a release

on:
  release:
    types: [published]

permissions: {}

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: ./dev build
      - run: target/release/firstfault --check-site dist/site.toml
      - uses: actions/upload-artifact@v7
        with:
          name: archive
          path: target/firstfault-site.tar.gz

  command:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: ./dev release
      - uses: actions/upload-artifact@v7
        with:
          name: command
          path: target/attach/

  # Apart from the builds, so that no dependency's build script ever holds a token that can write.
  attach:
    needs: [build, command]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release upload "$TAG" firstfault-site.tar.gz firstfault-x86_64-linux ./*.whl --clobber
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.event.release.tag_name }}
