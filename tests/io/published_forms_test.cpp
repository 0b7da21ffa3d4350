#include <memory>
#include <sstream>
#include <string>

#include <gtest/gtest.h>

#include "reading.hpp"

/// The other forms in which people publish tables.
namespace multilabel::testing::published_forms {

using namespace reading;

TEST(JsonLines, HaveKeysForColumns) {
  const std::string text = R"({"size": 3.5, "kind": "a#\"b", "tags": ["p", "q, r"]}

 { "tags" : [] , "size" : null , "kind" : "c" }
{"kind": "c", "size": 1e1, "tags": {"p": true, "z": 0}, "late": 2}
)";
  EXPECT_EQ(summary(read_text(text, {.label_list = "tags"})),
            "size kind late | p q, r | 3.5 a#\"b ?; ? c ?; 10 c 2 | p+q, r; ; p");
  EXPECT_EQ(summary(read_text("{\"x\":1,\"y\":true}\n{\"x\":2,\"y\":false}\n", {.labels = "y"})), "x | y | 1; 2 | y; ");
}

TEST(JsonLines, NameTheLineOfAFault) {
  for (const char* line : {R"({"x": 1, "y": 1)", R"({"x": 1 "y": 1})", R"({"x": one, "y": 1})", R"({x: 1})",
                           R"({"x": [1, "y": 1})", R"({"x": 1, "y": 1} 2)", "[1, 2]", R"({"x": 1, "x": 2})"}) {
    EXPECT_TRUE(refuses(detail::concat("{\"x\": 0, \"y\": 0}\n", line), {.labels = "y"}, {"line 2"})) << line;
  }
  std::string text;
  for (int i = 0; i < 1100; ++i) text += "{\"x\": 0, \"y\": 0}\n";
  EXPECT_TRUE(refuses(text + "{\"z\": 1}", {.labels = "y"}, {"line 1101", "'z'"}));
}

TEST(FastText, HasLabelsAnywhereInALine) {
  EXPECT_EQ(summary(read_text("__label__soup __label__a,\"b] too  salty\nflat __label__NA loaf\nplain\n")),
            "text | NA a,\"b] soup | <too salty>; <flat loaf>; <plain> | a,\"b]+soup; NA; ");
  EXPECT_EQ(summary(read_text("x y,__label__a\n1,0\n", {.labels = -1})), "x y | __label__a | 1 | ");
}

TEST(Clus, GivesARowTheClassesAboveItsOwn) {
  const std::string head = "@relation r\n@attribute x numeric\n@attribute class hierarchical ";
  EXPECT_EQ(summary(read_text(head + "1,1/1,1/2,2/1/5\n@data\n4,1/1@2\n2,2/1/5\n0,none\n")),
            "x | 1 2 1/1 1/2 2/1 2/1/5 | 4; 2; 0 | 1+2+1/1; 2+2/1+2/1/5; ");
  EXPECT_EQ(label_sets(read_text(head + "root/a,root/b,a/c,b/c,c/a\n@data\n1,c\n2,b\n")), "a+b+c; b");
  EXPECT_TRUE(refuses(head + "1,2\n@data\n4,3\n", {}, {"line 5", "'3'"}));
}

TEST(Tsv, WithoutQuotingIsReadOnRequest) {
  const read_options heeding{.labels = -1, .ignore = {"t"}};
  read_options raw = heeding;
  raw.quotes = quote_rule::none;
  EXPECT_TRUE(refuses("t\tn\ty\n\"Fine\" she said\t3\t1\nb\t1\t0\n", heeding, {"line 2", "'quotes'"}));
  const std::string text = "t\tn\ty\n\"open\t2\t1\nplain\t1\t0\n12\"\t4\t0\nlast\t1\t1\n";
  EXPECT_EQ(read_text(text, heeding).rows(), 2);
  EXPECT_TRUE(warnings_of(text, heeding).is_one_with({"line 2", "up to 4", "'quotes'"}));
  EXPECT_EQ(summary(read_text(text, raw)), "n | y | 2; 1; 4; 1 | y; ; ; y");
  EXPECT_TRUE(warnings_of("t\tn\ty\n\"two\nlines\"\t2\t1\nb\t1\t0\n", heeding).messages.empty());
}

TEST(Surveys, HaveFurtherHeaderRowsAndRepeatedNames) {
  const std::string text = "Age,Other,tea,Other\nOpen,Open,Response,Open\n31,,Yes,a\n44,b,No,\n";
  EXPECT_EQ(summary(read_text(text, {.labels = "tea", .ignore = {"Other"}, .skip_rows = 1})),
            "Age | tea | 31; 44 | tea; ");
  EXPECT_TRUE(refuses(text, {.labels = "tea", .ignore = {"Other"}}, {"line 2", "'skip-rows'"}));
  EXPECT_TRUE(refuses(text, {.labels = "tea", .skip_rows = 1}, {"two columns", "'Other'"}));
}

TEST(Names, MayHoldCommas) {
  EXPECT_EQ(split_names(R"( a ,"b, ""c""",5" disk,"x"y)"),
            (std::vector<std::string>{"a", "b, \"c\"", "5\" disk", "\"x\"y"}));
  const std::string text = "\"Rash, mild\",Rash,x,b\n1,0,5,1\n";
  for (const char* names : {"\"Rash, mild\",b", "Rash, mild,b"}) {
    EXPECT_EQ(summary(read_text(text, {.labels = names})), "Rash x | Rash, mild b | 0 5 | Rash, mild+b");
  }
}

TEST(LabelFile, MatchesByIdOrPosition) {
  const test_folder folder;
  const std::string rows = "id,x\n1,0.5\n2,1.5\n3,2.5\n";
  const read_options by_id{
      .id = "id", .weight = "w", .label_file = folder.write("y.csv", "w,id,a,b\n2,3.0,1,0\n1,9,1,1\n4,1,0,1\n")};
  warning_log log;
  const dataset data = read_text(rows, by_id, log.run());
  EXPECT_EQ(cells(data.features()), "0.5; 1.5; 2.5");
  EXPECT_TRUE(near(data.labels().to_dense<double>(), Eigen::MatrixXd{{0, 1}, {NAN, NAN}, {1, 0}}));
  EXPECT_EQ(detail::join(data.labels().weights()), "4, 1, 2");
  EXPECT_EQ(log.messages.size(), 2U);  // an id that each lacks

  const std::string keyed = folder.write("keyed.csv", "id,a\n,1\n2,0\n1,1\n");
  EXPECT_TRUE(near(read_text("id,x\n,5\n1,6\n", {.id = "id", .label_file = keyed}).labels().to_dense<double>(),
                   Eigen::Vector2d(NAN, 1)));
  EXPECT_TRUE(warnings_of(rows, {.ignore = {"id"}, .label_file = keyed}).is_one_with({"by position", "column 'id'"}));

  const read_options by_position{
      .label_list = "tags", .ignore = {"id"}, .label_file = folder.write("tags.csv", "tags\na\n\nb\n\n")};
  EXPECT_EQ(summary(read_text(rows, by_position)), "x | a b | 0.5; 1.5; 2.5 | a; ; b");
  EXPECT_EQ(summary(read_text("id,x\n1,0.5\n,\n3,2.5\n", by_position)), "x | a b | 0.5; 2.5 | a; b");
  EXPECT_TRUE(refuses(rows + "4,3.5\n", by_position, {"tags.csv", "3 rows", "have 4"}));
  EXPECT_TRUE(
      refuses(rows, {.id = "id", .label_file = folder.write("twice.csv", "id,a\n1,0\n1,1\n")}, {"twice.csv", "'1'"}));
  EXPECT_TRUE(
      refuses(rows, {.id = "id", .label_file = folder.write("same.csv", "id,x\n1,0\n")}, {"'x'", "feature too"}));
  EXPECT_TRUE(refuses(rows, {.id = "id", .label_file = folder.write("bare.csv", "a,b\n1,0\n")}, {"bare.csv", "'id'"}));
}

TEST(Unpack, FiltersTheBytesAndKeepsTheName) {
  const test_folder folder;
  const auto reversed = [](std::istream& bytes) {
    const std::string text(std::istreambuf_iterator<char>(bytes), {});
    return std::make_unique<std::istringstream>(std::string(text.rbegin(), text.rend()));
  };
  const std::string path = folder.write("rows.csv.gz", "2,1\ny,x");
  EXPECT_TRUE(throws<file_error>([&] { return read_dataset(path, {.labels = -1, .unpack = reversed}); },
                                 {"rows.csv.gz, line 2", "'2'"}));
}

}  // namespace multilabel::testing::published_forms
