#pragma once

#include <utility>
#include <variant>

#include <multilabel/compose/any_model.hpp>
#include <multilabel/compose/pipeline.hpp>
#include <multilabel/detail/base/words.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/transform/covariance_selector.hpp>

namespace multilabel {
namespace detail {

/// One of the fitted transformers `Kinds`, saved as that one is.
template <fitted_transformer... Kinds>
class fitted_one_of {
 public:
  explicit fitted_one_of(std::variant<Kinds...> fitted) : fitted_(std::move(fitted)) {}

  [[nodiscard]] feature_view transform(const feature_view& x, const context& run = {}) const {
    return std::visit([&](const auto& fitted) { return checked_transform(fitted, x, run); }, fitted_);
  }

  /// The transformer inside if it is a `Fitted`, which is one of the kinds; else null.
  template <class Fitted>
  [[nodiscard]] const Fitted* get_if() const {
    return std::get_if<Fitted>(&fitted_);
  }

 private:
  friend access;

  void show(model_parts& to) const {
    std::visit([&](const auto& fitted) { to.stage(fitted); }, fitted_);
  }

  [[nodiscard]] const std::variant<Kinds...>& held() const { return fitted_; }

  std::variant<Kinds...> fitted_;
};

template <fitted_transformer... Kinds>
struct codec<fitted_one_of<Kinds...>> {
  static void write(writer& out, const fitted_one_of<Kinds...>& stage) {
    std::visit([&](const auto& fitted) { detail::write(out, fitted); }, access::held(stage));
  }

  static fitted_one_of<Kinds...> read(reader& in) { return read_from<Kinds...>(in); }

 private:
  template <class First, class... Rest>
  static fitted_one_of<Kinds...> read_from(reader& in) {
    if (in.peek_tag() == First::tag) return fitted_one_of<Kinds...>(detail::read<First>(in));
    if constexpr (sizeof...(Rest) > 0) {
      return read_from<Rest...>(in);
    } else {
      fail<file_error>("the pipeline has a stage ", shown(in.peek_tag()),
                       " that is not built in; open it with load<Model>");
    }
  }
};

}  // namespace detail

/// Any built-in fitted transformer. It has `transform`, and `get_if<Fitted>()` as `any_model` has.
using any_stage = detail::fitted_one_of<fitted_columns, fitted_selection>;

/// A pipeline as `load_any` opens it: `stage<0>()` is its first transformer, and `stage<1>()` is all the rest.
using any_pipeline_model = pipeline_model<any_stage, any_model>;

}  // namespace multilabel
