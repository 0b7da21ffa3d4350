#!/bin/sh
# Tests `make data` against a local mirror, which is made from the sets in MULTILABEL_DATA_DIR.
set -eu
data=${MULTILABEL_DATA_DIR:-}
[ -d "$data" ] || { echo "skipped: MULTILABEL_DATA_DIR does not name the public data sets"; exit 77; }
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
fail() { echo "FAILED: $1"; exit 1; }
download() { MULTILABEL_DATA_MIRROR="file://$scratch/mirror" make -s -C "$root" data MULTILABEL_DATA_DIR="$scratch/data"; }

mulan=$scratch/mirror/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label
meka=$scratch/mirror/Waikato/meka/f9ffe231e06ebaa75b4a95c5cdeb737419731621/src/main/data
for set in emotions cal500 yeast flags scene birds enron genbase tmc2007-500 bibtex delicious; do
  folder=${set%-500}
  mkdir -p "$mulan/$folder"
  cat "$data/$set.xml" >"$mulan/$folder/$folder.xml"
  case $set in
    scene | birds)
      awk '!in_data || ++row <= 300; /^@data/ { in_data = 1 }' "$data/$set.arff" >"$mulan/$set/$set-train.arff"
      awk '!in_data || ++row > 300; /^@data/ { in_data = 1 }' "$data/$set.arff" >"$mulan/$set/$set-test.arff" ;;
    *) cat "$data/$set.arff" >"$mulan/$folder/$set.arff" ;;
  esac
done
mkdir -p "$meka"
cp "$data/Music.arff" "$data/Music_missing_classes.arff" "$data/Imdb.arff.bz2" "$meka"
cooking=$scratch/mirror/sumanp/text-classification-fastText/fd43f3668b06f806abfb5d1fecd7922c6f4f12cb
mkdir -p "$cooking"
cp "$data/text/cooking.stackexchange.tar.gz" "$cooking"

echo 1 >>"$mulan/flags/flags.arff"
mv "$mulan/birds/birds-test.arff" "$scratch"
if download >"$scratch/log" 2>&1; then fail "a changed and a missing file went unnoticed"; fi
grep -q 'flags.arff from .* SHA-256' "$scratch/log" || fail "the changed file is not named"
[ ! -e "$scratch/data/flags.arff" ] && [ ! -e "$scratch/data/birds.arff" ] || fail "a wrong file was kept"

cat "$data/flags.arff" >"$mulan/flags/flags.arff"
mv "$scratch/birds-test.arff" "$mulan/birds"
download >"$scratch/log"
[ "$(grep -c Getting "$scratch/log")" = 2 ] || fail "files that were there were fetched again"
# The folder of the data sets may hold others too.
grep -v '^#' "$root/cmake/data/files.txt" | awk 'NF { print "./" $1 }' | sort >"$scratch/listed"
(cd "$scratch/data" && find . -type f | sort) | diff "$scratch/listed" -
while read -r file; do cmp "$data/$file" "$scratch/data/$file"; done <"$scratch/listed"
