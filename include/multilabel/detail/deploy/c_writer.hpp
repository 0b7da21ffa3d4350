#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <multilabel/core/version.hpp>
#include <multilabel/detail/deploy/c_pieces.hpp>
#include <multilabel/detail/deploy/exported_part.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/io/input_columns.hpp>

namespace multilabel::detail {

/// `text` as a string of C that is safe in a comment too: all is in octal that is not printable ASCII, or that could
/// be part of a trigraph or of a comment's marks.
inline std::string c_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= ' ' && byte <= '~' && std::string_view("\"\\?*").find(letter) == std::string_view::npos) {
      quoted += letter;
      continue;
    }
    quoted += '\\';
    for (const unsigned shift : {6U, 3U, 0U}) quoted += static_cast<char>('0' + ((byte >> shift) & 7U));
  }
  return quoted + '"';
}

/// Writes a function for each part, with its tables before it and those of its members before them.
class c_writer {
 public:
  static std::string source(const exported_part& root, const signature& columns, const std::string& name) {
    c_writer writer(name, columns.labels.size());
    const std::string first = writer.write(root);
    writer.write_code(c_pieces::entry, checks_of(columns.features), name, {first});
    // A function that is not called would draw a warning.
    const std::string shared = concat(c_pieces::prelude, writer.uses_clip_ ? c_pieces::clip : "",
                                      writer.uses_sigmoid_ ? c_pieces::sigmoid : "");
    return head(columns, name) + writer.filled(shared, {}, name, {}) + writer.text_;
  }

 private:
  c_writer(std::string name, Index labels) : name_(std::move(name)), labels_(labels) {}

  static std::string head(const signature& columns, const std::string& name) {
    const schema& features = columns.features;
    std::string text = concat(
        "/* A model that multilabel ", version,
        " exported. It is C99: link it with -lm, and do not use -ffast-math.\n\n", "     void ", name,
        "_predict(const double *features, double *scores, int *labels);\n\n", "   It reads ", features.size(),
        " features, and writes a score and a 0 or 1 for each of ", columns.labels.size(), " labels.\n",
        "   A category is given by its number, and a missing cell as NAN. For an infinite cell, or a number that is\n"
        "   no category, every score is NAN. It keeps no state, so any number of threads may call it.\n\n   "
        "Features:\n");
    for (Index j = 0; j < features.size(); ++j) {
      text += concat("     ", j, " ", c_string(features.name(j)), "\n");
      for (Index k = 0; const std::string& category : features.categories(j)) {
        text += concat("         ", k++, " = ", c_string(category), "\n");
      }
    }
    for (const input_column& each : input_columns(features)) {
      if (each.kind != input_kind::date) continue;
      text += concat("\n   Features ", each.first, " to ", each.first + each.features - 1, " are the date ",
                     c_string(each.name), ". Its trend is 1970 + (days since 1970-01-01) / 365.2425.\n");
    }
    text += "\n   Labels:\n";
    for (Index j = 0; j < columns.labels.size(); ++j)
      text += concat("     ", j, " ", c_string(columns.labels.name(j)), "\n");
    text += concat("*/\n\nconst int ", name, "_feature_count = ", features.size(), ";\nconst int ", name,
                   "_label_count = ", columns.labels.size(), ";\n");
    std::vector<std::string> names = columns.labels.names();
    for (std::string& label : names) label = c_string(label);
    return text + concat("const char *const ", name, "_label_names[] = {\n  ", join(names, ",\n  "), "};\n");
  }

  /// The tables with which a row is checked.
  static exported_part checks_of(const schema& features) {
    std::vector<Index> nominal;
    std::vector<Index> counts;
    for (Index j = 0; j < features.size(); ++j) {
      if (!features.is_nominal(j)) continue;
      nominal.push_back(j);
      counts.push_back(std::ssize(features.categories(j)));
    }
    exported_part checks;
    checks.size("features", features.size());
    checks.size("nominals", std::ssize(nominal));
    checks.list("nominal_features", nominal);
    checks.list("category_counts", counts);
    return checks;
  }

  static std::string literal(double value, number_type type) {
    if (std::isnan(value)) return "NAN";
    if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
    return number_text(value, type) + (type == number_type::single ? "f" : "");
  }

  static std::string_view type_of(const exported_table& table) {
    if (table.type != number_type::whole) return table.type == number_type::single ? "float" : "double";
    const auto is_short = [](double value) { return std::abs(value) <= 32767; };
    return std::all_of(table.values.begin(), table.values.end(), is_short) ? "short" : "int";
  }

  void write_list(const exported_table& table, const std::string& own) {
    constexpr std::size_t line_width = 100;
    text_ += concat("static const ", type_of(table), " ", own, "_", table.name, "[] = {");
    std::size_t column = line_width;
    for (const double value : table.values) {
      const std::string item = concat(" ", literal(value, table.type), ",");
      if (column + item.size() > line_width) {
        text_ += "\n ";
        column = 1;
      }
      text_ += item;
      column += item.size();
    }
    text_ += table.values.empty() ? "0}; /* empty */\n\n" : "\n};\n\n";
  }

  /// What `word` after an @ stands for.
  std::string meaning(std::string_view word, const exported_part& part, const std::string& own,
                      const std::vector<std::string>& members) {
    if (word.empty() || word.starts_with('_')) return concat(own, word);
    if (word == "labels") return concat(labels_);
    if (word == "member") return members[0];
    if (word == "member_count") return concat(members.size());
    if (word == "clip" || word == "sigmoid") {
      (word == "clip" ? uses_clip_ : uses_sigmoid_) = true;
      return concat(name_, "_", word);
    }
    for (const exported_table& table : part.tables) {
      if (table.name == word && !table.is_list) return literal(table.values[0], table.type);
    }
    return concat(own, "_", word);
  }

  std::string filled(std::string_view code, const exported_part& part, const std::string& own,
                     const std::vector<std::string>& members) {
    std::string text;
    for (std::size_t at = code.find('@'); at != std::string_view::npos; at = code.find('@')) {
      const std::size_t end = code.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789", at + 1);
      text.append(code.substr(0, at)).append(meaning(code.substr(at + 1, end - at - 1), part, own, members));
      code.remove_prefix(end);
    }
    return text.append(code);
  }

  void write_code(std::string_view code, const exported_part& part, const std::string& own,
                  const std::vector<std::string>& members) {
    for (const exported_table& table : part.tables) {
      if (table.is_list) write_list(table, own);
    }
    if (code.find("@members") != std::string_view::npos) {
      text_ += concat("static void (*const ", own, "_members[])(const double *, double *, int *) = {\n  ",
                      join(members, ",\n  "), "};\n\n");
    }
    text_ += filled(code, part, own, members);
  }

  /// Gives the name of the part's function.
  std::string write(const exported_part& part) {
    std::vector<std::string> members;
    members.reserve(part.members.size());
    for (const exported_part& member : part.members) members.push_back(write(member));
    std::string own = concat(name_, "_", ++parts_);
    for (const c_pieces::piece& piece : c_pieces::all) {
      if (piece.kind != part.kind) continue;
      text_ += concat("/* ---- Part ", parts_, ": ", part.kind, " ---- */\n\n");
      write_code(concat(piece.helpers[0], piece.helpers[1], piece.helpers[2], "/* ", piece.purpose,
                        " */\nstatic void @(const double *x, double *scores, int *labels) {", piece.body, "}\n\n"),
                 part, own, members);
    }
    return own;
  }

  std::string name_;
  Index labels_;
  Index parts_ = 0;
  bool uses_clip_ = false;
  bool uses_sigmoid_ = false;
  std::string text_;
};

}  // namespace multilabel::detail
