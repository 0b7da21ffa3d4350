#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/deploy/row_model.hpp>
#include <multilabel/detail/views/sparse_objects.hpp>

namespace multilabel {
namespace detail {

/// `layouts` gains what it lacks for this model. The model and `layouts` must outlive the result.
MULTILABEL_ENGINE row_entry make_row_entry(const model_ref& model, const signature& columns, bool is_sparse,
                                           shared_layouts& layouts, const context& run);

/// Throws `invalid_input` unless every cell is finite or missing, and every nominal one a category.
MULTILABEL_ENGINE void check_single_row(const feature_row& row, const schema& features, bool has_categories);

}  // namespace detail

/// Predicts one row at a time, for a service that cannot wait for a batch. Linear models, rules and trees allocate
/// nothing for a row, nor do the transformers, ensembles and decision rules around them. Any other part is asked by its
/// `predict`.
///
/// It holds scratch space, so each thread needs its own. A copy shares the model, and may be made while the original
/// is in use.
template <multilabel_model Model>
  requires detail::has_schemas<Model>
class row_predictor {
 public:
  /// `instructions` are those of `context`.
  explicit row_predictor(Model model, instruction_set instructions = instruction_set::automatic)
      : row_predictor(std::make_shared<shared>(std::move(model), instructions)) {}

  /// Shares the model, and has its own scratch space.
  row_predictor(const row_predictor& other) : row_predictor(other.shared_) {}
  /// Takes over the model and the scratch space.
  row_predictor(row_predictor&&) noexcept = default;
  /// Takes over the model and the scratch space.
  row_predictor& operator=(row_predictor&&) noexcept = default;
  ~row_predictor() = default;

  /// Shares the model, and has its own scratch space.
  row_predictor& operator=(const row_predictor& other) {
    if (this != &other) *this = row_predictor(other);
    return *this;
  }

  /// The model that it predicts with.
  [[nodiscard]] const Model& model() const { return shared_->model; }

  /// Writes the prediction for `row`, which has the model's features in order, into `out`, which is resized only if it
  /// is not 1 x Q. A nominal cell is the position of its category, and NaN is a missing cell.
  void predict_into(std::span<const double> row, prediction& out) { predict_into(row, {}, out); }

  /// The same for floats.
  void predict_into(std::span<const float> row, prediction& out) {
    check_size(std::ssize(row));
    std::copy(row.begin(), row.end(), values_.begin());
    predict_into(std::span<const double>(values_).first(row.size()), out);
  }

  /// The same for a dense or sparse vector of Eigen.
  template <detail::eigen_object Row>
    requires(Row::IsVectorAtCompileTime != 0)
  void predict_into(const Row& row, prediction& out) {
    check_size(row.size());
    if constexpr (detail::sparse_object<Row>) {
      check_texts(0);
      const std::size_t count = detail::copy_sparse_row(row, columns_.data(), values_.data());
      predict_cells({std::span(values_).first(count), columns_.data()}, sparse_, out);
    } else {
      using target = Eigen::Matrix<double, Row::RowsAtCompileTime, Row::ColsAtCompileTime>;
      Eigen::Map<target>(values_.data(), row.size()) = detail::cells_as<double>(row).matrix();
      predict_into(std::span<const double>(values_).first(row.size()), out);
    }
  }

  /// For a model with text columns: `texts` has one for each, in order, and `row` the cells of all other columns.
  void predict_into(std::span<const double> row, std::span<const std::string_view> texts, prediction& out) {
    check_texts(std::ssize(texts));
    check_size(std::ssize(row));
    if (texts.empty()) {
      predict_cells({row}, dense_, out);
      return;
    }
    const schema& features = shared_->columns.features;
    std::vector<std::string>& kept = *dense_.texts;
    for (Index j = 0, t = 0; j < features.size(); ++j) {
      values_[j] = features.is_text(j) ? static_cast<double>(t) : row[j - t];
      if (!features.is_text(j)) continue;
      kept[t] = texts[t];
      ++t;
    }
    predict_cells({std::span(values_).first(features.size())}, dense_, out);
  }

  /// For a model whose one feature is a text.
  void predict_into(std::string_view text, prediction& out) { predict_into({}, std::span(&text, 1), out); }

 private:
  /// Nothing in it changes once the first predictor is made.
  struct shared {
    shared(Model held, instruction_set instructions)
        : model(std::move(held)),
          columns{model.feature_schema(), model.label_schema()},
          run{.threads = 1, .instructions = instructions} {}

    Model model;
    detail::signature columns;
    context run;
    detail::shared_layouts layouts;
  };

  explicit row_predictor(std::shared_ptr<shared> all)
      : shared_(std::move(all)),
        has_nominal_(detail::has_nominal(shared_->columns.features)),
        values_(shared_->columns.features.size() + 1),
        columns_(values_.size()),
        dense_(entry(false)),
        sparse_(entry(true)) {}

  [[nodiscard]] detail::row_entry entry(bool is_sparse) const {
    return detail::make_row_entry(detail::model_ref::of(shared_->model), shared_->columns, is_sparse, shared_->layouts,
                                  shared_->run);
  }

  void check_texts(Index count) const {
    if (count == std::ssize(*dense_.texts)) return;
    detail::fail<invalid_input>("features: the row has ", count, " texts but the model was trained on ",
                                dense_.texts->size(), "; call predict_into(row, texts, out)");
  }

  void check_size(Index cells) const {
    const Index wanted = shared_->columns.features.size() - std::ssize(*dense_.texts);
    if (cells == wanted) return;
    detail::fail<invalid_input>("features: the row has ", cells, " cells but the model was trained on ", wanted,
                                dense_.texts->empty() ? "" : " beside its texts");
  }

  void predict_cells(const detail::feature_row& cells, detail::row_entry& route, prediction& out) {
    detail::check_single_row(cells, shared_->columns.features, has_nominal_);
    out.scores.resize(1, shared_->columns.labels.size());
    out.labels.resize(1, shared_->columns.labels.size());
    route.slot->row = cells;
    route.model->predict(out.scores.data(), out.labels.data());
  }

  std::shared_ptr<shared> shared_;
  bool has_nominal_;
  std::vector<double> values_;
  std::vector<int> columns_;
  detail::row_entry dense_;
  detail::row_entry sparse_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/deploy/row_predictor_engine.hpp>
#endif
