#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "reading.hpp"

namespace multilabel::testing::csv {

using namespace reading;

const read_options last_one{.labels = -1};
const read_options moods{.label_list = "moods"};

/// A file with the columns x and y, in which x has these cells.
std::string column_of(const std::vector<std::string>& values, const std::string& name = "x", char delimiter = ';') {
  std::string text = name + delimiter + "y\n";
  for (const std::string& value : values) text += value + delimiter + "1\n";
  return text;
}

std::string read_column(const std::vector<std::string>& values, const read_options& options = last_one) {
  return cells(read_text(column_of(values), options).features());
}

/// `count` cells, more than are sampled if that is above 1000, and then `rest`.
std::vector<std::string> after(int count, const std::string& cell, const std::vector<std::string>& rest) {
  std::vector<std::string> values(count, cell);
  values.insert(values.end(), rest.begin(), rest.end());
  return values;
}

TEST(Csv, FilesAsPeopleSaveThemGiveTheSameData) {
  for (const char* text : {
           "tempo,genre,calm,sad\n1200.5,jazz,1,0\n,rock,0,1\n",
           "tempo\tgenre\tcalm\tsad\r\n1200.5\tjazz\t1\t0\r\n?\trock\t0\t1",
           "tempo|genre|calm|sad\r1200.5|jazz|1.0|0.0\rNA|rock|0.00|1\r",
           "tempo;genre;calm;sad\n1200,5;jazz;1,0;0\nNaN;rock;0;1\n",
           "tempo;genre;calm;sad\n1.200,5;jazz;Yes;NO\nn/a;rock;no;yes\n",
           "tempo;genre;calm;sad\n1 200,5;jazz;TRUE;False\n#N/A;rock;false;true\n",
           "tempo,genre,calm,sad\n\"1,200.5\",jazz,1,0\n\"\",rock,0,1\n",
           "tempo,genre,calm,sad\n\"1200,5\",jazz,1e0,0\n,rock,0,1\n",
           "sep=~\ntempo~genre~calm~sad\n1.2005e3~jazz~1~0\n~rock~0~1\n",
           "\xEF\xBB\xBF\"sep=;\"\r\ntempo;genre;calm;sad\r\n1200.5;jazz;1;0\r\n;rock;0;1\r\n",
           "\"tempo\", \"genre\" ,\"calm\",\"sad\"\n\"1200.5\",\" jazz\",\"1\",\"0\"\n,\"rock\",0,1\n",
           " tempo , genre\xC2\xA0, calm, sad \n 1200.5 ,\xC2\xA0jazz , 1 , 0 \n , rock,0,1\n",
           "Songs, all of them\n\ntempo;genre;calm;sad\n1200,5;jazz;1;0\n;rock;0;1\n",
           "Songs,,,\nAuthor,Ann,,\n,,,\ntempo,genre,calm,sad\n1200.5,jazz,1,0\n,rock,0,1\n",
           "\ntempo,genre,calm,sad,,\n\n1200.5,jazz,1,0,,\n,,,,,\n  \n,rock,0,1\n,,,,,\n\n",
           "tempo,genre,calm,sad\n1200.5,jazz,1,0,\n,rock,0,1,\n",
           ",tempo,genre,,calm,sad\n,1200.5,jazz,,1,0\n,,rock,,0,1\n",
       }) {
    warning_log log;
    EXPECT_EQ(summary(read_text(text, {.labels = -2}, log.run())),
              "tempo genre | calm sad | 1200.5 jazz; ? rock | calm; sad")
        << text;
    EXPECT_EQ(detail::join(log.messages), "") << text;
  }
}

TEST(Csv, QuotedCellsHoldDelimitersQuotesAndLineBreaks) {
  const std::string text = "\"the\r\nnote\",y\r\n\"a, \"\"b\"\"\r\n\r\nc\",1\r\n5\" disk,0\r\n";
  EXPECT_EQ(summary(read_text(text, last_one)), "the\nnote | y | a, \"b\"\n\nc; 5\" disk | y; ");
  EXPECT_TRUE(refuses(text + "x,2\n", last_one, {"line 7", "'y'"}));
}

TEST(Csv, NamesTheLineOfAFaultyRow) {
  EXPECT_TRUE(refuses("a,b,y\n1,2,1\n3,1\n4,5,0", last_one, {"line 3", "2 cells", "3 columns"}));
  EXPECT_TRUE(refuses("a,b,y\n1,2,1\n3,4,5,1\n4,5,0", last_one, {"line 3", "4 cells", "quotes"}));
  EXPECT_TRUE(refuses("a,b,y\n1,2,1\n\"3,4,1\n4,5,0", last_one, {"line 3", "never closed"}));
  EXPECT_TRUE(refuses("a,b,y\n1,2,1\n\"3\"4,4,1\n4,5,0", last_one, {"line 3", "closing quote"}));
  EXPECT_TRUE(refuses("\"a\"x,b,y\np,q,r\n", last_one, {"line 1", "closing quote"}));
  EXPECT_TRUE(refuses("a,b,y\n1,2,1\n3,4,2", last_one, {"line 3", "'y'", "'2'"}));
  EXPECT_TRUE(refuses("a,b,y\nx,2,1\nz,4,1\nTotal,6,2", last_one, {"line 4", "totals"}));
  EXPECT_TRUE(refuses("a,b,a,y\n1,2,3,1", last_one, {"two columns", "'a'"}));
}

TEST(Csv, RowNamesWithoutAHeaderCellDoNotShiftTheColumns) {
  const std::string text = "a,b,c,y\nr1,1,2,1,1\nr2,3,4,0,1\n";
  EXPECT_EQ(summary(read_text(text, last_one)), "a b c | y | 1 2 1; 3 4 0 | y; y");
  EXPECT_TRUE(warnings_of(text, last_one).is_one_with({"'row names'", "'id'"}));
  EXPECT_EQ(detail::join(read_text(text, {.labels = -1, .id = "row names"}).ids()), "r1, r2");
  EXPECT_EQ(summary(read_text("\"a\"\t\"y\"\n\"7\"\t0.5\t1\n\"3\"\t1.5\t0\n", last_one)), "a | y | 0.5; 1.5 | y; ");
  EXPECT_TRUE(refuses("a,b,c,y\n7,5,2,1,1\n3,5,4,0,1\n", last_one, {"line 2", "5 cells"}));  // decimal commas
}

TEST(Csv, ADelimiterCanBeGiven) {
  const std::string text = "a,b;y\n1,5;1\n";
  EXPECT_EQ(summary(read_text(text, last_one)), "a,b | y | 1.5 | y");
  EXPECT_TRUE(refuses(text, {.labels = -1, .delimiter = field_delimiter::comma}, {"'b;y'", "'5;1'"}));
  EXPECT_TRUE(refuses("a b y\n1 2 1\n", last_one, {"one column", "'delimiter'"}));
}

TEST(Csv, ARowOfDataIsNotTakenForTheHeader) {
  const std::string text = "0.5,7,1\n1.5,8,0\n";
  EXPECT_TRUE(refuses(text, last_one, {"line 1", "'header-line'"}));
  EXPECT_EQ(summary(read_text(text, {.labels = -1, .header_line = 0})),
            "column 1 column 2 | column 3 | 0.5 7; 1.5 8 | column 3; ");
  EXPECT_EQ(summary(read_text(text, {.labels = -1, .header_line = 1})), "0.5 7 | 1 | 1.5 8 | ");
  EXPECT_EQ(summary(read_text("0,1,2\n5,6,1\n", last_one)), "0 1 | 2 | 5 6 | 2");
  EXPECT_TRUE(refuses("jazz,red,loud,1\nrock,red,soft,0\n", last_one, {"'1'", "'header-line'"}));
}

TEST(Csv, SaysWhenItSkipsMoreThanATitle) {
  const std::string text = "Sound,,Time,,,Mood\na,b,c,d,e,y\n1,2,3,4,5,1\n";
  EXPECT_TRUE(warnings_of(text, last_one).is_one_with({"line 2", "'header-line'"}));
  EXPECT_TRUE(warnings_of(text, {.labels = -1, .header_line = 2}).messages.empty());
}

TEST(Csv, OtherNumbersSettleAnAmbiguousOne) {
  EXPECT_EQ(read_column({"1.234", "0.5"}), "1.234; 0.5");
  EXPECT_EQ(read_column({"1.234", "0,5"}), "1234; 0.5");
  EXPECT_EQ(read_column({"1,234", "1,234,567"}), "1234; 1234567");
  EXPECT_EQ(cells(read_text("x,y\n1.234,1", last_one).features()), "1.234");
  EXPECT_TRUE(read_column(after(1100, "1", {"2,5", "1.234"})).ends_with("1; 2.5; 1234"));
}

TEST(Csv, AnAmbiguousNumberNamesTheOption) {
  EXPECT_TRUE(refuses(column_of({"7", "1.234"}), last_one, {"line 3", "1.234 or 1234", "'decimal'"}));
  EXPECT_TRUE(refuses("x,y\n\"1,234\",1", last_one, {"line 2", "'decimal'"}));
  EXPECT_TRUE(warnings_of(column_of({"1.234"}, "x", '\t'), last_one).is_one_with({"line 2", "'decimal'"}));
  EXPECT_EQ(read_column({"1.234"}, {.labels = -1, .decimal = decimal_mark::comma}), "1234");
  EXPECT_EQ(read_column({"1.234"}, {.labels = -1, .decimal = decimal_mark::point}), "1.234");
  EXPECT_TRUE(refuses(column_of({"0,5", "1.5", "2,5"}), last_one, {"line 3", "'1.5'", "'decimal'"}));
}

TEST(Csv, AStrayWordAmongNumbersIsAnErrorWhereverItStands) {
  EXPECT_TRUE(refuses(column_of({"oops", "1", "2"}), last_one, {"line 2", "'x'", "'oops'", "'nominal'", "'missing'"}));
  EXPECT_TRUE(refuses(column_of({"1", "inf"}), last_one, {"line 3", "'inf'"}));
  EXPECT_TRUE(refuses(column_of({"(1)", "(2)", "3"}), last_one, {"line 2", "'(1)'"}));
  EXPECT_TRUE(refuses(column_of(after(1100, "1", {"oops"})), last_one, {"line 1102", "'oops'"}));
  EXPECT_TRUE(refuses(column_of(after(1100, "", {"oops", "1", "2"})), last_one, {"line 1102", "'oops'"}));
  EXPECT_TRUE(refuses(column_of(after(10, "-", {"1.5", "2.5"})), last_one, {"line 2", "'-'"}));
}

TEST(Csv, OptionsSettleWhatACellIs) {
  EXPECT_EQ(read_column({"-", "-999", "2"}, {.labels = -1, .missing = {"-", "-999"}}), "?; ?; 2");
  EXPECT_EQ(read_column({"01", "1", "4+", "NA", ""}, {.labels = -1, .nominal = {"x"}}), "01; 1; 4+; NA; ?");
  EXPECT_EQ(read_column({"jazz", "rock", "1980", "jazz"}), "jazz; rock; 1980; jazz");
  EXPECT_EQ(read_column({"true", "FALSE", "TRUE", "false"}), "true; FALSE; true; FALSE");
}

TEST(Csv, WarnsOfColumnsThatAreUnlikelyToBeFeatures) {
  const auto warns = [](const std::string& name, const std::vector<std::string>& values, std::string_view content) {
    return warnings_of(column_of(values, name), last_one).is_one_with({name, content, "'ignore'"});
  };
  EXPECT_TRUE(warns("code", {"A1", "B7", "C3", "D9", "E2"}, "identifiers"));
  EXPECT_TRUE(warns("song_id", {"907", "13", "55"}, "identifiers"));
  EXPECT_TRUE(warns("n", {"3", "4", "5", "6", "7", "8", "9", "10"}, "identifiers"));
  for (const char* date : {"2024-01-31", "31/01/24", "31.1.2024", "31 Jan 2024", "January 31, 2024", "2024-01-31T10:00",
                           "12:30", "20240131"}) {
    EXPECT_TRUE(warns("released", {date, date}, "dates")) << date;
  }
  EXPECT_TRUE(warns("note", {"a b c d", "a b c e", "a b c f", "a b c g", "a b c h"}, "free text"));
  EXPECT_TRUE(warns("price", {"$3.50", "12 kg", "45%"}, "units"));
  EXPECT_TRUE(warns("Unnamed: 0", {"7", "2"}, "pandas"));
  EXPECT_TRUE(warns("blank", {"", "NA"}, "no values"));
  EXPECT_TRUE(warnings_of(column_of({"1st", "2nd", "1st", "3rd"}), last_one).messages.empty());
  EXPECT_TRUE(warnings_of(",x,y\n0,5,1\n1,5,0\n2,7,1\n", last_one).is_one_with({"'column 1'", "identifiers"}));
}

TEST(Csv, WarnsOfTwoUnicodeSpellingsOfACategory) {
  const auto with = [](const std::string& a, const std::string& b) {
    return warnings_of(column_of({a, b, a, b}), last_one);
  };
  EXPECT_TRUE(with("caf\u00E9", "cafe\u0301").is_one_with({"'x'", "NFKC"}));
  EXPECT_TRUE(with("\uFF21\uFF5A", "Az").is_one_with({"'Az'", "NFKC"}));
  EXPECT_TRUE(with("caf\u00E9", "caf\u00E8").is_one_with({"spell them alike"}));
  EXPECT_TRUE(with("cafe\u0301", "cafe").is_one_with({"'cafe'"}));
  EXPECT_TRUE(with("\uFF76", "\u30AB").is_one_with({"NFKC"}));
  EXPECT_TRUE(with("caf\u00E9", "caf\u00F4").messages.empty());
  EXPECT_TRUE(with("\u30AB", "\u30AC").messages.empty());
}

TEST(Csv, WarnsOfSlipsThatItCannotMend) {
  EXPECT_TRUE(
      warnings_of(column_of({"jazz", "rock", "Jazz.", "rock"}), last_one).is_one_with({"'jazz' and 'Jazz.'", "'x'"}));
  EXPECT_TRUE(warnings_of(column_of({"A", "A-", "A", "B"}), last_one).messages.empty());
  EXPECT_TRUE(warnings_of("x,moods\n1,calm\n2,Calm\n", moods).is_one_with({"'calm' and 'Calm'", "labels"}));
  EXPECT_TRUE(warnings_of("name,x,moods\na,1,calm\na,2,sad\nTotal,3,\n", moods).is_one_with({"line 4", "totals"}));
}

TEST(Csv, ReadsAListOfLabels) {
  const dataset data =
      read_text("x,moods\n1,sad; calm\n2,\n3,\"wild, calm,calm\"\n4,sad|\n5,\"['wild', 'sad']\"\n6,[]\n", moods);
  EXPECT_EQ(summary(data), "x | calm sad wild | 1; 2; 3; 4; 5; 6 | calm+sad; ; calm+wild; sad; sad+wild; ");
  EXPECT_EQ(summary(read_text("x;moods\n1.5;10,2\n2;1\n", moods)), "x | 1 2 10 | 1.5; 2 | 2+10; 1");
  EXPECT_TRUE(refuses("x,tags\n1,a\n", moods, {"'label-list'", "'moods'", "'tags'"}));
  EXPECT_TRUE(
      refuses<invalid_option>("x,moods\n1,a\n", {.labels = 1, .label_list = "moods"}, {"'labels'", "'label-list'"}));
}

TEST(Csv, AnUnknownLabelIsNotTakenForZero) {
  for (const std::string cell : {"", "?", "NA"}) {
    const std::string text = "x,y\n1,1\n2," + cell + "\n";
    EXPECT_TRUE(
        throws<invalid_input>([&] { return read_text(text, last_one).labels(); }, {"line 3", "'y'", "'drop-unknown'"}));
    EXPECT_EQ(summary(read_text(text, {.labels = -1, .drop_unknown = true})), "x | y | 1 | y");
  }
  EXPECT_TRUE(near(read_text("x,y,z\n1,1,\n2,?,0\n3,0,1\n", {.labels = -2}).labels().to_dense<double>(),
                   Eigen::MatrixXd{{1, NAN}, {NAN, 0}, {0, 1}}));
  EXPECT_TRUE(near(read_text("x,moods\n1,?\n2,a\n3,b\n", moods).labels().to_dense<double>(),
                   Eigen::MatrixXd{{NAN, NAN}, {1, 0}, {0, 1}}));
}

TEST(Csv, WithoutLabelsShowsTheLikelyColumns) {
  EXPECT_TRUE(refuses("x,tags,calm,sad\n1.5,a|b,1,no\n2,a,0,yes\n", {},
                      {"'labels'", "'label-list'", "'calm', 'sad'", "-2", "lists: 'tags'"}));
}

TEST(Csv, AColumnWithoutANameIsNotDroppedOnceItHasValues) {
  std::string text = "x,,y\n";
  for (int i = 0; i < 1100; ++i) text += "1,,1\n";
  text += "1,late,1\n";
  EXPECT_TRUE(refuses(text, last_one, {"line 1102", "'column 2'", "'late'"}));
  EXPECT_EQ(read_text(text, {.labels = -1, .ignore = {"column 2"}}).rows(), 1101);
}

}  // namespace multilabel::testing::csv
