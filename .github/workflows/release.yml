# Makes the installers for a tag such as v0.1.0, and puts them in a draft release.
# This workflow has never run. It is checked with actionlint only, and nothing has been built on macOS or Windows.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-22.04, installer: deb/*.deb }
          - { system: macos-latest, installer: dmg/*.dmg }
          - { system: windows-latest, installer: nsis/*.exe }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable
      - run: scripts/package
        shell: bash
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.system }}
          path: target/release/bundle/${{ matrix.installer }}
          if-no-files-found: error

  release:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --notes "See CHANGELOG.md." ./*
        env:
          GH_TOKEN: ${{ github.token }}
