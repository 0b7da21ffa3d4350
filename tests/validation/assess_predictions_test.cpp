#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/io/read_dataset.hpp>
#include <multilabel/validation/assess_predictions.hpp>

#include "support/expect.hpp"
#include "support/warning_log.hpp"

namespace multilabel::testing::prediction_files {

assessment scored(const std::string& predictions, const context& run = {}, const std::string& id = "id") {
  std::istringstream truth("id,x,tags\n=r,1,a;b\ns,2,b\nt,3,\n");
  std::istringstream file(predictions);
  read_options options{.label_list = "tags", .id = id};
  if (id.empty()) options.ignore = {"id"};
  return assess_predictions(file, read_dataset(truth, options), {.truth = options}, run);
}

TEST(assess_predictions, reads_each_layout_and_matches_by_id_number_or_position) {
  // Each has two hits, a miss and a false alarm.
  for (const char* const text :
       {"id,b,a\nt,0.1,0.6\n'=r,0.4,0.9\ns,0.8,0.2\n", "row;a;b\n2;0,6;0,1\n0;0,9;0,4\n1;0,2;0,8\n",
        "A,B\n1,0\n0,1\n1,0\n", "A title\n\nid,x,a,b\n=r,1,yes,no\ns,2,no,yes\nt,3,yes,no\n",
        "id,labels\nt,a\ns,b\n=r,a;a\n", "row,rank,label,score\n0,1,a,0.9\n1,1,b,0.8\n2,1,a,0.6\n0,2,b,0.4\n"}) {
    const assessment result = scored(text);
    EXPECT_DOUBLE_EQ(result.mean()[measure::hamming_loss], 2.0 / 6) << text;
    EXPECT_DOUBLE_EQ(result.mean()[measure::micro_precision], 2.0 / 3) << text;
    EXPECT_EQ(result.mean()[score_measure::precision_at_1], 1) << text;
  }
}

TEST(assess_predictions, does_not_take_a_kept_copy_of_the_truth_for_the_predictions) {
  for (const char* const text :
       {"id,labels,a,b\n=r,a;b,0.9,0.4\ns,b,0.2,0.8\nt,,0.6,0.1\n", "id,a,b,labels\n=r,1,1,a\ns,0,1,b\nt,0,0,a\n"}) {
    EXPECT_DOUBLE_EQ(scored(text).mean()[measure::hamming_loss], 2.0 / 6) << text;
    EXPECT_FALSE(warnings_of([&](const context& run) { return scored(text, run); }).empty()) << text;
  }
}

TEST(assess_predictions, reads_a_ranking_of_a_label_that_is_named_as_one_of_its_columns) {
  std::istringstream truth("x,goal,score\n1,1,0\n2,0,1\n");
  std::istringstream file("row,rank,label,score\n0,1,goal,0.9\n1,1,score,0.8\n");
  EXPECT_EQ(assess_predictions(file, read_dataset(truth, {.labels = "goal,score"})).mean()[measure::micro_f1], 1);
}

TEST(assess_predictions, counts_the_labels_that_only_one_side_has) {
  const assessment wide = scored("id,b,c\n=r,1,0\ns,1,0.7\nt,0,0\n");
  EXPECT_EQ(wide.truth().schema().names(), (std::vector<std::string>{"a", "b", "c"}));
  EXPECT_DOUBLE_EQ(wide.unseen_share(), 1.0 / 3);
  EXPECT_DOUBLE_EQ(wide.mean()[measure::micro_f1], 2.0 / 3);
  const assessment list = scored("id,labels\n=r,b\ns,b;c\nt,\n");
  EXPECT_DOUBLE_EQ(list.mean()[measure::micro_f1], 2.0 / 3);
  EXPECT_TRUE(std::isnan(list.unseen_share()));
  EXPECT_EQ(warnings_of([](const context& run) { return scored("id,b,c\n=r,1,0\ns,1,0.7\nt,0,0\n", run); }).size(), 2U);
}

TEST(assess_predictions, lets_only_folds_and_rankings_leave_rows_out) {
  EXPECT_EQ(scored("id,fold,a,b\ns,0,0,1\ns,1,0,0\n").mean()[measure::micro_recall], 0.5);
  EXPECT_DOUBLE_EQ(scored("id,label,score\ns,b,0.9\n").mean()[measure::micro_recall], 1.0 / 3);
  EXPECT_TRUE(throws<file_error>([] { return scored("id,a,b\ns,0,1\nu,0,0\n"); }, {"2 of the 3", "'=r'", "'u'"}));
}

TEST(assess_predictions, numbers_the_rows_as_the_file_does) {
  std::istringstream truth("x,a\n1,1\n2,?\n3,0\n");
  const dataset data = read_dataset(truth, {.labels = "a", .drop_unknown = true});
  EXPECT_EQ(data.place_in_file(1), 2);
  for (const char* const text : {"a\n0.9\n0.9\n0.1\n", "row,a\n2,0.1\n0,0.9\n"}) {
    std::istringstream file(text);
    EXPECT_EQ(assess_predictions(file, data).mean()[measure::hamming_loss], 0) << text;
  }
}

TEST(assess_predictions, names_the_place_and_the_cause_of_a_fault) {
  const auto refuses = [](const char* text, std::initializer_list<std::string_view> words) {
    return throws<file_error>([&] { return scored(text, {}, ""); }, words);
  };
  EXPECT_TRUE(refuses("a,b\n1,0\n0,1\n", {"2 predictions for 3"}));
  EXPECT_TRUE(refuses("a,b\n1,0\n0,1\n0,0\n0,0\n", {"4 predictions for 3"}));
  EXPECT_TRUE(refuses("a,b\n1,0\n0,high\n0,0\n", {"line 3", "'b'", "'high'"}));
  EXPECT_TRUE(refuses("a,b\n1,0\n0\n0,0\n", {"line 3", "1 cell"}));
  EXPECT_TRUE(refuses("row,a,b\n0,1,0\n0,0,1\n", {"line 3", "twice"}));
  EXPECT_TRUE(refuses("row,a,b\n1,1,0\n2,0,1\n3,0,0\n", {"line 4", "from 0 to 2"}));
  EXPECT_TRUE(refuses("row,label,score\n0,a,1\n0,a,0.5\n", {"line 3", "'a' twice"}));
  EXPECT_TRUE(refuses("id,label,score\ns,a,1\n", {"which row", "'id'"}));
  EXPECT_TRUE(refuses("u,v\n1,0\n0,1\n0,0\n", {"a column for each label", "'u', 'v'"}));
  EXPECT_TRUE(refuses("a,a\n1,0\n0,1\n0,0\n", {"two columns are 'a'"}));
  EXPECT_TRUE(refuses("0.5,0.1\n0.5,0.2\n0.3,0.1\n", {"must name the columns"}));
}

}  // namespace multilabel::testing::prediction_files
