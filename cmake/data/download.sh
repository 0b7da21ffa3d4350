#!/bin/sh
# Usage: download.sh FOLDER
# Puts the files of files.txt in FOLDER. A file gets its name only once its SHA-256 is right, and is then left alone.
# MULTILABEL_DATA_MIRROR replaces the host. Each set's README in Mulan's repository credits the people who made it,
# and so does the readme.txt in the archive of cooking.
set -eu
here=$(dirname "$0")
folder=$1
host=${MULTILABEL_DATA_MIRROR:-https://raw.githubusercontent.com}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

matches() { [ -f "$1" ] && [ "$(cmake -E sha256sum "$1" | cut -c1-64)" = "$2" ]; }

print_source() {
  case $1 in
    mulan:*) curl -fsSL "$host/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/${1#*:}" ;;
    meka:*) curl -fsSL "$host/Waikato/meka/f9ffe231e06ebaa75b4a95c5cdeb737419731621/src/main/data/${1#*:}" ;;
    github:*) curl -fsSL "$host/${1#*:}" ;;
    rows:*)
      [ -x "$scratch/write_folds" ] || "${CXX:-c++}" -std=c++20 "$here/write_folds.cpp" -o "$scratch/write_folds"
      "$scratch/write_folds" "${1#*:}" ;;
  esac
}

# Writes the first source to $scratch/file, followed by the rows of the second, if there is one.
assemble() {
  print_source "$1" >"$scratch/file" || return
  [ -n "$2" ] || return 0
  print_source "$2" >"$scratch/second" || return
  { awk 1 "$scratch/file"; awk 'in_data && NF; tolower($1) ~ /^@data/ { in_data = 1 }' "$scratch/second"; } >"$scratch/both"
  mv "$scratch/both" "$scratch/file"
}

failed=
while read -r file sha256 first second; do
  if [ "$file" = '#' ] || matches "$folder/$file" "$sha256"; then continue; fi
  echo "Getting $file"
  if ! assemble "$first" "$second"; then
    failed="$failed $file"
  elif ! matches "$scratch/file" "$sha256"; then
    echo "$file from $first does not have the SHA-256 $sha256; it is not kept" >&2
    failed="$failed $file"
  else
    mkdir -p "$(dirname "$folder/$file")"
    mv "$scratch/file" "$folder/$file"
  fi
done <"$here/files.txt"

if [ -n "$failed" ]; then
  echo "Could not get from $host:$failed" >&2
  exit 1
fi
echo "The data sets in $folder are complete."
