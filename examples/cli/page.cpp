#include "page.hpp"

#include <cctype>

#include <multilabel/core/version.hpp>

#include "compare/markup.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

constexpr std::string_view page_start = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 Helvetica, Arial, sans-serif; color: #222; background: #fff; max-width: 1240px;
       margin: 2em auto; padding: 0 1em; overflow-wrap: break-word; }
h2 { margin-top: 2em; border-bottom: 1px solid #ccc; }
a { color: #0072b2; }
nav a { margin-right: 1em; display: inline-block; max-width: 100%; }
figure { margin: 1.5em 0; }
figcaption { font-size: 13px; }
footer { margin-top: 2em; }
.wide { overflow: auto; max-height: 95vh; }
.wide svg { display: block; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 10px; text-align: right; max-width: 20em; }
td { white-space: nowrap; }
th:first-child, .words { text-align: left; }
td.words { white-space: normal; max-width: 32em; }
tbody th { font-weight: normal; min-width: 7em; }
thead th { border-bottom: 1px solid #222; vertical-align: bottom; }
tbody tr:nth-child(even) { background: #f3f3f3; }
.best { font-weight: bold; background: #d1e5f0; }
.row { display: flex; flex-wrap: wrap; gap: 0 1em; }
.row figure { margin: 0.7em 0; max-width: 100%; }
@media print { .wide { overflow: visible; max-height: none; } svg { max-width: 100%; height: auto; }
               nav, figcaption { display: none; } }
</style>
)";

std::string element(std::string_view tag, std::string_view text, std::string_view attributes = {}) {
  return concat('<', tag, attributes, '>', comparison::escaped(text), "</", tag, ">\n");
}

std::string data_address(std::string_view svg) {
  constexpr std::string_view reserved = "%#&\"<>\n";
  constexpr std::string_view hex = "0123456789ABCDEF";
  std::string address = "data:image/svg+xml;charset=utf-8,";
  for (const char c : svg) {
    if (reserved.find(c) == std::string_view::npos) {
      address += c;
    } else {
      address += {'%', hex[c / 16], hex[c % 16]};
    }
  }
  return address;
}

std::string file_stem(std::string_view name) {
  std::string stem;
  for (const char c : lower_case(name.substr(0, 80))) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      stem += c;
    } else if (!stem.ends_with('-')) {
      stem += '-';
    }
  }
  return stem;
}

}  // namespace

std::string new_file_stem(std::string_view subject, std::span<const std::string> taken) {
  const std::string first = file_stem(subject);
  std::string stem = first;
  for (int k = 2; has_name(taken, stem); ++k) stem = concat(first, '-', k);
  return stem;
}

void page::section(std::string_view title, std::string_view link) {
  links_ += element("a", link, concat(" href=\"#s", ++sections_, '"'));
  body_ += element("h2", title, concat(" id=\"s", sections_, '"'));
}

void page::paragraph(std::string_view text) { body_ += element("p", text); }

void page::list(const std::vector<std::string>& items) {
  body_ += "<ul>\n";
  for (const std::string& item : items) body_ += element("li", item);
  body_ += "</ul>\n";
}

void page::table(std::span<const std::string> header, const std::vector<std::vector<page_cell>>& rows) {
  const auto class_of = [](const page_cell& cell) {
    if (cell.is_best) return " class=\"best\"";
    return cell.is_words ? " class=\"words\"" : "";
  };
  body_ += "<div class=\"wide\"><table>\n<thead><tr>";
  for (std::size_t k = 0; k < header.size(); ++k) {
    body_ += element("th", header[k],
                     class_of({.text = "", .is_words = !rows.empty() && k < rows[0].size() && rows[0][k].is_words}));
  }
  body_ += "</tr></thead>\n<tbody>\n";
  for (const std::vector<page_cell>& row : rows) {
    body_ += "<tr>" + element("th", row.front().text);
    for (const page_cell& cell : std::span(row).subspan(1)) body_ += element("td", cell.text, class_of(cell));
    body_ += "</tr>\n";
  }
  body_ += "</tbody></table></div>\n";
}

void page::plot(std::string_view subject, std::string svg) {
  std::string name = stems_.emplace_back(new_file_stem(subject, stems_)) + ".svg";
  body_ += concat("<figure><div class=\"wide\">", svg, "</div><figcaption><a download=\"", name, "\" href=\"",
                  data_address(svg), "\">Save as SVG</a></figcaption></figure>\n");
  plots_.push_back({std::move(name), std::move(svg)});
}

void page::plots_in_row(std::vector<named_text> plots) {
  body_ += "<div class=\"row\">\n";
  for (named_text& each : plots) plot(each.name, std::move(each.text));
  body_ += "</div>\n";
}

std::string page::html() const {
  return concat(page_start, element("title", title_), "</head>\n<body>\n", element("h1", title_), "<nav>", links_,
                "</nav>\n", body_, element("footer", concat("Made by multilabel ", version)), "</body>\n</html>\n");
}

}  // namespace multilabel::cli
