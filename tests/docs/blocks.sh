#!/bin/sh
# Usage: blocks.sh PAGE LANGUAGE [PATTERN]
# Prints the fenced blocks in that language of PAGE, a path within the project; with PATTERN, only those that match it.
exec awk -v start='```'"$2" -v pattern="${3-}" '
  /^```/ { if (inside && text ~ pattern) printf "%s", text; inside = $0 == start; text = ""; next }
  inside { text = text $0 "\n" }' "$(dirname "$0")/../../$1"
