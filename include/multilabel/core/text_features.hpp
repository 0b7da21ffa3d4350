#pragma once

#include <string>
#include <utility>
#include <vector>

#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/base/engine.hpp>

namespace multilabel {
namespace detail {

MULTILABEL_ENGINE feature_view append_text(const feature_view& x, std::vector<std::string> texts, std::string name);

}  // namespace detail

/// The features of `x` and one more column, which holds a UTF-8 text for each row. It owns the texts.
template <class = void>
feature_view with_text(const feature_view& x, std::vector<std::string> texts, std::string name = "text") {
  return detail::append_text(x, std::move(texts), std::move(name));
}

/// Rows whose one feature is a UTF-8 text.
template <class = void>
feature_view text_features(std::vector<std::string> texts, std::string name = "text") {
  const feature_view none(Eigen::MatrixXd(std::ssize(texts), 0));
  return detail::append_text(none, std::move(texts), std::move(name));
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/views/text_features_engine.hpp>
#endif
