#pragma once

#include <concepts>
#include <memory>
#include <string_view>
#include <utility>

#include <multilabel/core/ranked_labels.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/detail/models/model_parts.hpp>

namespace multilabel {
namespace detail {

class erased_model {
 public:
  virtual ~erased_model() = default;
  [[nodiscard]] virtual prediction predict(const feature_view& x, const signature& columns,
                                           const context& run) const = 0;
  [[nodiscard]] virtual ranked_labels predict_top(const feature_view& x, Index k, const signature& columns,
                                                  const context& run) const = 0;
  [[nodiscard]] virtual bool ranks_natively() const = 0;
  [[nodiscard]] virtual std::string_view kind() const = 0;
  [[nodiscard]] virtual double heap_bytes() const = 0;
  [[nodiscard]] virtual model_ref ref() const = 0;
  virtual void save(writer& out) const = 0;
};

template <class Model>
class held_model final : public erased_model {
 public:
  explicit held_model(Model model) : model_(std::move(model)) {}

  [[nodiscard]] const Model& model() const { return model_; }

  [[nodiscard]] prediction predict(const feature_view& x, const signature& columns, const context& run) const override {
    return checked_prediction(model_, has_schemas<Model> ? x : conform(x, columns.features, run), columns.labels.size(),
                              run);
  }

  [[nodiscard]] ranked_labels predict_top(const feature_view& x, Index k, const signature& columns,
                                          const context& run) const override {
    const feature_view rows = conform(x, columns.features, run);
    if constexpr (top_k_model<Model>) {
      return model_.predict_top(rows, k, run);
    } else {
      return rank_in_batches(
          [&](const feature_view& batch, const context& inner) { return predict(batch, columns, inner); }, rows,
          columns.labels.size(), k, run);
    }
  }

  [[nodiscard]] bool ranks_natively() const override { return multilabel::ranks_natively(model_); }

  [[nodiscard]] std::string_view kind() const override {
    if constexpr (tagged<Model>) {
      return Model::tag;
    } else {
      return {};
    }
  }

  [[nodiscard]] double heap_bytes() const override { return footprint(model_); }
  [[nodiscard]] model_ref ref() const override { return model_ref::of(model_); }

  void save([[maybe_unused]] writer& out) const override {
    if constexpr (savable<Model>) {
      write(out, model_);
    } else {
      fail<file_error>(
          "the model cannot be saved: give each part of your own a tag, save(std::ostream&) and "
          "load(std::istream&)");
    }
  }

 private:
  Model model_;
};

/// `multilabel_model` without copying: asking whether a holder of an `any_model` can be copied leads back here.
template <class Model>
concept predicts = requires(const Model& model, const feature_view& x, const context& run) {
  { model.predict(x, run) } -> std::same_as<prediction>;
};

}  // namespace detail

/// A model of any type. Copies are cheap. It is saved as the model inside is, so `load<Model>` and `load_any` open the
/// same files; saving throws `file_error` if that model cannot be saved.
class any_model : public detail::model_base {
 public:
  /// From a model that knows its columns, as all built-in ones do.
  template <class Model>
    requires(!std::same_as<Model, any_model>) && detail::predicts<Model> && detail::has_schemas<Model>
  any_model(Model model)  // NOLINT(*-explicit-*): a model can be passed for an any_model
      : model_base({model.feature_schema(), model.label_schema()}),
        held_(std::make_shared<const detail::held_model<Model>>(std::move(model))) {}

  /// From any model, with the columns that it was trained on.
  template <detail::predicts Model>
  any_model(Model model, schema features, schema labels)
      : model_base({std::move(features), std::move(labels)}),
        held_(std::make_shared<const detail::held_model<Model>>(std::move(model))) {}

  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return held_->predict(x, columns(), run);
  }

  /// As `multilabel::predict_top` of the model inside.
  [[nodiscard]] ranked_labels predict_top(const feature_view& x, Index k, const context& run = {}) const {
    return held_->predict_top(x, k, columns(), run);
  }

  [[nodiscard]] bool ranks_natively() const { return held_->ranks_natively(); }

  /// The tag of the model inside, such as "pcc-fs"; empty if it has none.
  [[nodiscard]] std::string_view kind() const { return held_->kind(); }

  /// The model inside if it is a `Model`, else null. It lives as long as this object or a copy does.
  template <class Model>
  [[nodiscard]] const Model* get_if() const {
    const auto* const held = dynamic_cast<const detail::held_model<Model>*>(held_.get());
    return held == nullptr ? nullptr : &held->model();
  }

 private:
  friend detail::access;

  void show(detail::model_parts& to) const { to.model(held_->ref()); }

  [[nodiscard]] const detail::erased_model& held() const { return *held_; }
  [[nodiscard]] double heap_bytes() const { return held_->heap_bytes(); }

  std::shared_ptr<const detail::erased_model> held_;
};

namespace detail {

struct model_loader {
  any_model (*read)(reader& in);
};

template <>
struct codec<any_model> {
  static void write(writer& out, const any_model& model) { access::held(model).save(out); }

  static any_model read(reader& in) {
    if (in.loader() == nullptr) fail<file_error>("a model of an unstated type is opened by load_any, in registry.hpp");
    return in.nested([&] { return in.loader()->read(in); });
  }
};

}  // namespace detail
}  // namespace multilabel
