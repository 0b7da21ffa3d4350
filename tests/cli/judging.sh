# The tests of judging a model and acting on it, which program.sh reads.

test_walk_through() {
  cp "$here"/../../examples/data/{visits,next_month}.csv .
  multilabel() { "$program" "$@"; }
  blocks docs/walkthrough.md sh >steps
  source steps >out 2>err
  same "$(cat err)" "warning: a precision of 0.7 cannot be reached on held-out rows for 1 of 5 labels, which are never predicted: 'labelling'"
  # What the page shows is what comes out, but for the last digits of a fit.
  roughly() { sed -E 's/[0-9]\.[0-9]+/N/g; s/ +/ /g'; }
  cat out visits.csv to_visit.csv | roughly >all
  blocks docs/walkthrough.md text | roughly >shown
  same "$(grep -vxFf all shown || true)" ""
  same "$(lines out_of_fold.csv) $(lines to_visit.csv) $(head -n 1 wide.csv)" "481 101 visit,shop,cooling,pests,hygiene,building,labelling"
  same "$(cut -d, -f1 to_visit.csv)" "$(tail -n +3 next_month.csv | cut -d';' -f1)"
  has to_visit.csv "V-1487,'@Home Bakery,"
  has visits.html "The rows most surely wrong"
  # No shop is in two folds.
  same "$(paste -d, <(tail -n +4 visits.csv | cut -d';' -f2) <(tail -n +2 out_of_fold.csv | cut -d, -f2) | sort -u | cut -d, -f1 | uniq -d)" ""
  run evaluate next_month.csv --model visits.model --format json
  awk -v ours="$(json metrics macro_pr_auc)" -v prior="$(json baseline macro_pr_auc)" 'BEGIN { exit !(ours > 2 * prior) }'
}

# A model that scores a 0.9 or so where x is 1, and b always; and three new rows.
train_with_new_rows() {
  write_tiny
  run train tiny.csv --labels -2 --method br --set c=100 --output tiny.model
  printf '%s\n' 'key,x,note,a,b' '=k,1,+cmd,1,1' '-7,0,"u,v",1,0' 'm,0,,0,1' >new.csv
}

test_evaluate_a_saved_model_beside_the_prior() {
  train_with_new_rows
  run evaluate new.csv --model tiny.model --per-label --format json
  same "$(json method) $(json settings c) $(json conventions ties) $(json conventions baseline_from)" "br 100 worst-rank training rows"
  near "$(json metrics hamming_loss)" 0.3333333
  near "$(json baseline brier)" 0.2916667 # the training rows give a 1/2 and b 1: (3/4 + 1) / 6
  same "$(json per_label 0 label) $(json per_label 0 positives) $(json per_label 0 predicted)" "a 2 1"
  near "$(json per_label 0 auc)" 0.75
  run evaluate new.csv --model tiny.model --threshold 1 --format json
  same "$(json labels_never_found)" 2
  run evaluate new.csv --model tiny.model
  for word in Prior Jaccard "within a row" ties=worst-rank macro_recall; do has out "$word"; done
  [ "$(lines out)" -le 24 ]
  refuses 2 "leave out the flags" evaluate new.csv --model tiny.model --folds 3
  refuses 2 "are for --model" evaluate tiny.csv --labels -2 --method br --threshold 0.2
  refuses 2 "both an input and the output" evaluate new.csv --model tiny.model --report tiny.model
  refuses 2 "one place" evaluate new.csv --model tiny.model --report r --predictions ./r
}

test_the_baseline_is_the_method_prior() {
  run evaluate songs.arff --method br --folds 3 --format json
  json baseline >expected
  run evaluate songs.arff --method prior --folds 3 --format json
  same "$(json metrics)" "$(cat expected)"
  near "$(json metrics macro_auc)" 0.5
}

test_a_label_that_training_never_saw_is_a_miss() {
  printf '%s\n' x,tags 0,a 1,b 0,a 1,b >old.csv
  printf '%s\n' x,tags '0,a;<i>' 1,b 1,b >new.csv
  run train old.csv --label-list tags --method br --set c=100 --output tags.model
  run evaluate new.csv --model tags.model --format json
  near "$(json unseen_share)" 0.25
  near "$(json metrics micro_recall)" 0.75
  run evaluate old.csv --label-list tags --method br --set c=100 --test new.csv --report page.html
  has out "25% of the true labels were never seen"
  has page.html "&lt;i&gt;"
  same "$(grep -c '<i>\|<script' page.html || true)" 0
}

test_predict_in_each_layout() {
  train_with_new_rows
  run predict tiny.model new.csv --layout list
  same "$(cat out)" $'row,labels\n0,a;b\n1,b\n2,b'
  run predict tiny.model new.csv --id key --keep note,key
  same "$(cat out)" $'key,note,a,b\n\'=k,\'+cmd,1,1\n-7,"u,v",0,1\nm,"",0,1'
  run predict tiny.model new.csv --top 2 --min-score 0.5
  same "$(cut -d, -f1-3 out)" $'row,rank,label\n0,1,a\n0,2,b\n1,1,b\n2,1,b'
  near "$(awk -F, 'NR == 3 { print $4 }' out)" 0.9
  run predict tiny.model new.csv --top 1 --layout wide
  same "$(cat out)" $'a,b\n1,0\n0,1\n0,1'
  run predict tiny.model new.csv --threshold 0.91 --layout list
  same "$(cat out)" $'row,labels\n0,a\n1,\n2,'
  printf 'label,threshold\na,0\n' >cuts.csv
  run predict tiny.model new.csv --thresholds cuts.csv --layout list --id key --format json
  same "$(json id_name) $(json columns 1) $(json predictions 1 0) $(json predictions 1 1 1)" "key labels -7 a"
  refuses 2 "only one of" predict tiny.model new.csv --threshold 0.2 --thresholds cuts.csv
  refuses 2 "--threshold is 'half'" predict tiny.model new.csv --threshold half
  refuses 2 "one of wide, list" predict tiny.model new.csv --layout long
  refuses 2 "two columns named 'a'" predict tiny.model new.csv --keep a
  refuses 1 "absent" predict tiny.model new.csv --keep absent
}

test_a_list_has_all_of_many_predicted_labels() {
  { echo x,tags && for x in 0 1; do echo "$x,$(seq -s ';' -f 'l%g' 40)"; done; } >forty.csv
  run train forty.csv --label-list tags --method br --output forty.model
  run predict forty.model forty.csv --layout list
  same "$(tail -n 1 out)" "1,$(tail -n 1 forty.csv | cut -d, -f2 | tr ';' '\n' | sort | paste -sd';')"
}

test_score_takes_what_predict_writes() {
  train br
  run evaluate songs.csv --model songs.model --format json
  json metrics >of_model
  f1=$(json metrics micro_f1)
  for layout in "" "--layout list" "--top 6" --scores; do
    run predict songs.model songs.csv $layout --output predicted.csv
    run score songs.csv - --labels -6 --format json <predicted.csv
    near "$(json metrics micro_f1)" "$f1"
  done
  run score songs.csv predicted.csv --labels -6 --training songs.csv --format json
  same "$(json metrics)" "$(cat of_model)"
  head -n 400 predicted.csv >short.csv
  refuses 1 "399 predictions for 400" score songs.csv short.csv --labels -6
}

test_score_needs_no_features() {
  printf '%s\n' id,a,b 1,1,0 2,0,1 >columns.csv
  printf '%s\n' tags 'a' b >listed.csv
  printf '%s\n' id,a,b 1,0.8,0.7 2,0.1,0.9 >scores.csv
  for truth in "columns.csv --id id --labels 2" "listed.csv --label-list tags"; do
    run score $truth scores.csv --format json
    near "$(json metrics hamming_loss)" 0.25
  done
}

test_out_of_fold_predictions_count_the_rows_of_the_file() {
  printf 'x,a\n0,0\n5,?\n1,1\n0,0\n1,1\n' >gaps.csv
  echo 1 1 0 0 >folds.txt
  run evaluate gaps.csv --labels a --drop-unknown --method br --fold-file folds.txt --predictions -
  same "$(cut -d, -f1,2 out)" $'row,fold\n0,1\n2,1\n3,0\n4,0'
}

test_search_chooses_and_the_model_tells() {
  # A strong penalty leaves a, which a quarter of the rows have, below 1/2 everywhere.
  { echo z,x,a,b && for _ in 1 2 3 4 5 6; do printf '%s\n' 0,1,1,1 1,0,0,1 2,0,0,1 3,0,0,1; done; } >more.csv
  search=(more.csv --labels -2 --method br --search c=0.0001,100 --search-measures hamming_loss)
  run train "${search[@]}" --output tiny.model
  has out "The search chose c=100."
  run info - --format json <tiny.model
  same "$(json method) $(json settings c) $(json options scaler) $(json columns 1 name) $(json label_names 1)" "br 100 min-max x b"
  same "multilabel $(json release)" "$("$program" --version)"
  run evaluate "${search[@]}" --folds 2 --format json
  near "$(json metrics hamming_loss)" 0
  run info "$here/../fixtures/br.model"
  has out "the method br; its file records neither"
  refuses 2 "both --set and --search" train "${search[@]}" --set c=1 --output tiny.model
  refuses 2 "no option 'd'" train "${search[@]}" --search d=1 --output tiny.model
  refuses 2 "--search-measures cannot take 'macro_auc'" train "${search[@]}" --search-measures macro_auc --output tiny.model
  refuses 2 "KEY=A,B" train "${search[@]}" --search c --output tiny.model
}

test_importance_and_explain_take_a_label() {
  head -n 101 songs.csv >few.csv
  train br
  run importance songs.model few.csv --label sad --repeats 2 --format json
  same "$(json measure) $(json columns 0 column)" "macro_pr_auc key"
  refuses 2 "use one of 'energetic'" importance songs.model few.csv --label blue
  run explain songs.model --label sad --top 2 --format json
  same "$(json weights 0 label) $(grep -c '"value"' out)" "sad 2"
  run train few.csv --labels -6 --method rule-ensemble --output songs.model
  run explain songs.model --label sad --top 2
  same "$(grep -c 'sad.*\[' out)" 2
}
