#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/text/text_columns.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel::detail {

/// Brings scaled numbers to rows of about length 1, for which the tree's costs and pruning are made. A cell becomes
/// (x - origin) factor. If under a tenth of the cells are in use, as with counts of words, the factor is a column's
/// idf and each row is then scaled to length 1. Else the columns that most rows use are centred, and one factor serves.
template <class = void>
struct unit_rows {
  std::vector<double> origins = {};
  std::vector<double> factors = {};
  bool scales_each_row = false;

  /// `x` was made of so many `features`. A nominal one counts as one cell, however many columns its categories have.
  static unit_rows of(const feature_view& x, Index features, const label_view& y) {
    const std::span<const double> unstored = background(x);
    const auto common = [&](Index j) { return unstored.empty() ? 0 : unstored[j]; };
    // Weighted sums of the powers 0, 1 and 2 of the cells that differ from the common value.
    std::vector<std::array<double, 3>> sums(x.cols());
    double rows = 0;
    double cells = 0;
    row_reader reader(x);
    for (Index i = 0; i < x.rows(); ++i) {
      const double weight = y.weight(i);
      rows += weight;
      reader.stored(i).for_each([&](Index j, double value) {
        value -= common(j);
        if (value == 0) return;
        sums[j] = {sums[j][0] + weight, sums[j][1] + weight * value, sums[j][2] + weight * value * value};
        cells += weight;
      });
    }
    unit_rows made{.scales_each_row = cells < 0.1 * rows * static_cast<double>(std::min(features, x.cols()))};
    double square = 0;
    for (Index j = 0; j < x.cols(); ++j) {
      const double shift = !made.scales_each_row && 2 * sums[j][0] > rows ? sums[j][1] / rows : 0;
      made.origins.push_back(common(j) + shift);
      made.factors.push_back(x.schema().kind(j) == column_kind::term ? 1 : 1 + std::log((1 + rows) / (1 + sums[j][0])));
      square += sums[j][2] / rows - shift * shift;
    }
    if (!made.scales_each_row) made.factors.assign(x.cols(), square > 1e-24 ? 1 / std::sqrt(square) : 1);
    return made;
  }

  [[nodiscard]] auto fields() const { return std::tie(origins, factors, scales_each_row); }
};

/// The rows that a label tree sees: the numbers and categories, and then the terms of each text.
template <class = void>
class node_inputs {
 public:
  /// Fits to `x`, whose rows `encoded` gets.
  node_inputs(const feature_view& x, const label_view& y, scaling kind, bool has_grams, float_rows& encoded,
              const context& run) {
    std::vector<float_rows> terms;
    text_ = text_columns<>(x, has_grams, terms, run);
    if (const feature_view others = without_text(x); others.cols() > 0) {
      scaler_ = fit_input(others, kind, run, y.weights());
      require_memory(run, area(scaler_->output_schema().size(), 100), "the summary of each feature",
                     "use fewer features");
      numbers_ = unit_rows<>::of(scaler_->transform(others, run), others.cols(), y);
    } else if (terms.size() == 1) {
      encoded = std::move(terms[0]);
      return;
    }
    const bound source(*this, x, run);
    double cells = source.number_cells();
    for (const float_rows& part : terms) cells += static_cast<double>(part.cells.size());
    require_memory(run, (terms.empty() ? 1 : 2) * cells * sizeof(float_cell), "the tree's copy of the rows",
                   "use fewer rows");
    encoded.cells.reserve(static_cast<std::size_t>(cells));
    row_buffer buffer;
    for (Index i = 0; i < x.rows(); ++i) {
      source.add_numbers(i, buffer, encoded.cells);
      Index first = number_count();
      for (std::size_t k = 0; k < terms.size(); first += text_.vocabularies()[k++].size()) {
        for (const auto [term, value] : terms[k][i]) encoded.cells.push_back({static_cast<int>(first + term), value});
      }
      encoded.end_row();
    }
  }

  [[nodiscard]] Index columns() const { return number_count() + text_.size(); }

  [[nodiscard]] std::string name(const schema& features, Index column) const {
    if (column >= number_count() || !scaler_) return text_.describe(features, column - number_count()).second;
    return scaler_->output_schema().name(column);
  }

  /// For each label a row whose every text is the label's name, by increasing column; no rows without such names.
  [[nodiscard]] float_rows rows_of_names(const schema& labels, const context& run) const {
    float_rows names;
    for (Index j = 0; !text_.empty() && labels.has_names() && j < labels.size(); ++j) {
      std::string words = labels.name(j);
      std::replace_if(words.begin(), words.end(), [](char c) { return c == '-' || c == '_'; }, ' ');
      Index first = number_count();
      for (const vocabulary<>& each : text_.vocabularies()) {
        each.encode(words, static_cast<int>(first), names.cells, run);
        first += each.size();
      }
      names.end_row();
    }
    return names;
  }

  /// For a model's constructor.
  void expect_fit(const schema& features) const {
    text_.expect_fit(features);
    const schema others = features.has_text() ? features.select(columns_where_text(features, false)) : features;
    if (scaler_)
      expect_consistent(scaler_->input_schema().size() == others.size() && !scaler_->input_schema().has_text(),
                        "the scaler of a label tree");
    expect_consistent(number_count() == (scaler_ ? scaler_->output_schema().size() : 0) &&
                          std::ssize(numbers_.factors) == number_count() && std::in_range<int>(columns()),
                      "the inputs of a label tree");
  }

  /// Reads features that have the columns of the training rows, from any number of threads. `inputs` must outlive it.
  class bound {
   public:
    bound(const node_inputs& inputs, const feature_view& x, const context& run) : inputs_(&inputs), x_(x) {
      if (!inputs.scaler_) return;
      scaled_ = inputs.scaler_->transform(without_text(x), run);
      const std::span<const double> unstored = background(*scaled_);
      for (int j = 0; j < std::ssize(unstored); ++j) {
        if (unstored[j] != inputs.numbers_.origins[j]) shifted_.push_back(j);
      }
    }

    /// Sets `cells` to row `i`, by increasing column.
    void read(Index i, row_buffer& buffer, std::vector<float_cell>& cells, const context& run) const {
      cells.clear();
      add_numbers(i, buffer, cells);
      if (inputs_->text_.empty()) return;
      inputs_->text_.encode(x_, data_of(x_).source->read(i, buffer), inputs_->number_count(), cells, run);
    }

    /// At most how many cells the numbers of all rows give.
    [[nodiscard]] double number_cells() const {
      return scaled_ ? data_of(*scaled_).stored + area(x_.rows(), std::ssize(shifted_)) : 0;
    }

    void add_numbers(Index i, row_buffer& buffer, std::vector<float_cell>& cells) const {
      if (!scaled_) return;
      const unit_rows<>& numbers = inputs_->numbers_;
      const std::size_t begin = cells.size();
      const auto add = [&](Index j, double value) {
        constexpr double largest = 1e15;  // whose square a float holds
        const double cell = std::clamp((value - numbers.origins[j]) * numbers.factors[j], -largest, largest);
        if (cell != 0) cells.push_back({static_cast<int>(j), static_cast<float>(cell)});
      };
      auto next = shifted_.begin();
      const auto add_unstored_before = [&](Index j) {
        for (; next != shifted_.end() && *next <= j; ++next) {
          if (*next < j) add(*next, background(*scaled_)[*next]);
        }
      };
      data_of(*scaled_).source->read(i, buffer).for_each([&](Index j, double value) {
        add_unstored_before(j);
        add(j, value);
      });
      add_unstored_before(scaled_->cols());
      if (numbers.scales_each_row) normalise(std::span(cells).subspan(begin));
    }

   private:
    const node_inputs* inputs_;
    feature_view x_;
    std::optional<feature_view> scaled_;
    std::vector<int> shifted_;  // the columns whose cells are not at the origin where a sparse row omits them
  };

 private:
  friend access;

  node_inputs(text_columns<> text, std::optional<fitted_columns> scaler, unit_rows<> numbers)
      : text_(std::move(text)), scaler_(std::move(scaler)), numbers_(std::move(numbers)) {}

  [[nodiscard]] auto fields() const { return std::tie(text_, scaler_, numbers_); }
  [[nodiscard]] Index number_count() const { return std::ssize(numbers_.origins); }

  text_columns<> text_;
  std::optional<fitted_columns> scaler_;
  unit_rows<> numbers_;
};

}  // namespace multilabel::detail
