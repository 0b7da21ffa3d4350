# The tests of `multilabel compare`, which program.sh reads.

published=$here/../../benchmarks/published/pcc-fs.csv

# Two data sets, early.csv and late.csv, and the call that compares two methods on them.
write_halves() {
  head -n 201 songs.csv >early.csv
  { head -n 1 songs.csv && tail -n 200 songs.csv; } >late.csv
  study=(compare early.csv late.csv --labels -6 --methods br,pcc-fs --folds 3)
}
# The rows of a results file in order, up to the last measure.
figures() { cut -d, -f1-25 "$1" | sort; }

test_compare_gives_the_figures_of_evaluate() {
  write_halves
  run evaluate late.csv --labels -6 --method br --set c=10 --folds 3 --seed 4 --format json
  expected=$(json metrics coverage)
  run compare early.csv late.csv --labels -6 --methods br,firm=br --set firm.c=10 --folds 3 --seed 4 --format json
  same "$(json measures coverage figures late firm)" "$expected"
  [ "$(json measures coverage figures late br)" != "$expected" ]
  mkdir folds
  seq 200 | awk '{ print $1 % 2 }' >folds/late.txt
  run evaluate late.csv --labels -6 --method cc --fold-file folds/late.txt --coverage-offset 0 --format json
  expected=$(json metrics coverage)
  run compare late.csv --labels -6 --methods cc --fold-dir folds --coverage-offset 0 --format json
  same "$(json measures coverage figures late cc) $(json measures coverage tests)" "$expected null"
}

test_the_default_method_needs_no_name_and_explains_itself() {
  head -n 121 songs.csv >few.csv
  run train few.csv --labels -6 --output m --set rounds=8 --set trees=10
  has out "Trained auto"
  run explain m --top 2 --format json
  same "$(json members 1 method) $(json members 1 left_out)" "boosted-trees null"
  near "$(awk -v a="$(json members 0 weight)" -v b="$(json members 1 weight)" -v c="$(json members 2 weight)" 'BEGIN { print a + b + c }')" 1
  same "$(grep -c '"importance"' out)" 2
  run explain m few.csv --row 0
  grep -qE '^  label-tree +0.000 +left out: only for text' out
  has out "shares of the gains of boosting"
}

test_compare_wrong_calls() {
  write_halves
  refuses 2 "name data files" compare
  refuses 2 "--methods is required" compare songs.arff
  refuses 2 "use one of br, cc" compare songs.arff --methods br,brr
  refuses 2 "two methods are named 'br'" compare songs.arff --methods br,br
  refuses 2 "two data sets are named 'songs'" compare songs.arff songs.csv --methods br
  refuses 2 "METHOD.KEY" "${study[@]}" --set c=1
  refuses 2 "METHOD.KEY" "${study[@]}" --set cc.c=1
  refuses 2 "not among the methods: br, pcc-fs" "${study[@]}" --control cc --results new.csv
  refuses 2 "between 0 and 1" "${study[@]}" --alpha 5 --results new.csv
  refuses 2 "one of none, norm" "${study[@]}" --srd-scaling log --results new.csv
  refuses 2 "no measure 'auc'" "${study[@]}" --measures auc --results new.csv
  refuses 2 "both the results and the report" "${study[@]}" --results new.csv --report ./new.csv
  refuses 1 "absent/page.html: cannot be written" "${study[@]}" --results new.csv --report absent/page.html
  [ ! -e new.csv ]
  cp late.csv before
  refuses 1 "nothing is added" "${study[@]}" --results late.csv
  cmp late.csv before
}

test_compare_resumes_a_killed_run() {
  write_halves
  study+=(--repeats 10)
  run "${study[@]}" --results whole.csv --threads 2
  mv out uninterrupted
  "$program" "${study[@]}" --results killed.csv --threads 1 >/dev/null &
  until [ -s killed.csv ] && [ "$(lines killed.csv)" -gt 5 ]; do sleep 0.01 && kill -0 $!; done
  kill -STOP $!
  status=0
  "$program" "${study[@]}" --results killed.csv >out 2>err || status=$?
  kill -KILL $!
  wait $! 2>/dev/null || true
  same $status 1
  has err "another run is writing"
  [ "$(lines killed.csv)" -lt "$(lines whole.csv)" ]
  head -n 5 killed.csv >kept
  printf 'late,br,0,30,h12' >>killed.csv
  run "${study[@]}" --results killed.csv
  cmp out uninterrupted
  same "$(figures killed.csv)" "$(figures whole.csv)"
  same "$(head -n 5 killed.csv)" "$(cat kept)"
  run compare --results killed.csv
  cmp out uninterrupted
}

test_compare_resumes_a_file_of_the_first_release() {
  write_rare
  # As release 1.0 wrote it, up to the first of two folds.
  cat >old.csv <<'END'
dataset,method,fold,fold_count,data_id,folds_id,settings,conventions,release,hamming_loss,ranking_loss,one_error,coverage,average_precision,accuracy,exact_match,example_precision,example_recall,example_f1,micro_precision,micro_recall,micro_f1,macro_precision,macro_recall,macro_f1,fit_seconds,predict_seconds,failure,warning
rare,br,0,2,h7021204586138338381,h18386047051907328868,br seed=0 scaler=min-max c=1 tolerance=1e-04 max-iterations=1000 decision=threshold decision-threshold=own decision-k=cardinality decision-folds=3,ties=worst-rank empty-rows=skip coverage-offset=-1 empty-match=1,1.0.0,0.1111111111111111,1,1,2,0.3333333333333333,0.6666666666666666,0.6666666666666666,0.6666666666666666,0.6666666666666666,0.6666666666666666,0,0,0,0.6666666666666666,0.6666666666666666,0.6666666666666666,0.0001111,6.492e-06,,
END
  cp old.csv before
  call=(compare rare.csv --labels -3 --methods br --fold-dir folds --measures macro_f1 --results old.csv --format json)
  refuses 1 "other conventions" "${call[@]}" --absent-labels leave-out
  sed 's/,1\.0\.0,/,2.0.0,/' before >old.csv
  refuses 1 "another major release" "${call[@]}"
  cp before old.csv
  run "${call[@]}"
  has err "release 1.0 began this file"
  near "$(json measures macro_f1 figures rare br)" 0.6666666667
  same "$(head -n 2 old.csv)" "$(cat before)"
  same "$(awk -F, '{ printf "%s ", NF }' old.csv)" "29 29 29 "
}

test_compare_never_mixes_results() {
  write_halves
  run "${study[@]}" --results study.csv
  cp study.csv before
  refuses 1 "'pcc-fs' was run with other options" "${study[@]}" --results study.csv --set pcc-fs.rounds=2
  refuses 1 "'early' was run with other folds" "${study[@]}" --results study.csv --repeats 2
  refuses 1 "'early' was run with other data" "${study[@]}" --results study.csv --ignore year
  refuses 1 "other conventions" "${study[@]}" --results study.csv --coverage-offset 0
  run compare early.csv --labels -6 --methods br --folds 3 --results study.csv --format json
  same "$(json datasets | tr -d ' \n') $(json methods | tr -d ' \n')" '["early"] ["br"]'
  cmp study.csv before
  sed -i.old '7s/^[0-9]*/77/' late.csv
  refuses 1 "'late' was run with other data" "${study[@]}" --results study.csv
  run compare late.csv --labels -6 --methods cc --folds 3 --results other.csv
  cat study.csv other.csv >joined.csv
  refuses 1 "'late' was run with other data" compare --results joined.csv
  run compare early.csv --labels -6 --methods cc --folds 3 --results study.csv
  same "$(lines study.csv)" 16
}

test_compare_records_failures_and_goes_on() {
  { cat songs.csv && tail -n +2 songs.csv && tail -n +2 songs.csv; } >long.csv # its kernel matrix is above 1 MB
  call=(compare long.csv --labels -6 --folds 2 --results study.csv --format json)
  refuses 1 "memory budget" "${call[@]}" --methods kernel-chain --max-memory 1
  run "${call[@]}" --methods kernel-chain,br
  same "$(json failures 0 method) $(json failures 0 folds)" "kernel-chain 2"
  same "$(json measures coverage figures long kernel-chain)" null
  near "$(json measures average_precision ranks long kernel-chain)" 2
  run "${call[@]}" --methods kernel-chain,br --retry-failed
  same "$(json failures)" "[]"
  same "$(lines study.csv)" 7
}

test_compare_analyses_the_published_table() {
  run compare --results "$published" --control PCC-FS --format json
  near "$(json measures hamming_loss tests f)" 4.255814
  near "$(json measures average_precision tests f)" 13.6875
  near "$(json measures coverage tests nemenyi_difference)" 4.540468
  same "$(json measures hamming_loss tests worse_than_control | tr -d ' \n')" '["LP","Rank-SVM","BP_MLL"]'
  near "$(json srd sums LP)" 182
  run compare --results "$published" --srd-scaling norm --format json
  near "$(json srd sums LP)" 538
  run compare --results "$published" --methods CC,PCC-FS --measures one_error
  grep -qE '^  PCC-FS +1.14 +0.2550 \(1\)' out
}

test_compare_analyses_a_table_of_folds() {
  printf '%s\n' 'Data set;Algorithm;Fold;AUC' 'd;a;1;0,1' 'd;a;2;0,2' 'd;b;1;0,3' 'd;b;2;0' 'd;c;1;0,9' >table.csv
  refuses 2 "NAME:lower or NAME:higher" compare --results table.csv
  run compare --results table.csv --measures AUC:higher --format json
  near "$(json measures auc figures d a)" 0.15
  near "$(json measures auc ranks d a)" 1.5 # although 0.1 + 0.2 is not 0.3 in doubles
  near "$(json measures auc ranks d c)" 3
  same "$(json failures 0 message)" "not run"
  refuses 2 "has no method 'e'" compare --results table.csv --measures auc:higher --methods a,e
  echo 'd;c;2;high' >>table.csv
  refuses 1 "line 7: auc is 'high'" compare --results table.csv --measures auc:higher
  echo 'd;c;2;0,5' >>table.csv
  refuses 1 "line 8: this repeats" compare --results table.csv --measures auc:higher
  refuses 1 "needs the columns 'dataset' and 'method'" compare --results songs.csv
}

test_compare_report_keeps_names_as_text() {
  write_halves
  sed '1s/happy/<script>\&/' early.csv >'=<b>.csv'
  call=(compare '=<b>.csv' late.csv --labels -6 --methods $'br,<i>"\e\xff=cc' --folds 2 --results study.csv)
  run "${call[@]}" --report page.html --plots plots
  has page.html '&lt;script&gt;&amp;'
  has page.html '&lt;i&gt;&quot;��'
  same "$(cat page.html plots/* | grep -cE $'<(script|b|i)>|\e|src=|href="[^#d]|[" ,]-?(nan|inf)[" ,]' || true)" 0
  # Time and SRD, two for each of nine measures, and two for each data set.
  same "$(grep -c '<svg' page.html) $(grep -c ' download=' page.html) $(find plots -name '*.svg' | lines -)" "24 24 24"
  has plots/critical-difference-coverage.svg "critical difference 1.39" # 1.96 / sqrt(2)
  has plots/frequencies-late.svg ">$(awk -F, 'NR > 1 { n += $NF } END { printf "%.1f", n / 2 }' late.csv)%<"
  has study.csv "'=<b>,br"
  run "${call[@]}"
  same "$(lines study.csv)" 9
}

test_compare_pairs_the_folds_of_one_data_set() {
  # b less a is 1 to 5, so the mean is 3 and the variance 2.5; each fold tests a quarter as many rows as it trains on.
  { echo dataset,method,fold,coverage && for k in 1 2 3 4 5; do echo "d,a,$k,$k" && echo "d,b,$k,$((2 * k))"; done; } >table.csv
  run compare --results table.csv --format json
  near "$(json measures coverage deviations d a)" 1.581139
  near "$(json measures coverage differences b half_width)" 2.944865 # 2.776445 sqrt(2.5 (1 / 5 + 1 / 4))
  near "$(json measures coverage differences b p_value)" 0.047421
  run compare --results table.csv
  has out "Coverage (lower is better)"
  has out "3.0000 ± 1.5811 (1)"
  grep -qE '^  b +\+3.0000 ± 2.9449 +0 +5 +0.047 +0.047 +worse' out
  has out "taken for one cross-validation"
  # Repeats do not make the test rows a smaller share: two folds have the ratio 1.
  run compare songs.csv --labels -6 --methods br,prior --folds 2 --repeats 2 --measures coverage --results study.csv
  mv out direct
  same "$(cut -d, -f31- study.csv | head -n 2 | tr '\n' ' ')" "training_rows,test_rows 200,200 "
  run compare --results study.csv --measures coverage
  cmp out direct
}

test_compare_tells_of_a_fold_without_a_figure() {
  printf '%s\n' dataset,method,fold,coverage p,a,{0\,1,1\,2,2\,6} p,b,{0\,1,1\,,2\,4} >gap.csv
  run compare --results gap.csv --format json
  near "$(json measures coverage figures p b)" 2.5
  has out "no figure for coverage"
}

test_compare_tests_pairs_over_data_sets() {
  run compare --results "$published" --control PCC-FS --methods PCC-FS,LP,CC --format json
  # LP is worse on all seven sets, which two of 128 choices of signs match; it is the lesser of two p-values.
  same "$(json measures ranking_loss differences LP losses)" 7
  near "$(json measures ranking_loss differences LP p_value)" 0.015625
  near "$(json measures ranking_loss differences LP holm_p_value)" 0.03125
  printf '%s\n' dataset,method,coverage p,{a\,1,b\,1,c\,2} q,{a\,1,b\,2,c\,3} r,{a\,2,b\,2,c\,1} s,{a\,1,b\,3,c\,3} >tied.csv
  run compare --results tied.csv --format json
  near "$(json measures coverage tests chi_square)" 1.625
  run compare --results tied.csv --tie-correction --format json
  near "$(json measures coverage tests chi_square)" 2
}

test_compare_includes_a_peer_on_its_folds() {
  write_halves
  run compare late.csv --labels -6 --folds 3 --write-folds folds
  same "$(head -n 1 folds/late.csv) $(lines folds/late.txt)" "row,fold_0,fold_1,fold_2 200"
  same "$(awk -F, 'NR > 1 { for (k = 2; k <= 4; ++k) if ($k == "test") print k - 2 }' folds/late.csv)" "$(cat folds/late.txt)"
  call=(compare late.csv --labels -6 --methods br --results study.csv --format json)
  run "${call[@]}" --folds 3
  run "${call[@]}" --fold-dir folds # the same folds, or it would not resume
  printf '%s\n' 'Data set,Algorithm,Fold,Hamming loss,Micro F1' late,tool,{0\,0.5\,0.1,1\,0.6\,0.2,2\,0.7\,0.3} other,x,0,1,1 >peer.csv
  printf '%s\n' dataset,method,hamming_loss,micro_f1,coverage late,paper,0.01,0.99,1 >means.csv
  call+=(--folds 3 --include peer.csv --include means.csv)
  run "${call[@]}"
  near "$(json measures hamming_loss figures late tool)" 0.6
  near "$(json measures micro_f1 ranks late paper)" 1
  same "$(json measures hamming_loss differences tool losses) $(json measures micro_f1 deviations late paper)" "3 null"
  same "$(json failures) $(json dataset_sizes late rows) $(grep -c coverage out || true) $(lines study.csv)" "[] 200 0 4"
  run compare --results study.csv --include peer.csv --control tool --format json
  same "$(json measures hamming_loss differences br wins)" 3
  run compare --results study.csv --methods br --include peer.csv --format json
  same "$(json methods 0) $(json methods 1)" "br tool"
  printf '%s\n' dataset,method,micro_f1 late,ours,0.5 Other,ours,0.5 >two.csv
  printf '%s\n' dataset,method,micro_f1 late,paper,0.6 other,paper,0.6 >misspelled.csv
  run compare --results two.csv --include misspelled.csv
  has err "misspelled.csv: no row is on 'Other', where a method without a figure ranks last; its column 'dataset' has 'late', 'other'"
  printf '%s\n' dataset,method,fold,hamming_loss late,tool,{0,1,2}.0,0.9 late,paper,,0.8 >floats.csv
  run compare --results study.csv --include floats.csv --format json
  same "$(json measures hamming_loss differences tool losses) $(json failures)" "3 []"
  echo late,tool,3,0.5,0.5 >>peer.csv
  refuses 1 "peer.csv, line 6: the study has no fold '3'" "${call[@]}"
  sed -i.old 's/tool/br/' peer.csv
  refuses 1 "has a method 'br' of its own" "${call[@]}"
  sed -i.old 's/late/Late/; s/,br,/,tool,/' peer.csv
  refuses 1 "no row is on a data set of the study" "${call[@]}"
  run compare late.csv --labels -6 --folds 2 --repeats 2 --write-folds repeated
  same "$(ls repeated)" late.csv
  refuses 2 "late.csv" compare late.csv --labels -6 --write-folds .
}

test_compare_writes_tables_with_names_as_text() {
  write_halves
  run compare early.csv late.csv --labels -6 --methods 'br,[a_b]|\&%<i>=prior' --folds 2 --measures micro_f1 --tables tables
  same "$(ls tables | tr '\n' ' ')" "$(printf '%s ' {datasets,differences-micro-f1,micro-f1,ranks,srd}.{md,tex})"
  has tables/micro-f1.tex '{[}a\_b]\textbar{}\textbackslash{}\&\%\textless{}i\textgreater{} & 2.00 & '
  has tables/micro-f1.md '| \[a\_b\]\|\\\&%\<i\> | 2.00 | '
  grep -qE '^br & \\textbf\{1.00\} & \\textbf\{0\.[0-9]{4} \$\\pm\$ 0\.[0-9]{4} \(1\)\}' tables/micro-f1.tex
  has tables/micro-f1.md "Micro F1 (higher is better)"
  has tables/datasets.md "| late | 200 | $(head -n 1 late.csv | awk -F, '{ print NF - 6 }') | 6 | "
}

test_compare_on_mpi_ranks() {
  write_halves
  SLURM_STEP_NUM_TASKS=3 run "${study[@]}" --no-mpi
  has out "Mean ranks"
  if [ -z "${MPIEXEC-}" ]; then
    SLURM_STEP_NUM_TASKS=3 refuses 2 "--no-mpi" "${study[@]}"
    OMPI_COMM_WORLD_SIZE=3 refuses 2 "built without MPI" "${study[@]}"
    return
  fi
  run "${study[@]}" --results alone.csv
  mv out alone
  # Open MPI: any user and number of cores, and no traffic beyond this machine.
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
    OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
  on_ranks() { "$MPIEXEC" -n 3 "$program" "$@" >out 2>err </dev/null; }
  on_ranks "${study[@]}" --results ranks.csv
  cmp out alone
  same "$(figures ranks.csv)" "$(figures alone.csv)"
  sed '$d' alone.csv >ranks.csv # leaves one worker without a job
  on_ranks "${study[@]}" --results ranks.csv
  cmp out alone
  if on_ranks "${study[@]}" --results ranks.csv --seed 1; then false; fi
  same "$(grep -c 'other folds' err)" 1
  without_threads() { "$MPIEXEC" -n 2 env LD_PRELOAD="$MPI_WITHOUT_THREADS" "$program" "$@" >out 2>err </dev/null; }
  if without_threads "${study[@]}"; then false; fi
  has err "set --threads 1"
  without_threads "${study[@]}" --threads 1
  cmp out alone
}
