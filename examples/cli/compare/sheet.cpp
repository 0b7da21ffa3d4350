#include "sheet.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <multilabel/detail/read/csv_records.hpp>
#include <multilabel/registry.hpp>

#include "../layout.hpp"
#include "../text.hpp"

namespace multilabel::cli::comparison {
namespace {

char delimiter_of(std::string_view first_line) {
  const std::size_t at = first_line.find_first_of(",;\t");
  return at == std::string_view::npos ? ',' : first_line[at];
}

/// `place` starts a message.
std::vector<std::string> checked_header(const std::vector<std::string>& fields, const std::string& place) {
  std::vector<std::string> header;
  for (const std::string& field : fields) {
    std::string name = column_name(field);
    if (!name.empty() && has_name(header, name)) fail<file_error>(place, "two columns stand for ", shown(name));
    header.push_back(std::move(name));
  }
  if (!has_name(header, "dataset") || !has_name(header, "method")) {
    fail<file_error>(place, "a results table needs the columns 'dataset' and 'method', but these are ",
                     shown_list(fields));
  }
  return header;
}

/// `settings` without the options that are at their defaults, so that a later release may add options.
std::string without_defaults(std::string_view settings) {
  const std::vector<method_info> methods = all_methods();
  const std::string_view name = take_until(settings, ' ');
  std::vector<std::string> defaults;
  for (const method_info& method : methods) {
    if (method.name() != name) continue;
    for (const option_info& option : method.options()) defaults.push_back(option.key() + '=' + option.default_value());
  }
  std::string rest(name);
  while (!settings.empty()) {
    if (const std::string_view each = take_until(settings, ' '); !has_name(defaults, each)) rest += concat(' ', each);
  }
  return rest;
}

/// The part of a `field` of `column` in which rows must agree.
std::string essence(std::string_view column, std::string_view field) {
  if (column == "settings") return without_defaults(field);
  return std::string(column == "release" ? take_until(field, '.') : field);
}

}  // namespace

std::string column_name(std::string_view text) {
  std::string name;
  for (const char c : lower_case(text)) name += c == ' ' || c == '-' ? '_' : c;
  if (name == "algorithm") return "method";
  return name == "data_set" ? "dataset" : name;
}

std::string as_field(std::string_view text) {
  text = trimmed(text);
  // `csv_cell` puts an apostrophe before what a spreadsheet would run.
  if (text.starts_with('\'') && text.find_first_of("=+-@") == 1) text.remove_prefix(1);
  return masked(text);
}

std::string_view sheet::field(const row& from, std::string_view column) const {
  const auto at = std::find(header.begin(), header.end(), column) - header.begin();
  return at < std::ssize(from.fields) ? std::string_view(from.fields[at]) : std::string_view();
}

std::string sheet::place(const row& of) const { return concat(of.file.empty() ? name : of.file, ", line ", of.line); }

std::string sheet::cell_of(const row& from) const {
  return concat(field(from, "dataset"), '\0', field(from, "method"), '\0', field(from, "fold"));
}

sheet read_sheet(const std::string& path, const context& run) {
  const read_options options;
  context quiet = run;
  quiet.on_progress = nullptr;
  detail::line_reader lines(detail::input_file(path), options, quiet);
  lines.mark();
  const char delimiter = delimiter_of(lines.next().value_or(""));
  lines.rewind();
  detail::csv_records records(lines, delimiter, options);
  sheet results{path};
  std::vector<std::string> first;
  while (records.next()) {
    if (!records.fault().empty()) lines.fail_at(records.line(), records.fault());
    sheet::row next{{}, records.line()};
    for (const std::string_view cell : records.cells()) next.fields.push_back(as_field(cell));
    if (first.empty()) {
      first = next.fields;
      results.header = checked_header(first, lines.place(lines.number()));
    }
    if (next.fields == first) continue;  // the header, also of a second file that was joined to this one
    if (next.fields.size() != first.size()) {
      lines.fail_at(next.line, "there are ", next.fields.size(), " cells, but the header has ", first.size());
    }
    if (results.field(next, "dataset").empty() || results.field(next, "method").empty()) {
      lines.fail_at(next.line, "the data set or the method has no name");
    }
    results.rows.push_back(std::move(next));
  }
  return results;
}

void check_unmixed(const sheet& results) {
  struct rule {
    std::string_view column;
    /// Rows that agree in this column must agree in the first.
    std::string_view within;
    std::string_view difference;
  };
  constexpr std::array rules{rule{"data_id", "dataset", "other data"}, rule{"folds_id", "dataset", "other folds"},
                             rule{"settings", "method", "other options"},
                             rule{"conventions", "", "other conventions of the measures"},
                             rule{"release", "", "another major release"}};
  for (const rule& each : rules) {
    std::map<std::string_view, const sheet::row*> firsts;
    for (const sheet::row& row : results.rows) {
      const std::string_view own = results.field(row, each.column);
      if (own.empty()) continue;
      const std::string_view subject = each.within.empty() ? "" : results.field(row, each.within);
      const sheet::row& first = *firsts.try_emplace(subject, &row).first->second;
      const std::string_view earlier = results.field(first, each.column);
      if (earlier == own || essence(each.column, earlier) == essence(each.column, own)) continue;
      fail<file_error>(results.place(first), ": ", subject.empty() ? "the row" : shown(subject), " was run with ",
                       each.difference, " (", earlier, ") than ",
                       row.line > 0 ? concat("in ", results.place(row)) : "now", " (", own,
                       "); such results are not mixed, so use another file");
    }
  }
}

}  // namespace multilabel::cli::comparison
