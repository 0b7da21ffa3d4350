#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace multilabel::testing::layout {

namespace fs = std::filesystem;

fs::path project() { return fs::canonical(fs::path(__FILE__).parent_path() / "../.."); }

std::string text_of(const fs::path& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// The text of each header, by its path below include/multilabel.
const std::map<std::string, std::string>& headers() {
  static const auto all = [] {
    const fs::path root = project() / "include/multilabel";
    std::map<std::string, std::string> texts;
    for (const auto& entry : fs::recursive_directory_iterator(root)) {
      if (entry.is_regular_file()) texts[entry.path().lexically_relative(root).generic_string()] = text_of(entry);
    }
    return texts;
  }();
  return all;
}

bool is_forwarding(const std::string& text) { return text.find("Release 1.0 had this header") != std::string::npos; }

/// The folder of a header; metrics.hpp and metrics/ are one.
std::string folder_of(const std::string& header) {
  return header.substr(0, header.find_first_of("/.", header.starts_with("detail/") ? 7 : 0));
}

struct place {
  int row = -1;
  /// A public folder and the internal ones behind it form a group.
  std::string group;
};

/// The table of docs/architecture.md: each cell is a group, and the first row is the lowest.
place place_of(const std::string& folder) {
  static const std::vector<std::vector<std::vector<std::string>>> rows = {
      {{"core", "detail/base", "detail/views", "detail/archive", "detail/models"}},
      {{"detail/kernels"},
       {"metrics", "detail/measures"},
       {"io", "detail/files", "detail/read"},
       {"coupling", "detail/coupling"},
       {"statistics", "detail/statistics"}},
      {{"detail/solvers"},
       {"transform", "detail/columns", "detail/text"},
       {"validation", "detail/validation"},
       {"detail/decide"}},
      {{"learners", "detail/links", "detail/learners"}, {"detail/tuning"}},
      {{"compose", "detail/composing"}},
      {{"chains", "label_sets", "ranking", "neighbours", "label_specific", "detail/methods", "detail/label_tree"},
       {"rules", "trees", "detail/rules", "detail/mining", "detail/trees"}},
      {{"automatic", "detail/automatic"}, {"deploy", "detail/deploy"}},
      {{"registry", "detail/registry"}, {"multilabel"}}};
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (const std::vector<std::string>& group : rows[row]) {
      if (std::find(group.begin(), group.end(), folder) != group.end()) return {row, group[0]};
    }
  }
  return {};
}

bool may_include(const std::string& header, const std::string& included) {
  static const std::set<std::string> too_slow = {"Eigen/Dense", "Eigen/Eigen", "Eigen/Sparse", "format",
                                                 "iostream",    "ranges",      "regex"};
  const std::string ours = "multilabel/";
  if (!included.starts_with(ours)) return !too_slow.contains(included);
  const std::string from = folder_of(header);
  const std::string to = folder_of(included.substr(ours.size()));
  if (place_of(to).row < place_of(from).row || from == to) return true;
  return place_of(to).group == place_of(from).group && (from.starts_with("detail/") || to.starts_with("detail/"));
}

std::vector<std::string> includes_in(const std::string& text) {
  std::vector<std::string> names;
  for (std::size_t at = 0; (at = text.find("\n#include", at)) != std::string::npos;) {
    at = text.find_first_of("<\"", at) + 1;
    names.push_back(text.substr(at, text.find_first_of(">\"", at) - at));
  }
  return names;
}

TEST(Layout, ForbidsIncludesSidewaysAndUpwards) {
  EXPECT_TRUE(may_include("metrics.hpp", "multilabel/detail/measures/ranking.hpp"));
  EXPECT_TRUE(may_include("chains/a.hpp", "multilabel/core/b.hpp"));
  EXPECT_FALSE(may_include("core/a.hpp", "multilabel/chains/b.hpp"));
  EXPECT_FALSE(may_include("detail/kernels/a.hpp", "multilabel/detail/solvers/b.hpp"));
  EXPECT_FALSE(may_include("chains/a.hpp", "multilabel/ranking/b.hpp"));
  EXPECT_FALSE(may_include("chains/a.hpp", "multilabel/detail/mining/b.hpp"));
  EXPECT_FALSE(may_include("multilabel.hpp", "multilabel/registry.hpp"));
  EXPECT_FALSE(may_include("chains/a.hpp", "Eigen/Dense"));
}

TEST(Layout, HoldsForEveryHeader) {
  ASSERT_GT(headers().size(), 100U);
  for (const auto& [header, text] : headers()) {
    if (is_forwarding(text)) continue;
    EXPECT_GE(place_of(folder_of(header)).row, 0) << header << " is in a folder that has no row";
    for (const std::string& included : includes_in(text)) {
      EXPECT_TRUE(may_include(header, included)) << header << " includes " << included;
      const auto ours = headers().find(included.substr(included.find('/') + 1));
      EXPECT_FALSE(ours != headers().end() && is_forwarding(ours->second)) << header << " includes " << included;
    }
  }
}

TEST(Layout, OneHeaderIncludesAnEngineAndOnlyIfHeaderOnly) {
  for (const auto& [engine, unused] : headers()) {
    if (!engine.ends_with("_engine.hpp")) continue;
    int includers = 0;
    for (const auto& [header, text] : headers()) {
      const std::size_t at = text.find("#include <multilabel/" + engine + ">");
      if (at == std::string::npos) continue;
      ++includers;
      EXPECT_LT(text.find("#ifndef MULTILABEL_COMPILED"), at) << header << " always includes " << engine;
    }
    EXPECT_EQ(includers, 1) << engine;
  }
}

/// The headers that including `header` brings in, engines too. An engine's way back to its own header does not count.
void reach(const std::string& header, std::set<std::string>& reached) {
  for (const std::string& name : includes_in(headers().at(header))) {
    const auto included = headers().find(name.substr(name.find('/') + 1));
    if (included == headers().end()) continue;
    const bool is_way_back =
        header.ends_with("_engine.hpp") && included->second.find(header + '>') != std::string::npos;
    if (!is_way_back && reached.insert(included->first).second) reach(included->first, reached);
  }
}

TEST(Layout, NoHeaderIsNeededBeforeItsEnd) {
  for (const auto& [header, unused] : headers()) {
    std::set<std::string> reached;
    reach(header, reached);
    EXPECT_FALSE(reached.contains(header)) << header << " is part of a cycle of includes";
  }
}

TEST(Layout, EveryHeaderOutsideDetailIsPublicAndInTheManual) {
  const std::string manual = text_of(project() / "docs/headers.md");
  for (const auto& [header, text] : headers()) {
    const bool has_public_names = text.find("\nnamespace multilabel {\n") != std::string::npos ||
                                  text.find("\nnamespace multilabel { ") != std::string::npos;
    if (header.starts_with("detail/")) {
      // An engine defines members of public classes, and model_parts.hpp only mentions three.
      const bool may_name_them = header.ends_with("_engine.hpp") || header == "detail/models/model_parts.hpp";
      EXPECT_TRUE(!has_public_names || may_name_them) << header << " declares public names";
    } else {
      EXPECT_TRUE(has_public_names || is_forwarding(text) || header == "multilabel.hpp") << header << " is internal";
      EXPECT_NE(manual.find('`' + header + '`'), std::string::npos) << header << " is not in docs/headers.md";
    }
  }
}

TEST(Layout, TestsMirrorTheHeaders) {
  const std::set<std::string> of_the_whole = {"cli", "layout", "reference", "registry"};
  const fs::path tests = project() / "tests";
  for (const auto& entry : fs::recursive_directory_iterator(tests)) {
    if (!entry.path().string().ends_with("_test.cpp")) continue;
    const std::string folder = entry.path().parent_path().lexically_relative(tests).generic_string();
    EXPECT_TRUE(of_the_whole.contains(folder) || place_of(folder).row >= 0) << entry.path();
  }
}

}  // namespace multilabel::testing::layout
