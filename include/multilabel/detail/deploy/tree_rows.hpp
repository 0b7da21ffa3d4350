#pragma once

#include <cmath>
#include <vector>

#include <multilabel/detail/deploy/row_model.hpp>
#include <multilabel/detail/deploy/tree_walk.hpp>
#include <multilabel/detail/trees/fitted_boosting.hpp>
#include <multilabel/detail/trees/fitted_forest.hpp>

/// Trees on one row. They add in the order of the batches, and so give the same bits.
namespace multilabel::detail {

/// Finds the leaves of the row in a view.
template <class = void>
class leaf_finder {
 public:
  leaf_finder(const tree_inputs& inputs, const tree_walk<>& walk, feature_view x)
      : inputs_(&inputs),
        walk_(&walk),
        x_(std::move(x)),
        reader_(x_),
        values_(3 * inputs.size()),
        leaves_(walk.depths.size() * tree_walk<>::together) {}

  /// One for each tree, by its number among all leaves.
  std::span<int> operator()() {
    double* const both = values_.data() + inputs_->size();
    inputs_->read(reader_.stored(0), background(x_), values_.data());
    tree_walk<>::spread(values_.data(), inputs_->size(), both);
    walk_->find_leaves(both, leaves_.data());
    return std::span(leaves_).first(walk_->roots.size());
  }

 private:
  const tree_inputs* inputs_;
  const tree_walk<>* walk_;
  feature_view x_;
  row_reader reader_;
  std::vector<double> values_;
  std::vector<int> leaves_;
};

/// The walk of boosted trees, and the steps of all their leaves, each padded to whole packs.
template <class = void>
struct boosting_layout {
  explicit boosting_layout(const fitted_boosting& fitted)
      : walk(fitted.trees),
        width(round_up(std::ssize(fitted.start), wide_pack<float>::size)),
        steps(walk.first_leaves.back() * width) {
    const Index labels = std::ssize(fitted.start);
    float* to = steps.data();
    for (const boosted_tree& tree : fitted.trees) {
      for (Index leaf = 0; leaf < tree.shape.leaves(); ++leaf, to += width) {
        std::copy_n(tree.steps.data() + leaf * labels, labels, to);
      }
    }
  }

  tree_walk<> walk;
  Index width;
  aligned_vector<float> steps;
};

template <class = void>
class boosting_row final : public row_model {
 public:
  boosting_row(const fitted_boosting& fitted, const boosting_layout<>& layout, const feature_view& x)
      : fitted_(&fitted), layout_(&layout), find_leaves_(fitted.inputs, layout.walk, x), sums_(layout.width) {}

  void predict(double* scores, int* labels) override {
    const std::span<const int> leaves = find_leaves_();
    std::copy(fitted_->start.begin(), fitted_->start.end(), sums_.begin());
    simd::fastest().run<float>(
        [leaves, steps = layout_->steps.data(), width = layout_->width, sums = sums_.data()]<class Pack>(Pack) {
          constexpr Index most_packs = 4;
          for (Index first = 0; first < width; first += most_packs * Pack::size) {
            with_constant<most_packs>((width - first) / Pack::size, [&](auto packs) {
              add_steps<Pack, packs>(leaves, steps + first, width, sums + first);
            });
          }
        });
    const Index count = std::ssize(fitted_->start);
    for (Index j = 0; j < count; ++j) scores[j] = 1 / (1 + std::exp(-double{sums_[j]}));
    mark_likely(scores, count, labels);
  }

 private:
  template <a_pack Pack, Index Packs>
  MULTILABEL_KERNEL static void add_steps(std::span<const int> leaves, const float* steps, Index width, float* sums) {
    std::array<Pack, Packs> held{};
#pragma GCC unroll 4
    for (Index p = 0; p < Packs; ++p) held[p] = load_as<Pack>(sums + p * Pack::size);
    for (const int leaf : leaves) {
#pragma GCC unroll 4
      for (Index p = 0; p < Packs; ++p) held[p] += load_as<Pack>(steps + leaf * width + p * Pack::size);
    }
#pragma GCC unroll 4
    for (Index p = 0; p < Packs; ++p) store(sums + p * Pack::size, held[p]);
  }

  const fitted_boosting* fitted_;
  const boosting_layout<>* layout_;
  leaf_finder<> find_leaves_;
  std::vector<float> sums_;
};

template <class = void>
class forest_row final : public row_model {
 public:
  forest_row(const fitted_forest& fitted, const tree_walk<>& walk, const feature_view& x)
      : fitted_(&fitted), walk_(&walk), find_leaves_(fitted.inputs(), walk, x), sums_(fitted.width() + 2) {}

  void predict(double* scores, int* labels) override {
    const std::span<const int> leaves = find_leaves_();
    std::fill(sums_.begin(), sums_.end(), 0.0);
    for (Index t = 0; t < fitted_->trees(); ++t) fitted_->add_leaf(t, leaves[t] - walk_->first_leaves[t], sums_.data());
    for (Index j = 0; j < fitted_->labels(); ++j) scores[j] = fitted_->score(sums_.data(), j);
    mark_likely(scores, fitted_->labels(), labels);
  }

 private:
  const fitted_forest* fitted_;
  const tree_walk<>* walk_;
  leaf_finder<> find_leaves_;
  std::vector<double> sums_;
};

}  // namespace multilabel::detail
