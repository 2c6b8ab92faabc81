name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - run: git config --global core.autocrlf false # tests compare files byte for byte
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/bootstrap.py test

  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a glibc as new as its builder's, so that one is kept old.
        os: [windows-latest, macos-latest, ubuntu-22.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python packaging/bootstrap.py bundle
      - name: Referee a fight with the bundle
        run: dist/rollref/rollref demo --headless

      - name: Make the installer and a zip
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          choco upgrade innosetup --yes --no-progress
          $version = (dist/rollref/rollref.exe --version).Split()[-1]
          iscc "/DVersion=$version" packaging/installer.iss
          Compress-Archive dist/rollref dist/rollref-windows.zip
      # An artifact keeps neither links nor the right to execute, so these two are packed first.
      - name: Make a zip
        if: runner.os == 'macOS'
        run: ditto -c -k --keepParent dist/rollref.app dist/rollref-macos.zip
      - name: Make an archive
        if: runner.os == 'Linux'
        run: tar -C dist -czf dist/rollref-linux.tar.gz rollref

      - uses: actions/upload-artifact@v4
        with:
          name: rollref-${{ runner.os }}
          path: dist/rollref-*
          if-no-files-found: error
