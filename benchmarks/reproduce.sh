#!/bin/sh
# Usage: reproduce.sh [--update-docs] [FLAG...]
# Runs the experiments of the PCC-FS and ML-CBA papers on the public data sets, with their fixed folds, and puts the
# reports in build/reproduce. The flags go to `multilabel compare`. --update-docs, which needs Python 3, then rewrites the
# tables and the diagram of docs/results.md. MULTILABEL_PROGRAM and MULTILABEL_RESULTS replace the paths below.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
data=${MULTILABEL_DATA_DIR:-$root/data}
program=${MULTILABEL_PROGRAM:-$root/build/release/bin/multilabel}
out=$root/build/reproduce
if [ ! -x "$program" ] || [ ! -d "$data/folds" ]; then
  echo "This needs $program and the data sets in $data; 'make reproduce' provides both." >&2
  exit 1
fi
# A run resumes, but never from the cells of another build.
results=${MULTILABEL_RESULTS:-$out/results-$(cksum <"$program" | cut -d ' ' -f 1).csv}
update_docs=false
if [ "${1-}" = --update-docs ]; then
  update_docs=true
  shift
fi
mkdir -p "$out"

# Usage: study NAME 'SET...' FLAG...
study() {
  name=$1
  sets=$2
  shift 2
  echo "Study $name: $sets"
  set -- "$@" --fold-dir "$data/folds" --results "$results" --report "$out/$name.html" --plots "$out/$name"
  for each in $sets; do set -- "$@" "$data/$each.arff"; done
  "$program" compare "$@" --format json >"$out/$name.json"
}

sets='emotions cal500 yeast flags scene birds enron'
study pcc-fs "$sets" --methods pcc-fs,homer,lp,rakel,rank-svm,bp-mll,cc,cce,llsf-dl \
  --measures hamming_loss,ranking_loss,one_error,coverage,average_precision "$@"
study all-methods "$sets" --methods all --control auto \
  --measures hamming_loss,ranking_loss,one_error,coverage,average_precision,accuracy,exact_match "$@"

# The paper has other rivals on its two large sets.
both=ml-cba-paper=ml-cba,ml-cba,br,ml-knn,bp-mll,clr,rakel,ecc,eps,ml-loc
set -- "$@" --set ml-cba-paper.preset=paper --measures accuracy,hamming_loss,exact_match,one_error
study ml-cba 'yeast scene emotions flags' --methods $both,lp,cc,ps,br-plus "$@"
study ml-cba-large 'genbase tmc2007-500' --methods $both,lift,lead,mmac,rule-ensemble "$@"

for paper in pcc-fs ml-cba; do
  "$program" compare --results "$root/benchmarks/published/$paper.csv" --format json >"$out/published-$paper.json"
done
if $update_docs; then python3 "$root/benchmarks/update_results.py" "$out" "$root/docs"; fi
echo "The reports are in $out, and every fold's figures in $results."
