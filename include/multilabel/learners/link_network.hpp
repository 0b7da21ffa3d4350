#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/links/link_wiring.hpp>

namespace multilabel {

/// The binary models inside a multi-label model. Each is a link: it reads the scaled features, and then the outputs of
/// some other links, its inputs. Links count from 0. Copies are cheap.
class fitted_links {
 public:
  /// The number of links.
  [[nodiscard]] Index size() const { return set_->size(); }
  /// The features that every link reads.
  [[nodiscard]] Index feature_count() const { return set_->features(); }

  /// Whether the links are logistic regressions, whose log odds are
  /// intercept + weights · features + input_weights · inputs. If not, asking for those throws `invalid_input`.
  MULTILABEL_ENGINE [[nodiscard]] bool is_linear() const;
  /// The weight of each feature. Those are the output columns of the model's scaler or selection, which need not be the
  /// columns of the data.
  MULTILABEL_ENGINE [[nodiscard]] Eigen::VectorXd weights(Index link) const;
  /// The weight of each of the link's inputs.
  MULTILABEL_ENGINE [[nodiscard]] Eigen::VectorXd input_weights(Index link) const;
  /// The link's log odds where all features and inputs are 0.
  MULTILABEL_ENGINE [[nodiscard]] double intercept(Index link) const;

 protected:
  explicit fitted_links(std::shared_ptr<const detail::link_set> set) : set_(std::move(set)) {}

 private:
  friend detail::access;

  std::shared_ptr<const detail::link_set> set_;
};

/// Links with their wiring: the model of binary relevance and of every chain.
class link_network : public fitted_links {
 public:
  /// The earlier links whose outputs `link` reads, in the order of its `input_weights`.
  MULTILABEL_ENGINE [[nodiscard]] std::span<const Index> inputs(Index link) const;
  /// The links whose probabilities are the model's scores; in a chain, the last link of each label.
  [[nodiscard]] std::span<const Index> outputs() const { return wiring_->outputs; }
  /// Whether a link's output is its decision, 1 from a probability of 0.5 on and else 0, or the probability itself.
  [[nodiscard]] bool feeds_decisions() const { return wiring_->feeds_decisions; }

  /// The probability of every link, a column each. `x` are the features as the links see them: after the model's
  /// scaler, and its selection if it has one.
  MULTILABEL_ENGINE [[nodiscard]] Eigen::MatrixXd probabilities(const feature_view& x, const context& run = {}) const;

 private:
  friend detail::access;

  explicit link_network(std::shared_ptr<const detail::link_wiring> wiring)
      : fitted_links(wiring->set), wiring_(std::move(wiring)) {}

  [[nodiscard]] const detail::link_wiring& wiring() const { return *wiring_; }
  MULTILABEL_ENGINE [[nodiscard]] double heap_bytes() const;

  std::shared_ptr<const detail::link_wiring> wiring_;
};

namespace detail {

/// The network of `wiring`, whose waves it finds. Throws `file_error` if the parts do not fit each other.
MULTILABEL_ENGINE link_network wire(link_wiring wiring);

/// `set`, in which no link reads another and each is an output.
MULTILABEL_ENGINE link_network side_by_side(std::shared_ptr<const link_set> set);

/// The scores of `network` for the features `x`, a column for each of its outputs.
MULTILABEL_ENGINE Eigen::MatrixXd output_scores(const link_network& network, const feature_view& x, const context& run);

/// A network is saved as its links, their inputs, its outputs, and whether it feeds decisions.
MULTILABEL_ENGINE void write_network(writer& out, const link_network& network);
/// Reads what follows the links `set`.
MULTILABEL_ENGINE link_network read_network(reader& in, std::shared_ptr<const link_set> set);

}  // namespace detail
}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/links/link_network_engine.hpp>
#endif
