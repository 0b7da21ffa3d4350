#!/bin/sh
# Usage: setup.sh NEED...
# Installs those of the needs that are missing, through the system's package manager. Where that cannot be done, CMake
# fetches the libraries; only a missing tool is an error. MULTILABEL_NO_SETUP=1 installs nothing.
set -eu

# A need, the command or header that shows it, and its package for apt-get, dnf, pacman and brew ("-" for none).
needs='
compiler  c++                    g++                 gcc-c++                 gcc            -
cmake     cmake                  cmake               cmake                   cmake          cmake
curl      curl                   curl                curl                    curl           curl
doxygen   doxygen                doxygen             doxygen                 doxygen        doxygen
python    python3                python3             python3                 python         python
eigen     eigen3/Eigen/Core      libeigen3-dev       eigen3-devel            eigen          eigen
gtest     gtest/gtest.h          libgtest-dev        gtest-devel             gtest          googletest
cli11     CLI/CLI.hpp            libcli11-dev        cli11-devel             cli11          cli11
json      nlohmann/json.hpp      nlohmann-json3-dev  json-devel              nlohmann-json  nlohmann-json
archive   /archive.h             libarchive-dev      libarchive-devel        libarchive     libarchive
benchmark benchmark/benchmark.h  libbenchmark-dev    google-benchmark-devel  benchmark      google-benchmark
liblinear /linear.h              liblinear-dev       liblinear-devel         -              liblinear
'

field() { echo "$needs" | awk -v need="$1" -v column="$2" '$1 == need && $column != "-" { print $column }'; }
has_command() { command -v "$1" >/dev/null; }

is_present() {
  sign=$(field "$1" 2)
  case $sign in
    '') echo "setup.sh: unknown need '$1'" >&2; exit 2 ;;
    c++) has_command "${CXX:-c++}" ;;
    */*)
      for prefix in $(echo "${CMAKE_PREFIX_PATH:-}" | tr : ' ') /usr /usr/local /opt/homebrew; do
        [ ! -e "$prefix/include/$sign" ] || return 0
      done
      return 1 ;;
    *) has_command "$sign" ;;
  esac
}

announced() {
  echo "Installing what is missing: $*"
  "$@"
}

# pacman knows no package until its lists are fetched, and Arch supports fetching them only with an upgrade of the
# whole system. So that is the second try, and only on a terminal, where pacman asks first.
sync_pacman() {
  if [ -t 0 ]; then announced $sudo pacman -Syu; return; fi
  echo "pacman may need current package lists. To fetch them and upgrade the system, run: ${sudo:+$sudo }pacman -Syu"
}

install_needs() {
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  if has_command apt-get; then column=3 install="$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq"
  elif has_command dnf; then column=4 install="$sudo dnf install -y"
  elif has_command pacman; then column=5 install="$sudo pacman -S --needed --noconfirm"
  elif has_command brew; then column=6 install="brew install"
  else return 0
  fi
  packages=$(for need; do field "$need" $column; done)
  [ -n "$packages" ] || return 0
  [ $column != 3 ] || $sudo apt-get update -qq || true
  if announced $install $packages; then return 0; fi
  [ $column != 5 ] || sync_pacman || true
  # One package that the system does not know fails the whole call, and must not cost the others.
  for package in $packages; do announced $install "$package" || true; done
}

keep_missing() {
  missing=
  for need; do is_present "$need" || missing="$missing $need"; done
}

keep_missing "$@"
[ -z "$missing" ] || [ -n "${MULTILABEL_NO_SETUP:-}" ] || install_needs $missing
keep_missing $missing
[ -z "$missing" ] || echo "Not installed:$missing. CMake fetches pinned releases of the libraries that it needs."
for need in $missing; do
  case $(field "$need" 2) in
    */*) ;;
    *) echo "Please install $(field "$need" 2), and run this again." >&2; exit 1 ;;
  esac
done
