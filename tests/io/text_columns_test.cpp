#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "reading.hpp"

/// Free text, kept cells, and test labels that training never saw.
namespace multilabel::testing::text_columns {

using reading::read_text;
using reading::refuses;
using reading::summary;

read_options with_notes() { return {.label_list = "tags", .text = {"note"}}; }

TEST(TextColumns, AreReadFromEveryFormatThatHasThem) {
  const std::string arff = "@relation r\n@attribute n numeric\n@attribute note string\n@attribute tags string\n@data\n";
  for (const std::string& file :
       {std::string("n,note,tags\n1,\"Total, 12\",a\n0,,b\n3,NA,a\n"),
        std::string("{\"n\":1,\"note\":\"Total, 12\",\"tags\":[\"a\"]}\n{\"n\":0,\"note\":null,\"tags\":[\"b\"]}\n"
                    "{\"n\":3,\"note\":\"NA\",\"tags\":[\"a\"]}\n"),
        arff + "1,'Total, 12',a\n0,?,b\n3,NA,a\n", arff + "{0 1, 1 'Total, 12', 2 a}\n{2 b}\n{0 3, 1 NA, 2 a}\n"}) {
    EXPECT_EQ(summary(read_text(file, with_notes())), "n note | a b | 1 <Total, 12>; 0 ?; 3 <NA> | a; b; a") << file;
  }
  EXPECT_EQ(summary(read_text("__label__a 12 eggs\n__label__b __label__a 7\n")),
            "text | a b | <12 eggs>; <7> | a; a+b");
  EXPECT_TRUE(read_text("__label__a x\n", {.nominal = {"text"}}).features().schema().is_nominal(0));
}

TEST(TextColumns, AreRememberedByTheSchemaBesideDates) {
  read_options options = with_notes();
  options.date = {"day"};
  const dataset training = read_text("day,note,tags\n2024-01-01,one,a\n", options);
  std::istringstream file("note,day\n1,2024-01-01\n2,2024-01-02\nthree,2024-01-03\n");
  batch_reader batches(file, training.features().schema());
  EXPECT_EQ(batches.next(2).value_or(training.features()).text(1, 3), "2");
  EXPECT_EQ(batches.next(2).value_or(training.features()).text(0, 3), "three");
}

TEST(TextColumns, AreAdvisedAndTheirMisuseRefused) {
  std::string file = "note,tags\n";
  for (int i = 0; i < 20; ++i) file += detail::concat("this is note number ", i, ",a\n");
  EXPECT_TRUE(reading::warnings_of(file, {.label_list = "tags"}).is_one_with({"free text", "'text'"}));
  EXPECT_TRUE(reading::warnings_of(file, with_notes()).messages.empty());
  EXPECT_TRUE(refuses(file, {.label_list = "tags", .text = {"body"}}, {"'body'", "'text'"}));
  EXPECT_TRUE(refuses(file, {.label_list = "tags", .text = {"tags"}}, {"'tags'", "another use"}));
  EXPECT_TRUE(refuses(file, {.label_list = "tags", .nominal = {"note"}, .text = {"note"}}, {"'note'", "another use"}));
  EXPECT_TRUE(refuses("0 1:1\n", {.text = {"note"}}, {"LIBSVM", "'text'"}));
}

TEST(KeptColumns, HoldTheCellsAsWritten) {
  const std::string file = "n,other,tags\n1.50,\"x, y\",a\n,,\n007,NA,?\n2,z,b\n";
  const dataset data =
      read_text(file, {.label_list = "tags", .ignore = {"other"}, .drop_unknown = true, .keep = {"other", "n"}});
  ASSERT_EQ(data.kept().size(), 2U);
  EXPECT_EQ(data.kept()[0].name, "other");
  EXPECT_EQ(data.kept()[0].cells, (std::vector<std::string>{"x, y", "z"}));
  std::istringstream input(file);
  batch_reader batches(input, data.features().schema(), {.keep = {"n"}});
  EXPECT_TRUE(batches.next(3).has_value());
  EXPECT_EQ(batches.kept().at(0).cells, (std::vector<std::string>{"1.50", "", "007"}));
  EXPECT_TRUE(refuses(file, {.label_list = "tags", .keep = {"absent"}}, {"'absent'", "'keep'"}));
}

TEST(UnseenLabels, StayApartFromTheColumnsInEveryBatch) {
  const dataset training = read_text("n,tags\n1,a\n2,b\n", {.label_list = "tags"});
  const std::string file = "n,tags\n1,a\n2,y;b;x;y\n3,b\n4,x\n";
  const schema& features = training.features().schema();
  const dataset test =
      read_test_set(std::istringstream(file), features, training.label_schema(), {.label_list = "tags"});
  EXPECT_EQ(summary(test), "n | a b | 1; 2; 3; 4 | a; b; b; ");
  EXPECT_EQ(detail::join(test.labels().unseen_names()), "y, x");
  const label_view backwards = test.labels().select_rows(std::vector<Index>{3, 2, 1});
  EXPECT_EQ(detail::join(backwards.unseen(0)) + "|" + detail::join(backwards.unseen(1)) + "|" +
                detail::join(backwards.unseen(2)),
            "1||0, 1");

  std::istringstream input(file);
  test_set_reader batches(input, features, training.label_schema(), {.label_list = "tags"});
  Index i = 0;
  for (; const auto batch = batches.next(1); ++i)
    EXPECT_TRUE(std::ranges::equal(batch->labels().unseen(0), test.labels().unseen(i)));
  EXPECT_EQ(i, 4);
}

TEST(UnseenLabels, ComeFromALabelFileInOneBatch) {
  const reading::test_folder folder;
  const dataset training = read_text("n,tags\n1,a\n", {.label_list = "tags"});
  std::istringstream input("key,n\np,1\nq,2\n");
  test_set_reader batches(
      input, training.features().schema(), training.label_schema(),
      {.label_list = "tags", .id = "key", .label_file = folder.write("y.csv", "key,tags\nq,new\np,a\n")});
  const dataset all = batches.next(1).value_or(training);
  ASSERT_EQ(all.rows(), 2);
  EXPECT_EQ(all.labels().unseen(0).size() + 2 * all.labels().unseen(1).size(), 2U);
  EXPECT_FALSE(batches.next(1).has_value());
}

}  // namespace multilabel::testing::text_columns
