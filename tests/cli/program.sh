#!/usr/bin/env bash
# Usage: program.sh PROGRAM TEST
# Runs the function test_TEST in a fresh folder with the sample in it.
set -euEo pipefail
program=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
here=$(cd "$(dirname "$0")" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2; head -n 40 out err >&2' ERR
cd "$folder"
cp "$here"/../../examples/data/songs.{arff,csv} .

# Usage: exits STATUS ARGUMENT...   Leaves the two streams in the files out and err.
exits() {
  local wanted=$1 status=0
  shift
  "$program" "$@" >out 2>err || status=$?
  same "$status" "$wanted"
}
run() { exits 0 "$@"; }
# Usage: refuses STATUS WORDS ARGUMENT...
refuses() { exits "$1" "${@:3}" && has err "$2" && [ ! -s out ]; }
same() { [ "$1" = "$2" ] || { echo "'$1' is not '$2'" >&2 && false; }; }
has() { grep -qF -- "$2" "$1" || { echo "'$2' is not in $1" >&2 && false; }; }
near() { awk -v a="$1" -v b="$2" 'BEGIN { exit !(a ~ /^-?[0-9]/ && (a - b) ^ 2 < 1e-10) }' || same "$1" "$2"; }
json() { (IFS=';' && "${CMAKE:-cmake}" "-DPLACE=$*" -P "$here/json.cmake" && cat value); }
lines() { awk 'END { print NR }' "$1"; }
train() { run train songs.arff --output songs.model --method "$@"; }
blocks() { "$here/../docs/blocks.sh" "$@"; }
no_temporary_file() { [ -z "$(find . -name '*.tmp')" ]; }

# Four rows, in which a is on where x is 1 and b is always on.
write_tiny() { printf 'x,a,b\n0,0,1\n1,1,1\n0,0,1\n1,1,1\n' >tiny.csv; }

test_help_and_version() {
  run --version
  grep -qE '^multilabel [0-9]+\.[0-9]+\.[0-9]+$' out
  for command in "" info evaluate train predict score importance explain export compare methods; do
    run $command --help
    has out "Examples:"
    has out "  multilabel $command"
    has out "--threads"
    same "$(sed -n '/^Examples:$/,/^$/p' out | grep -cvE '^(Examples:|  multilabel [a-z]+.*|  gzip .*|)$' || true)" 0
    [ ! -s err ]
  done
}

test_uses_the_public_interface() {
  grep -rw detail "$here/../../examples/cli" >out
  [ "$(lines out)" -le 10 ]
  same "$(grep -cE '\b(using|typedef|namespace|define)\b' out || true)" 0
}

test_messages_show_flags_for_options_and_not_for_columns() {
  printf '%s\n' "x,set 'labels',y" 1,,0 2,,1 >odd.csv
  refuses 1 "set --labels to their names or count (-N for the last N), or --label-list to" info odd.csv
  run info odd.csv --labels y
  has err "the column 'set 'labels'' has no values; name it in --ignore"
  refuses 2 "--labels and --label-list are both set" info odd.csv --labels y --label-list x
  refuses 2 "--ties is 'best'" evaluate songs.arff --method br --ties best
}

test_wrong_calls() {
  refuses 2 "use one of info, evaluate"
  refuses 2 "no command 'fit'" fit songs.arff
  refuses 2 "--output is required" train songs.arff
  refuses 2 "--fold" evaluate songs.arff --method br --fold 3
  refuses 2 "use one of br, cc" evaluate absent.arff --method brr
  refuses 2 "use one of br, cc" methods brr
  refuses 2 "use one of position, rounds" evaluate songs.arff --method pcc-fs --set round=2
  refuses 2 "one of probability, label" evaluate songs.arff --method pcc-fs --set feedback=score
  refuses 2 "KEY=VALUE" evaluate songs.arff --method br --set c
  refuses 2 "only one of" evaluate songs.arff --method br --folds 3 --test songs.arff
  refuses 2 "--folds is '1'" evaluate songs.arff --method br --folds 1
  refuses 2 "--seed is '-1'" info songs.arff --seed -1
  refuses 2 "--threads is 'two'" info songs.arff --threads two
  refuses 2 "one of text, json" info songs.arff --format xml
  refuses 2 "one of detect, comma" info songs.csv --delimiter colon
  refuses 2 "--labels is empty" info songs.arff --labels ""
  refuses 2 "only one of the inputs" predict - -
}

test_brackets_and_spaces_in_arguments_are_text() {
  write_tiny
  for name in '[a,b]' '[[aabb]]' '[]' '[a] ' '{}' %%; do
    cp tiny.csv "$name"
    run compare "$name" --labels -2 --methods br --folds 2
    run train "$name" --labels -2 --method br --output="out$name"
    run predict "out$name" "$name"
    same "$(lines out)" 5
  done
  printf '[id],x,a\n1,0,0\n2,1,1\n' >names.csv
  run info names.csv --labels a --ignore '[id]' --format json
  same "$(json features)" 1
}

test_bad_data() {
  refuses 1 "absent.arff: cannot be opened" info absent.arff
  refuses 1 "energetic" info songs.csv
  sed '7s/^[0-9]*/fast/' songs.csv >broken.csv
  refuses 1 "broken.csv, line 7" train broken.csv --labels -6 --method br --output songs.model
  [ ! -e songs.model ]
  refuses 1 "max-columns" info songs.arff --max-columns 5
  refuses 1 "not a model" predict songs.arff songs.csv
  train br
  head -c 100 songs.model >short.model
  refuses 1 "truncated" explain short.model
  cut -d, -f2- songs.csv >narrow.csv
  refuses 1 "tempo" predict songs.model narrow.csv
}

test_info() {
  write_tiny
  run info tiny.csv --labels a,b --format json
  same "$(json rows) $(json features) $(json labels) $(json label_names 1) $(json label_sets)" "4 1 2 b 2"
  near "$(json cardinality)" 1.5
  near "$(json density)" 0.75
  run info songs.arff --format json
  same "$(json features) $(json coupled_labels 0 first) $(json coupled_labels 0 second)" "10 happy sad"
  mv out from_arff
  run --format json info - --labels -6 <songs.csv
  cmp out from_arff
  run info songs.arff
  grep -qE '^Rows +400$' out
}

test_label_flags() {
  printf 'id,x,tags\n1,0.5,a;b\n2,1.5,b\n3,2.5,\n' >tags.csv
  run info tags.csv --label-list tags --ignore id --format json
  same "$(json features) $(json labels) $(json rows_without_labels)" "1 2 1"
  echo '<labels><label name="sad"/><label name="calm"/></labels>' >two.xml
  run info songs.csv --labels two.xml --ignore year,key --ignore angry --format json
  same "$(json features) $(json labels)" "11 2"
  printf 'a,x\n1,0\n?,1\n0,2\n' >unknown.csv
  run info unknown.csv --labels 1
  has out "Rows with unknown labels"
  run train unknown.csv --labels 1 --method br --output songs.model
  refuses 1 "set --drop-unknown" train unknown.csv --labels 1 --method lp --output songs.model
  has err "unknown.csv, line 3"
  run train unknown.csv --labels 1 --method br --output songs.model --drop-unknown
  has err "warning"
  run train unknown.csv --labels 1 --method br --output songs.model --drop-unknown --quiet
  [ ! -s err ]
}

test_methods() {
  run methods
  grep -q '^pcc-fs ' out
  run methods pcc-fs
  grep -qE '^  position +search ' out
  run methods br --format json
  same "$(json name) $(json options 0 key) $(json options 0 default)" "br scaler min-max"
}

test_evaluate_on_a_test_file() {
  write_tiny
  printf 'b,x,a\n1,0,0\n1,1,0\n' >test.csv # one of the four cells goes against the training rows
  run evaluate tiny.csv --labels a,b --method br --set c=100 --test test.csv --format json
  same "$(json method) $(json rows) $(json features) $(json labels)" "br 4 1 2"
  near "$(json metrics hamming_loss)" 0.25
  near "$(json metrics accuracy)" 0.75
  near "$(json metrics exact_match)" 0.5
  printf 'x,a,b\n0,0,0\n' >test.csv
  run evaluate tiny.csv --labels a,b --method br --test test.csv --format json
  same "$(json metrics average_precision)" null
  run evaluate tiny.csv --labels a,b --method br --test test.csv --format json --empty-rows count
  near "$(json metrics average_precision)" 1
}

write_rare() {
  # Nothing can be predicted. Each fold misses one label wholly, and the other two do not occur in it.
  printf '%s\n' x,a,b,c 1,1,0,0 1,0,1,0 1,0,0,0 1,0,0,0 1,0,0,0 1,0,0,0 >rare.csv
  mkdir folds
  printf '%s\n' 0 1 0 1 0 1 >folds/rare.txt
}

test_macro_measures_leave_out_labels_that_never_occur() {
  write_rare
  evaluate=(evaluate rare.csv --labels -3 --method br --fold-file folds/rare.txt)
  run "${evaluate[@]}" --format json
  near "$(json metrics macro_f1)" 0
  near "$(json mean_labels_left_out)" 2
  same "$(json fold_labels_left_out 1)" 2
  run "${evaluate[@]}"
  has out "neither true nor predicted: 2 per fold"
  run "${evaluate[@]}" --empty-match 1 --format json
  near "$(json metrics macro_f1)" 0.6666666667
  near "$(json mean_labels_left_out)" 0
  run "${evaluate[@]}" --absent-labels score --format json
  near "$(json metrics macro_f1)" 0.6666666667
  run "${evaluate[@]}" --empty-match 1 --absent-labels leave-out --format json
  near "$(json metrics macro_f1)" 0
  run compare rare.csv --labels -3 --methods br --fold-dir folds --measures macro_f1 --results rare-results.csv
  has out "per fold: 2 for br"
  run compare --results rare-results.csv --measures macro_f1 --format json
  near "$(json measures macro_f1 figures rare br)" 0
  near "$(json mean_labels_left_out rare br)" 2
}

test_a_code_that_squeezes_its_column_gets_one_warning() {
  { echo dose,a && seq 40 | awk '{ print $1 / 4 "," ($1 > 20) }' && echo -999,0; } >coded.csv
  run evaluate coded.csv --labels a --method pcc-fs --set decision=tuned-threshold
  same "$(wc -l <err)" 1
  for word in "'dose'" "value -999" "(--missing)" scaler=rank; do has err "$word"; done
  run evaluate coded.csv --labels a --method pcc-fs --missing -999
  [ ! -s err ]
}

test_evaluate_on_given_folds() {
  write_tiny
  printf '3\r\n3\r\n7\r\n7\r\n\r\n' >folds.txt
  run evaluate tiny.csv --labels a,b --method br --set c=100 --fold-file folds.txt --format json
  near "$(json metrics hamming_loss)" 0
  printf '0\n1\n0\n1\n' >folds.txt # each fold trains on the other value of a
  run evaluate tiny.csv --labels a,b --method br --fold-file folds.txt --format json
  near "$(json metrics hamming_loss)" 0.5
  refuses 1 "4 fold numbers for 400 rows" evaluate songs.arff --method br --fold-file folds.txt
  printf '0\n1\none\n1\n' >folds.txt
  refuses 1 "folds.txt, line 3" evaluate tiny.csv --labels a,b --method br --fold-file folds.txt
}

test_evaluate_follows_the_seed_but_not_the_threads() {
  run evaluate songs.arff --method cc --format json --seed 1 --threads 1
  same "$(json folds)" 10
  for key in fit_seconds predict_seconds "metrics "{ranking_loss,one_error,coverage}; do json $key | grep -q '^[0-9]'; done
  json metrics >first
  run evaluate songs.arff --method cc --format json --seed 1 --threads 4
  same "$(json metrics)" "$(cat first)"
  run evaluate songs.arff --method cc --format json --seed 2
  json metrics >second
  [ "$(cat first)" != "$(cat second)" ]
  run evaluate --set c=2 songs.arff --method br --folds 3 --repeats 2
  has out "6 folds"
  [ ! -s err ]
}

test_train_and_predict() {
  write_tiny
  run train tiny.csv --labels -2 --method br --set c=100 --output tiny.model
  printf 'other,x\n5,1\n6,0\n' >new.csv
  run predict tiny.model new.csv
  same "$(cat out)" $'a,b\n1,1\n0,1'
  run predict tiny.model new.csv --format json
  same "$(json label_names 0) $(json predictions 0 0) $(json predictions 1 0)" "a 1 0"
  run predict tiny.model - --scores --output scores.csv <new.csv
  [ ! -s out ]
  near "$(awk -F, 'NR == 2 { print $2 }' scores.csv)" 0.9 # a constant label: (4 + 1/2) / (4 + 1)
  "$program" train - --labels -2 --method br --set c=100 --output - <tiny.csv | run predict - new.csv --scores
  cmp out scores.csv
  echo x >empty.csv
  run predict tiny.model empty.csv
  same "$(cat out)" a,b
}

test_an_empty_row_keeps_its_place() {
  write_tiny
  run train tiny.csv --labels -2 --method br --set c=100 --output tiny.model
  printf 'other,x\n5,0\n,\n6,1\n\n' >new.csv
  printf 'other\tx\n5\t0\n\t\n6\t1\n' >new.tsv
  printf 'x\n0\n\n1\n\n\n' >lone.csv
  printf '1:0\n\n1:1\n\n' >new.svm
  printf '@relation r\n@attribute x numeric\n@data\n0\n\n,\n1\n' >new.arff
  for file in new.csv new.tsv lone.csv new.svm new.arff; do
    run predict tiny.model $file
    same "$(sed 3d out)" $'a,b\n0,1\n1,1'
    run explain tiny.model $file --row 2
    grep -qE '^Row 2: (a, b|b, a)$' out
  done
}

test_a_fold_file_may_count_the_rows_that_are_left_out() {
  printf 'x,a,b\n0,0,1\n,,\n1,1,1\n5,?,1\n0,0,1\n1,1,1\n\n' >gaps.csv
  call=(gaps.csv --labels a,b --drop-unknown --format json)
  mkdir folds
  # Each fold trains on the other value of a, unless the numbers slip.
  for numbers in '0 0 1 1 0 1' '0 1 0 1'; do
    echo "$numbers" >folds/gaps.txt
    run evaluate "${call[@]}" --method br --set c=100 --fold-file folds/gaps.txt
    near "$(json metrics hamming_loss)" 0.5
    run compare "${call[@]}" --methods br --set br.c=100 --fold-dir folds
    near "$(json measures hamming_loss figures gaps br)" 0.5
  done
  echo 0 1 0 1 0 >folds/gaps.txt
  refuses 1 "5 fold numbers for 4 rows, or 6 with" evaluate "${call[@]}" --method br --fold-file folds/gaps.txt
}

test_every_method_trains_predicts_and_explains() {
  head -n 61 songs.csv >few.csv
  run methods
  for method in $(awk 'NF == 0 { exit } { print $1 }' out); do
    run train few.csv --labels -6 --method "$method" --output songs.model
    run predict songs.model songs.arff
    same "$(lines out)" 401
    run explain songs.model --format json
    same "$(json label_names 0)" energetic
    run explain songs.model few.csv --row 59 --format json
    json scores 5 | grep -q '[0-9]'
  done
}

test_predict_streams_in_order() {
  train br
  run predict songs.model songs.csv
  tail -n +2 out >once
  cp songs.csv many.csv
  cp out expected
  for _ in $(seq 24); do tail -n +2 songs.csv >>many.csv && cat once >>expected; done
  mkfifo pipe
  "$program" predict songs.model - <pipe >streamed &
  exec 3>pipe
  cat many.csv >&3
  for _ in $(seq 600); do [ -s streamed ] || sleep 0.1; done
  [ -s streamed ] # before the input has ended
  exec 3>&-
  wait $!
  cmp streamed expected
  run explain songs.model many.csv --row 9603 --format json
  json scores >late
  run explain songs.model many.csv --row 3 --format json
  same "$(json scores)" "$(cat late)"
}

test_an_unseen_category_is_reported_once() {
  train br
  sed 's/,rapped,/,hummed,/' songs.csv >new.csv
  run predict songs.model new.csv
  same "$(lines out) $(lines err)" "401 1"
  has err hummed
}

test_names_are_quoted_and_are_no_formulas() {
  printf 'x,=1+1,"a,""b""",@c,-d,e;=f,\033g\n0,0,1,0,1,0,1\n1,1,0,1,0,1,0\n' >names.csv
  run train names.csv --labels -6 --delimiter comma --method br --output names.model
  run predict names.model names.csv --delimiter comma
  has out "'=1+1,\"a,\"\"b\"\"\",'@c,'-d,\"e;=f\","
  run predict names.model names.csv --delimiter comma --format json
  same "$(json label_names 1)" 'a,"b"'
  run explain names.model
  same "$(tr -d '\033' <out)" "$(cat out)"
}

test_a_failure_leaves_the_old_output() {
  train br
  echo old >kept.csv
  { cat songs.csv && for _ in $(seq 12); do tail -n +2 songs.csv; done && echo 1,2; } >late_error.csv
  refuses 1 "line 5202" predict songs.model late_error.csv --output kept.csv
  (ulimit -f 1 && refuses 1 "cannot be written" predict songs.model songs.csv --output kept.csv)
  same "$(cat kept.csv)" old
  refuses 2 "both an input and the output" predict songs.model songs.csv --output ./songs.csv
  refuses 1 "cannot be written" train songs.arff --method br --output absent/songs.model
  no_temporary_file
  status=0
  "$program" info songs.arff >&- 2>err || status=$?
  same $status 1
}

test_ctrl_c_leaves_no_partial_file() {
  env --default-signal=INT true 2>/dev/null || exit 77 # a shell ignores Ctrl-C for a background job
  train br
  mkfifo pipe
  for input in - pipe; do
    env --default-signal=INT "$program" predict songs.model $input --output stopped.csv <pipe 2>err &
    exec 3>pipe
    cat songs.csv >&3
    for _ in $(seq 600); do ! no_temporary_file || sleep 0.1; done
    [ -e stopped.csv.0.tmp ]
    kill -INT $!
    status=0
    wait $! || status=$?
    exec 3>&-
    same $status 130
    [ ! -e stopped.csv ]
    no_temporary_file
  done
}

test_progress_shows_on_a_terminal_only() {
  script --version >/dev/null 2>&1 || exit 77 # that of util-linux
  call="'$program' evaluate songs.arff --method br --folds 3"
  script -qec "$call >out" /dev/null </dev/null >terminal
  has terminal "folds [##############################] 100%"
  same "$(tr -d '\r\033' <out)" "$(cat out)"
  script -qec "$call --quiet >out" /dev/null </dev/null >terminal
  [ ! -s terminal ]
}

test_explain_links() {
  train pcc-fs --set position=1 --set decision=f1
  run explain songs.model --format json
  same "$(json method) $(json decision) $(json couplings happy 0) $(json kept_features 0)" "pcc-fs f1 sad tempo"
  run explain songs.model
  has out "Kept features"
  has out "key=minor"
  for method in br cc "pcc-fs --set position=0.3" "pcc-fs --set position=0 --set feedback=label"; do
    train $method
    run predict songs.model songs.csv --scores
    score=$(awk -F, 'NR == 5 { print $4 }' out)
    run explain songs.model songs.csv --row 3 --format json
    near "$(json scores 3)" "$score"
    # The terms add up to the log odds.
    near "$(json contributions 3 | awk '/"(value|intercept|rest)"/ { sum += $3 } END { print 1 / (1 + exp(-sum)) }')" "$score"
  done
  refuses 2 "400 rows" explain songs.model songs.csv --row 400
  refuses 2 "go together" explain songs.model --row 1
}

test_explain_rules() {
  { echo key,sad,happy && for _ in 1 2 3 4 5; do printf 'minor,1,0\nmajor,0,1\n'; done; } >keys.csv
  run train keys.csv --labels -2 --method ml-cba --output keys.model
  run explain keys.model
  grep -qE 'IF key = m(in|aj)or THEN' out
  run train keys.csv --labels -2 --method mmac --output keys.model
  run explain keys.model keys.csv --row 0 --format json
  same "$(json predicted 0) $(json rules 0 conditions 0 value) $(json used_default)" "sad minor OFF"
  printf 'key\ndorian\n' >new.csv
  run explain keys.model new.csv --row 0
  has out "the default gave them"
  { echo key,sad && for _ in 1 2 3 4 5; do printf 'minor,1\nmajor,0\nmajor,0\n'; done; } >keys.csv
  run train keys.csv --labels sad --method ml-cba --output keys.model
  run explain keys.model keys.csv --row 1
  has out "The number of labels is 0"
  same "$(grep -c "the default gave them" out || true)" 0
}

for part in compare export judging output reading setup text; do source "$here/$part.sh"; done
"test_$2"
