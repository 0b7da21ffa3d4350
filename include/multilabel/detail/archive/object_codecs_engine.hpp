#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include <multilabel/detail/archive/object_codecs.hpp>

namespace multilabel::detail {

/// How a saved schema begins. From `first_schema_reference` on, it is one that came before.
enum schema_form : std::uint8_t { bare_feature_schema, bare_label_schema, named_schema, first_schema_reference };

MULTILABEL_ENGINE void codec<schema>::write(writer& out, const schema& columns) {
  if (!columns.has_names()) {
    out.count(columns.stem_ == 'y' ? bare_label_schema : bare_feature_schema);
    out.count(columns.size());
    return;
  }
  std::vector<schema>& seen = out.schemas();
  const auto meanings_of = [](const schema& any) { return any.meanings_ ? *any.meanings_ : cell_meanings{}; };
  const cell_meanings meanings = meanings_of(columns);
  const auto is_same = [&](const schema& other) { return other == columns && meanings_of(other) == meanings; };
  if (const auto known = std::find_if(seen.begin(), seen.end(), is_same); known != seen.end()) {
    out.count(first_schema_reference + (known - seen.begin()));
    return;
  }
  seen.push_back(columns);
  out.count(named_schema);
  detail::write(out, *columns.columns_);
  codec<added_field<3, cell_meanings>>::write(out, {&meanings});
  std::vector<column_kind> kinds;  // up to the last that is not plain
  for (Index j = 0; j < columns.size(); ++j) {
    if (columns.kind(j) == column_kind::plain) continue;
    kinds.resize(j + 1);
    kinds[j] = columns.kind(j);
  }
  codec<added_field<4, std::vector<column_kind>>>::write(out, {&kinds});
}

MULTILABEL_ENGINE schema codec<schema>::read(reader& in) {
  const std::uint64_t kind = in.count();
  std::vector<schema>& seen = in.schemas();
  if (kind >= first_schema_reference) {
    expect_consistent(kind - first_schema_reference < seen.size(), "a schema is unknown");
    return seen[kind - first_schema_reference];
  }
  if (kind != named_schema) {
    return access::make<schema>(Index{detail::read<std::uint32_t>(in)}, kind == bare_label_schema ? 'y' : 'x');
  }
  auto listed = detail::read<std::vector<column>>(in);
  cell_meanings meanings = codec<added_field<3, cell_meanings>>::read(in);
  const std::vector<column_kind> kinds = codec<added_field<4, std::vector<column_kind>>>::read(in);
  for (std::size_t j = 0; j < kinds.size(); ++j) {
    expect_consistent(j < listed.size() && kinds[j] <= column_kind::term, "the kind of a column");
    listed[j].kind = kinds[j];
  }
  const schema columns(std::move(listed));
  return seen.emplace_back(columns.with(std::make_shared<const cell_meanings>(std::move(meanings))));
}

}  // namespace multilabel::detail
