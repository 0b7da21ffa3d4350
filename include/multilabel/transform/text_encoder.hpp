#pragma once

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/options.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/transform/fitted_columns.hpp>

namespace multilabel {

/// Options of `text_encoder`.
struct text_encoder_options {
  /// Also count every five adjacent characters of a word. That finds stems, and the parts of compound words.
  bool character_grams = true;

  friend void list_options(auto& list, text_encoder_options& options) {
    list("character-grams", options.character_grams, detail::yes_or_no,
         "also count five adjacent characters of a word");
  }
};

namespace detail {

MULTILABEL_ENGINE fitted_columns fit_terms(const feature_view& x, const text_encoder_options& options,
                                           const context& run);

}  // namespace detail

/// Turns each text column into a sparse column for each of its terms, with tf-idf values: the tokens of the training
/// rows, and the pairs of tokens and the character grams that two of those rows have. Grams that always come together
/// share a column. The other columns come first, as they are. Every method that scales its features does this by
/// itself, with the default options.
class text_encoder {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit text_encoder(text_encoder_options options = {}) : options_(options) {}

  [[nodiscard]] const text_encoder_options& options() const { return options_; }

  template <class = void>
  [[nodiscard]] fitted_columns fit(const feature_view& x, const label_view& y, const context& run = {}) const {
    return detail::fit_terms(detail::telling_rows(x, y, run).first, options_, run);
  }

 private:
  text_encoder_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/columns/text_encoder_engine.hpp>
#endif
