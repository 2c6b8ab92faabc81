name: Test, build and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, python: "3.12" }
          - { os: macos-latest, python: "3.12" }
          - { os: ubuntu-latest, python: "3.11" }
          - { os: ubuntu-latest, python: "3.14" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python packaging/bootstrap.py test

  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: choco install nsis --yes --no-progress
      - run: python packaging/bootstrap.py installer
      - name: Install it, referee a duel, upgrade it while it runs, and remove it
        run: |
          .venv/Scripts/python -m pip install --quiet --editable ".[dev]"
          ROLLREF_INSTALLER=$(echo dist/rollref-*-setup.exe) .venv/Scripts/python -m pytest tests/packaging/test_installer.py
      - run: python -m zipfile --create dist/rollref-windows.zip dist/rollref
      - uses: actions/upload-artifact@v7
        with:
          name: windows
          path: |
            dist/rollref-*-setup.exe
            dist/rollref-windows.zip
          if-no-files-found: error

  # An artifact keeps neither links nor the right to execute, so the next two bundles are packed first.
  macos:
    runs-on: macos-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python packaging/bootstrap.py bundle
      - run: dist/rollref.app/Contents/MacOS/rollref demo --headless
      - run: ditto -c -k --keepParent dist/rollref.app dist/rollref-macos.zip
      - uses: actions/upload-artifact@v7
        with:
          name: macos
          path: dist/rollref-macos.zip
          if-no-files-found: error

  linux:
    runs-on: ubuntu-latest
    container: debian:12 # a bundle needs a glibc as new as its builder's, and runners move on sooner than users do
    timeout-minutes: 20
    steps:
      - run: apt-get -qq update && apt-get -qq install --yes git python3
      - uses: actions/checkout@v5
      - run: python3 packaging/bootstrap.py bundle
      - run: dist/rollref/rollref demo --headless
      - run: tar -C dist -czf dist/rollref-linux.tar.gz rollref
      - uses: actions/upload-artifact@v7
        with:
          name: linux
          path: dist/rollref-* # with the wheel and the sdist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, windows, macos, linux]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Check that the tag names the version that was built
        run: ls "rollref-${GITHUB_REF_NAME#v}-setup.exe"
      - run: sha256sum rollref-* > SHA256SUMS.txt
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          docs="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_REF_NAME"
          gh release create "$GITHUB_REF_NAME" rollref-* SHA256SUMS.txt --verify-tag \
            --title "rollref ${GITHUB_REF_NAME#v}" \
            --notes "See [which file to take]($docs/docs/install.md) and [what is new]($docs/CHANGELOG.md)."
