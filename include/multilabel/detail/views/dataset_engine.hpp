#pragma once

#include <memory>
#include <span>
#include <utility>

#include <multilabel/core/dataset.hpp>

namespace multilabel {

MULTILABEL_ENGINE dataset::dataset(detail::labelled_rows rest, feature_view features)
    : features_(std::move(features)),
      known_labels_(detail::access::with(rest.labels, detail::row_details{})),
      rest_(std::make_shared<const detail::labelled_rows>(std::move(rest))) {
  if (rows() != known_labels_.rows()) {
    detail::fail<invalid_input>("the features have ", rows(), " rows but the labels have ", known_labels_.rows());
  }
}

MULTILABEL_ENGINE dataset dataset::selected(std::span<const Index> chosen) const {
  detail::labelled_rows rest{rest_->labels.select_rows(chosen), id_name(), detail::select_values(ids(), chosen)};
  if (rest.labels.has_unknown()) rest.objection = rest_->objection;
  for (const kept_column& each : kept()) rest.kept.push_back({each.name, detail::select_values(each.cells, chosen)});
  return {std::move(rest), features_.select_rows(chosen)};
}

}  // namespace multilabel
