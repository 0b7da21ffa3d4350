# The tests of the export command, which program.sh reads.

test_deployment_page() {
  multilabel() { "$program" "$@"; }
  blocks docs/deployment.md c >main.c
  blocks docs/deployment.md sh >steps
  source steps >out 2>err
  has songs.json '"format": "multilabel-model"'
  # The program in C says what 'predict' says of the same song.
  ./tag_song >in_c
  printf '%s\n' "$(head -n 1 songs.csv | cut -d, -f1-10)" 74,-10.9,0.13,0.55,0.32,0.11,,1980,major,sung >song.csv
  run predict songs.model song.csv --layout list
  same "0,$(cut -d' ' -f1 in_c | paste -sd';')" "$(tail -n 1 out)"
  has in_c calm
}

test_export_says_what_to_do_with_the_default_method_and_with_dates() {
  head -n 101 songs.csv >few.csv
  run train few.csv --labels -6 --output auto.model
  refuses 1 "train again with the method boosted-trees" export auto.model --to c --output auto.c
  printf '%s\n' x,day,a 0,2024-01-31,0 1,2024-02-01,1 0,2024-03-05,0 1,2024-04-09,1 >days.csv
  run train days.csv --labels a --date day --method br --output days.model
  run export days.model --to c --output -
  has out 'Features 1 to 3 are the date "day". Its trend is 1970 + (days since 1970-01-01) / 365.2425.'
}

test_export() {
  train br
  run export songs.model --to json --output -
  same "$(json version) $(json features 9 categories 2) $(json labels 1)" "1 rapped calm"
  run export songs.model --to c --output songs.c
  has songs.c "void model_predict(const double *features, double *scores, int *labels) {"
  refuses 2 "use c or json" export songs.model --to rust --output songs.rs
  refuses 2 "is '2x'; it must be a letter" export songs.model --to c --output other.c --name 2x
  train ml-knn
  refuses 1 "this 'ml-knn' model cannot be exported. These can" export songs.model --to c --output other.c
  [ ! -e other.c ]
  no_temporary_file
}
