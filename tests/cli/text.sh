# Tests of text columns and the label tree. program.sh runs them.

test_the_page_on_text() {
  cp "$here/../../examples/data/tickets.csv" .
  multilabel() { "$program" "$@"; }
  blocks docs/text.md sh >steps
  source steps >out 2>err
  same "$(cat err)" ""
  has out "Nodes on each level of the tree: 1, 6."
  has out "row,rank,label,score"
  has out "text:refund +"
  printf 'text\nTHE LID IS CRACKED\nmy ｐａｓｓｗｏｒｄ has expired\n' >new.csv
  run predict tickets.model new.csv --layout list
  same "$(cat out)" $'row,labels\n0,damage\n1,account'
  run explain tickets.model new.csv --row 1 --label account --format json
  has out '"text:password"'
  run info tickets.csv --label-list tags
  has err "name it in --text"
}

test_other_methods_show_words() {
  for ((i = 0; i < 12; ++i)); do printf '__label__hot pepper soup %s\n__label__sweet honey cake %s\n' $i $i; done >dishes.txt
  printf '__label__hot Honey cake!\n' >new.txt
  for method in br rule-ensemble mmac; do
    run train dishes.txt --method $method --output m
    run predict m new.txt --layout list
    same "$(cat out)" $'row,labels\n0,sweet'
    run explain m
    grep -qE 'text:(honey|cake|pepper|soup)' out
    run explain m new.txt --row 0
  done
}
