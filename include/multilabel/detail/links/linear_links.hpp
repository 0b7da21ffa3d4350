#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/base/footprint.hpp>
#include <multilabel/detail/kernels/sigmoid.hpp>
#include <multilabel/detail/kernels/weight_table.hpp>
#include <multilabel/detail/links/link_set.hpp>

namespace multilabel::detail {

/// Logistic links on the same features, kept so that one pass over a row gives all their margins.
template <std::floating_point Scalar>
class linear_links final : public link_set {
 public:
  static constexpr std::string_view tag = sizeof(Scalar) == 4 ? "linear-links" : "linear-links-double";

  linear_links(weight_table<Scalar> table, std::vector<double> intercepts,
               std::vector<std::vector<Scalar>> extra_weights)
      : table_(std::move(table)), intercepts_(std::move(intercepts)), extra_weights_(std::move(extra_weights)) {
    expect_consistent(std::ssize(intercepts_) == size() && std::ssize(extra_weights_) == size(), "the number of links");
  }

  [[nodiscard]] Index size() const override { return table_.outputs(); }
  [[nodiscard]] Index features() const override { return table_.features(); }
  [[nodiscard]] Index extras(Index link) const override { return std::ssize(extra_weights_[link]); }
  /// So few that the margins of all links stay in the cache.
  [[nodiscard]] Index chunk_rows() const override { return size() > 256 ? 16 : 64; }

  [[nodiscard]] std::unique_ptr<link_scorer> scorer(const feature_view& x, const context& run) const override {
    return std::make_unique<linear_scorer>(*this, x, simd(run.instructions));
  }

  [[nodiscard]] std::vector<double> coefficients(Index link) const override {
    std::vector<double> all(features() + extras(link) + 1, intercepts_[link]);
    for (Index j = 0; j < features(); ++j) all[j] = table_(j, link);
    std::copy(extra_weights_[link].begin(), extra_weights_[link].end(), all.begin() + features());
    return all;
  }

  [[nodiscard]] const weight_table<Scalar>& table() const { return table_; }
  [[nodiscard]] const std::vector<double>& intercepts() const { return intercepts_; }
  [[nodiscard]] const std::vector<Scalar>& extra_weights(Index link) const { return extra_weights_[link]; }

  void save(writer& out) const override { write(out, *this); }
  [[nodiscard]] double heap_bytes() const override { return footprint(table_) + footprint(extra_weights_); }

  [[nodiscard]] auto fields() const { return std::tie(table_, intercepts_, extra_weights_); }

 private:
  class linear_scorer final : public link_scorer {
   public:
    linear_scorer(const linear_links& set, const feature_view& x, simd level)
        : set_(&set),
          level_(level),
          score_row_(set.table_, set.table_.starting_sums(set.intercepts_, background(x)), x, level) {}

    void load(Index begin, Index end) override {
      rows_ = end - begin;
      if (rows_ == 1) {
        loaded_ = score_row_(begin);
        return;
      }
      margins_.resize(set_->size() * rows_);
      loaded_ = margins_.data();
      for (Index i = 0; i < rows_; ++i) {
        const double* const row = score_row_(begin + i);
        for (Index k = 0, links = set_->size(); k < links; ++k) margins_[k * rows_ + i] = row[k];
      }
    }

    void score(Index first, std::span<const std::vector<Index>> inputs, const double* state, double* out,
               const context& /*run*/) override {
      const Index count = std::ssize(inputs);
      const double* const margins = loaded_ + first * rows_;
      if (std::all_of(inputs.begin(), inputs.end(), [](const auto& columns) { return columns.empty(); })) {
        sigmoid(margins, count * rows_, out, level_);
        return;
      }
      for (Index k = 0; k < count; ++k) {
        const std::span<const Index> columns = inputs[k];
        const Scalar* const weights = set_->extra_weights_[first + k].data();
        level_.for_each<double>(rows_, [=, rows = rows_]<class V>(Index i, V) {
          V sum = load_as<V>(margins + k * rows + i);
          for (std::size_t e = 0; e < columns.size(); ++e)
            sum += double{weights[e]} * load_as<V>(state + columns[e] * rows + i);
          store(out + k * rows + i, sum);
        });
      }
      sigmoid(out, count * rows_, out, level_);
    }

   private:
    const linear_links* set_;
    simd level_;
    row_scorer<Scalar> score_row_;
    Index rows_ = 0;
    std::vector<double> margins_;
    const double* loaded_ = nullptr;  // the margins of the loaded rows, link by link
  };

  weight_table<Scalar> table_;
  std::vector<double> intercepts_;
  std::vector<std::vector<Scalar>> extra_weights_;
};

}  // namespace multilabel::detail
