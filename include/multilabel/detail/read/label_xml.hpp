#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <multilabel/detail/base/name_index.hpp>
#include <multilabel/detail/read/line_reader.hpp>

namespace multilabel::detail {

/// The labels of a Mulan XML file.
struct nested_labels {
  name_index labels;
  /// For each label, the one within which it stands, or `name_index::absent`.
  std::vector<int> parents;
};

/// Reads `<labels>` with nested `<label name="...">` elements, and as much of XML as such a file can use.
template <class = void>
class label_xml_parser {
 public:
  label_xml_parser(input_file file, const read_options& options, const context& run)
      : lines_(std::move(file), {.max_line_bytes = options.max_line_bytes}, without_progress(run)),
        max_labels_(options.max_labels) {}

  nested_labels parse() && {
    while (const auto line = lines_.next()) text_.append(*line).push_back('\n');
    rest_ = text_;
    for (skip_blanks(rest_); !rest_.empty(); skip_blanks(rest_)) read_markup();
    if (!open_.empty()) fail("the file ends within <", open_.back().name, ">");
    if (tree_.labels.size() == 0) fail("no label is listed, as in <labels><label name=\"calm\"/></labels>");
    return std::move(tree_);
  }

 private:
  struct element {
    std::string_view name;
    int label;
  };

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    const Index line = 1 + std::count(text_.begin(), text_.end() - std::ssize(rest_), '\n');
    lines_.fail_at(std::min(line, lines_.number()), parts...);
  }

  [[gnu::cold]] void read_markup() {
    if (consume(rest_, "<?")) {
      take_through("?>");
    } else if (consume(rest_, "<!--")) {
      take_through("-->");
    } else if (consume(rest_, "<!")) {
      fail("a label file may not have a DOCTYPE, entities of its own or CDATA; remove them");
    } else if (consume(rest_, "</")) {
      const std::string_view name = trimmed(take_through(">"));
      if (open_.empty() || open_.back().name != name) fail("the end tag ", shown(name), " closes no open element");
      open_.pop_back();
    } else if (consume(rest_, "<")) {
      read_element();
    } else {
      fail("a tag is expected, not ", shown(rest_), "; is this a Mulan label file?");
    }
  }

  [[gnu::cold]] void read_element() {
    const std::string_view name = take_name();
    const std::string_view expected = open_.empty() ? "labels" : "label";
    if (name.substr(name.find(':') + 1) != expected) fail("<", expected, "> is expected, not ", shown(name));
    std::optional<std::string> label;
    for (skip_blanks(rest_); !rest_.starts_with('>') && !rest_.starts_with("/>"); skip_blanks(rest_)) {
      const std::string_view key = take_name();
      std::string value = take_value();
      if (key == "name") label = std::move(value);
    }
    const int number = open_.empty() ? name_index::absent : add_label(label);
    if (consume(rest_, ">")) {
      open_.push_back({name, number});
    } else {
      consume(rest_, "/>");
    }
  }

  int add_label(const std::optional<std::string>& name) {
    if (!name) fail("a <label> has no name");
    if (tree_.labels.find(*name) != name_index::absent) fail("the label ", shown(*name), " is listed twice");
    lines_.check_limit(tree_.labels.size() + 1, max_labels_, "labels", "max-labels");
    tree_.parents.push_back(open_.back().label);
    return tree_.labels.add(*name);
  }

  std::string_view take_name() {
    const std::string_view name = rest_.substr(0, rest_.find_first_of(" \t\n=/<>"));
    rest_.remove_prefix(name.size());
    return name;
  }

  std::string_view take_through(std::string_view closer) {
    const std::size_t end = rest_.find(closer);
    if (end == std::string_view::npos) fail("the closing ", closer, " is missing");
    const std::string_view inside = rest_.substr(0, end);
    rest_.remove_prefix(end + closer.size());
    return inside;
  }

  [[gnu::cold]] std::string take_value() {
    skip_blanks(rest_);
    const bool has_equals = consume(rest_, "=");
    skip_blanks(rest_);
    const std::string_view quote = rest_.starts_with('\'') ? "'" : "\"";
    if (!has_equals || !consume(rest_, quote)) fail("a tag is malformed; an attribute is written as name=\"value\"");
    std::string value;
    for (std::string_view raw = take_through(quote); !raw.empty();) {
      if (consume(raw, "&")) {
        append_utf8(value, referenced(take_until(raw, ";")));
      } else {
        value += is_blank(raw.front()) ? ' ' : raw.front();
        raw.remove_prefix(1);
      }
    }
    return value;
  }

  /// The character that `&reference;` stands for.
  [[nodiscard, gnu::cold]] char32_t referenced(std::string_view reference) const {
    if (reference == "amp") return '&';
    if (reference == "lt") return '<';
    if (reference == "gt") return '>';
    if (reference == "quot") return '"';
    if (reference == "apos") return '\'';
    if (std::string_view digits = reference; consume(digits, "#")) {
      const int base = consume(digits, "x") ? 16 : 10;
      const char* const begin = std::to_address(digits.begin());
      const char* const end = begin + digits.size();
      std::uint32_t code = 0;
      const bool is_whole = std::from_chars(begin, end, code, base).ptr == end;
      if (is_whole && code > 0 && code <= 0x10FFFF && !is_surrogate(code)) return code;
    }
    fail("the reference ", shown(reference), " is not known; a plain & is written as &amp;");
  }

  line_reader lines_;
  Index max_labels_;
  std::string text_;
  std::string_view rest_;
  std::vector<element> open_;
  nested_labels tree_;
};

}  // namespace multilabel::detail
