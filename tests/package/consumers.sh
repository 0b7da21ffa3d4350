#!/bin/sh
# Usage: consumers.sh BUILD_FOLDER
# Installs and packs a finished build, and uses the library from outside the checkout in four ways, both
# header-only and compiled. With ccache, the two ways that build the library from source share that work.
# The CMake ways use the compiler in CXX, and pkg-config that of the build.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
fail() { echo "FAILED: $1"; exit 1; }

cmake --install "$build" --prefix "$scratch/installed" >log
mv installed moved
moved/bin/multilabel --version
diff -r "$root/include" moved/include
! grep -rIlF -e "$root" -e "$scratch" moved || fail "these installed files hold an absolute path"

mkdir source
cp -R "$root/CMakeLists.txt" "$root/cmake" "$root/include" "$root/examples" "$root/tests" "$root/benchmarks" source
git -C source init -q -b tested
git -C source add .
git -C source -c user.name=test -c user.email=test@example.org commit -q -m "The tree under test"

cp -R "$root/tests/package/consumer" .
"$root/tests/docs/blocks.sh" README.md cpp 'int main' >consumer/readme.cpp

echo "the README's table and text with the installed program"
mkdir -p tried/build tried/examples
cp -R "$root/examples/data" tried/examples
"$root/tests/docs/blocks.sh" README.md sh 'multilabel train' >tried/steps
(cd tried && PATH="$scratch/moved/bin:$PATH" sh -e steps) >log
[ "$(wc -l <tried/build/moods.csv)" = "$(wc -l <tried/examples/data/songs.csv)" ] || fail "some songs have no prediction"
grep -q ',1,delivery,' log || fail "the program does not tag a late parcel as 'delivery'"

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt" | tr -d "'"; }
flags=$(cached CMAKE_CXX_FLAGS)
compiler=$(cached CMAKE_CXX_COMPILER)
launcher=$(command -v ccache || true)
export CCACHE_DIR="$scratch/ccache"

# Usage: configure VIA FLAGS
configure() {
  rm -rf built
  cmake -S consumer -B built -DVIA="$1" -DCMAKE_CXX_FLAGS="$2" -DSOURCE="$scratch/source" -DCOPY="$scratch/copy" --no-warn-unused-cli \
    -DCMAKE_PREFIX_PATH="$scratch/moved" -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" >configured
}

for via in find_package FetchContent add_subdirectory; do
  echo "$via"
  configure $via "$flags"
  cmake --build built >log
  [ -z "$(find built -name 'libmultilabel.a')" ] || fail "a header-only consumer builds the library"
  built/consumer
  cmake --build built --target compiled_consumer >log
  built/compiled_consumer
  if [ $via != add_subdirectory ]; then
    cmake --build built --target readme >log
    (cd tried/examples/data && "$scratch/built/readme") | grep '^delivery ' || fail "the README's program does not find 'delivery'"
  fi
  cmake --install built --prefix "$scratch/unwanted" >log
  [ ! -e unwanted ] || fail "the consumer installs our files"
  [ $via != find_package ] || grep -q 'installed archive: TRUE' configured || fail "the installed archive is not used"
done

echo pkg-config
export PKG_CONFIG_PATH="$scratch/moved/share/pkgconfig:${PKG_CONFIG_PATH:-}"
for package in multilabel multilabel-compiled; do
  "$compiler" -std=c++20 $flags consumer/main.cpp $(pkg-config --cflags --libs $package) -o by_pkg_config
  ./by_pkg_config
done

echo "flags under which Eigen allocates differently"
other="$flags -DEIGEN_MAX_ALIGN_BYTES=128"
configure find_package "$other"
grep -q 'installed archive: FALSE' configured || fail "an archive that does not fit is used"
! "$compiler" -std=c++20 $other consumer/main.cpp $(pkg-config --cflags --libs multilabel-compiled) -o mixed 2>log ||
  fail "an archive that does not fit links"
grep -q was_built_with_other_flags log || fail "the linker does not say why"

echo cpack
cpack --config "$build/CPackConfig.cmake" -B packages >log
tar -tzf packages/*.tar.gz >tarball
dpkg-deb --contents packages/*.deb >debian
for file in bin/multilabel include/multilabel/multilabel.hpp multilabel-config.cmake multilabel.pc libmultilabel.a; do
  for package in tarball debian; do grep -q "/$file\$" $package || fail "the $package package lacks $file"; done
done
dpkg-deb --field packages/*.deb Depends | grep libeigen3-dev
