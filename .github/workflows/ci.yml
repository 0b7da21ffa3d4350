name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      # Without git, the checkout would be a plain folder.
      - run: apt-get update -qq && apt-get install -y -qq git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  # The small test of tests/package/platform.cpp, with each system's own compiler.
  macos:
    runs-on: macos-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: brew install eigen
      - run: >-
          c++ -std=c++20 -isystem "$(brew --prefix eigen)/include/eigen3" -Iinclude
          tests/package/platform.cpp -o platform
      - run: ./platform tests/fixtures

  windows:
    runs-on: windows-latest
    timeout-minutes: 15
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: vcpkg install eigen3:x64-windows
      - shell: cmd
        run: |
          for /f "usebackq delims=" %%i in (`vswhere -latest -property installationPath`) do call "%%i\VC\Auxiliary\Build\vcvars64.bat"
          set PACKAGES=%VCPKG_INSTALLATION_ROOT%\installed\x64-windows\include
          cl /std:c++20 /EHsc /utf-8 /bigobj /wd5030 /wd4068 /Iinclude /I%PACKAGES% /I%PACKAGES%\eigen3 tests\package\platform.cpp || exit /b 1
          platform.exe tests\fixtures
