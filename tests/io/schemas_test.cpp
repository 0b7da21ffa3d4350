#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "reading.hpp"

/// Reading under the columns of the training data.
namespace multilabel::testing::under_schemas {

using namespace reading;

const schema features({{"tempo"}, {"genre", {"jazz", "rock"}}, {"zone", {"10", "2", "NA"}}});
const schema labels = detail::named_labels({"calm", "sad"});

/// The cells of each batch of two rows.
std::vector<std::string> batches(const std::string& text, const schema& columns = features,
                                 const read_options& options = {}, const context& run = {}) {
  std::istringstream stream(text);
  batch_reader reader(stream, columns, options, run);
  std::vector<feature_view> all;
  while (const auto batch = reader.next(2)) all.push_back(*batch);
  EXPECT_FALSE(reader.next());
  std::vector<std::string> texts;
  for (const feature_view& batch : all) {
    EXPECT_EQ(batch.schema(), columns);
    texts.push_back(cells(batch));
  }
  return texts;
}

using texts = std::vector<std::string>;

TEST(Batches, MatchColumnsAndCategoriesByName) {
  const std::string text = "zone,sad,note,genre,tempo\n2,?,a,rock,1.5\n10,maybe,b,jazz,\nNA,,c,NA,3\n";
  EXPECT_EQ(batches(text), (texts{"1.5 rock 2; ? jazz 10", "3 ? NA"}));
  EXPECT_EQ(batches("Zone,GENRE, Tem_po\n2,rock,1\n"), texts{"1 rock 2"});
  EXPECT_EQ(batches("zone,genre,tempo\n"), texts{});
}

TEST(Batches, TakeTheOptionsOfTheTrainingFileWithoutNeedingItsColumns) {
  const std::string text = "tempo,genre,zone\n1,jazz,2\n";
  EXPECT_EQ(batches(text, features, {.labels = -2, .ignore = {"id"}, .nominal = {"zone"}}), texts{"1 jazz 2"});
  EXPECT_EQ(batches(text, features, {.label_list = "moods"}), texts{"1 jazz 2"});
}

TEST(Batches, NameAMissingColumnAndAWordAmongNumbers) {
  EXPECT_TRUE(throws<file_error>([] { return batches("genre,other\njazz,1\n"); }, {"'tempo', 'zone';"}));
  EXPECT_TRUE(
      throws<file_error>([] { return batches("tempo,genre,zone\nfast,jazz,2\n"); }, {"line 2", "'tempo'", "'fast'"}));
  EXPECT_TRUE(throws<file_error>([] { return batches("x\n1\n", schema({{"x"}, {"X"}})); }, {"'X';"}));
  EXPECT_TRUE(
      throws<file_error>([] { return batches("x,x\n1,2\n", schema(std::vector<column>{{"x"}})); }, {"two columns"}));
}

TEST(Batches, ReportUnseenCategoriesAtOnceAndCountThemAtTheEnd) {
  warning_log log;
  const std::string text = "tempo,genre,zone\n1,jazz,2\n2,folk,2\n3,folk,2\n4,pop,2\n";
  EXPECT_EQ(batches(text, features, {}, log.run()), (texts{"1 jazz 2; 2 ? 2", "3 ? 2; 4 ? 2"}));
  ASSERT_EQ(log.messages.size(), 2U);
  EXPECT_TRUE(warning_log{{log.messages[0]}}.is_one_with({"line 3", "'genre'", "'folk'", "up to line 3", "missing"}));
  EXPECT_TRUE(warning_log{{log.messages[1]}}.is_one_with({"line 3", "'genre'", "2 categories, in 3 cells,"}));
}

TEST(Batches, RecodeArffAndKeepWhatAnOmittedEntryMeans) {
  const std::string header =
      "@relation r\n@attribute zone {2,10}\n@attribute calm {0,1}\n@attribute genre {rock,folk,jazz}\n"
      "@attribute note string\n@attribute tempo {0,5}\n@data\n";
  EXPECT_EQ(batches(header + "{}\n{0 10,1 ?,2 jazz,4 5},{2}\n2,1,folk,x,5\n"), (texts{"0 rock 2; 5 jazz 10", "5 ? 2"}));
}

TEST(Batches, MatchUnnamedFeaturesByPosition) {
  EXPECT_EQ(batches("a,b\n1,2\n", schema(2)), texts{"1 2"});
  EXPECT_EQ(batches("y,a,id,b\n1,2,3,4\n", schema(2), {.labels = 1, .ignore = {"id"}}), texts{"2 4"});
  EXPECT_EQ(batches("1 2:3\n\n1:4\n7 1:5", schema(3)), (texts{"0 3 0; 0 0 0", "4 0 0; 5 0 0"}));
  EXPECT_TRUE(throws<file_error>([] { return batches("a\n1\n", schema(2)); }, {"1 features", "had 2"}));
}

TEST(Batches, KeepTheMissingCellOfALoneColumn) {
  EXPECT_EQ(batches("x\n1\n\"\"\n\n3\n\"\"\n\n", schema(1)), (texts{"1; ?", "?; 3", "?"}));
}

TEST(Batches, HaveARowForEachRowOfEmptyCells) {
  const std::string arff = "@relation r\n@attribute x numeric\n@attribute y numeric\n@data\n";
  for (const std::string& text :
       texts{"x,y\n,\n1,2\n,\n\n \n", "x\ty\n\t\n1\t2\n\t", "x;y\r\n\"\"; \r\n1;2\r\n;;;\r\n",
             arff + "?,?\n\n% note\n1,2\n,\n", arff + ",\n{0 1,1 2}\n?,?", arff + "{0 ?,1 ?}\n1,2\n , "}) {
    warning_log log;
    EXPECT_EQ(batches(text, schema(2), {}, log.run()), (texts{"? ?; 1 2", "? ?"})) << text;
    EXPECT_TRUE(log.is_one_with({"empty row", "counts as a row"})) << text;
  }
  EXPECT_EQ(batches(",\n1,2\n", schema(2), {.header_line = 0}), texts{"? ?; 1 2"});
}

TEST(Batches, HaveARowForEachEmptyLineButTheLast) {
  warning_log log;
  EXPECT_EQ(batches("title\n\nx,y\n\n1,2\n\n \n\n3,4\n\n\n", schema(2), {}, log.run()),
            (texts{"? ?; 1 2", "? ?; ? ?", "? ?; 3 4"}));
  EXPECT_TRUE(log.is_one_with({"line 4", "empty line", "counts as a row"}));
  EXPECT_EQ(batches("\n1:1\n# note\n\n2:2\n \n\n# end\n\n", schema(2)), (texts{"0 0; 1 0", "0 0; 0 2", "0 0"}));
}

// The rows are 7 bytes long, so that their ends meet the ends of chunks in every way.
TEST(Batches, TakeADoubledReturnForOneLineEnd) {
  std::string text = "x\r\r\n";
  for (int i = 0; i < 70'000; ++i) text += "1234\r\r\n";
  std::istringstream stream(text);
  EXPECT_EQ(batch_reader(stream, schema(1)).next(200'000)->rows(), 70'000);
  EXPECT_EQ(batches("x\r1\r\r3\r", schema(1)), (texts{"1; ?", "3"}));
}

TEST(Batches, ReadLittleAhead) {
  std::string text = "x\n";
  for (int i = 0; i < 100'000; ++i) text += "1234.5678\n";
  std::istringstream stream(text);
  batch_reader reader(stream, schema(1));
  EXPECT_EQ(reader.next(100)->rows(), 100);
  EXPECT_GT(stream.rdbuf()->in_avail(), 900'000);
  EXPECT_THROW(static_cast<void>(reader.next(0)), invalid_option);
}

dataset test_set(const std::string& text, const read_options& options = {}, const context& run = {}) {
  return read_test_set(std::istringstream(text), features, labels, options, run);
}

TEST(TestSet, HasTheColumnsOfTheTrainingData) {
  const dataset data = test_set("sad,zone,extra,calm,genre,tempo\n1,2,0,0,rock,7\n0,10,1,1,jazz,8\n");
  EXPECT_EQ(summary(data), "tempo genre zone | calm sad | 7 rock 2; 8 jazz 10 | sad; calm");
  EXPECT_EQ(data.features().to_dense()(0, 1), 1);
  EXPECT_TRUE(
      throws<file_error>([] { return test_set("tempo,genre,zone,calm\n1,jazz,2,1\n"); }, {"training labels", "'sad'"}));
  EXPECT_TRUE(
      throws<invalid_input>([] { return test_set("tempo,genre,zone,sad,calm\n1,jazz,2,?,1\n").labels(); }, {"'sad'"}));
}

TEST(TestSet, SaysThatItLeavesOutEmptyRows) {
  warning_log log;
  EXPECT_EQ(test_set("tempo,genre,zone,calm,sad\n1,jazz,2,1,0\n,,,,\n\n,,,0,1\n\n", {}, log.run()).rows(), 2);
  EXPECT_TRUE(log.is_one_with({"left out 2 empty rows", "line 3"}));
}

TEST(TestSet, KeepsTheEmptyLinesOfLibsvmThatTrainingLeavesOut) {
  const std::string text = "0 1:1\n\n1 1:2\n \n\n";
  warning_log log;
  const dataset training = read_text(text, {}, log.run());
  EXPECT_EQ(summary(training), "x0 | 0 1 | 1; 2; 0 | 0; 1; ");
  EXPECT_TRUE(log.is_one_with({"left out 1 empty row", "line 2"}));
  EXPECT_EQ(summary(read_test_set(std::istringstream(text), training.features().schema(), training.label_schema())),
            "x0 | 0 1 | 1; 0; 2; 0 | 0; ; 1; ");
}

TEST(TestSet, KeepsAListToTheTrainingLabels) {
  warning_log log;
  const dataset data =
      test_set("moods,tempo,genre,zone\nsad|wild,1,jazz,2\nwild,1,jazz,2\n", {.label_list = "moods"}, log.run());
  EXPECT_EQ(data.label_schema(), labels);
  EXPECT_EQ(label_sets(data), "sad; ");
  EXPECT_TRUE(log.is_one_with({"'wild'", "count as missed"}));
}

}  // namespace multilabel::testing::under_schemas
