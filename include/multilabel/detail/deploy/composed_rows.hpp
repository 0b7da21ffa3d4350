#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include <multilabel/compose/decision.hpp>
#include <multilabel/compose/voting.hpp>
#include <multilabel/detail/columns/column_steps.hpp>
#include <multilabel/detail/decide/expected_set.hpp>
#include <multilabel/detail/decide/label_set_decoder.hpp>
#include <multilabel/detail/deploy/row_model.hpp>
#include <multilabel/transform/fitted_columns.hpp>

/// What stands around a model, on one row: transformers, votes, blends and decision rules.
namespace multilabel::detail {

/// Any model, by its own `predict`.
template <class = void>
class batch_row final : public row_model {
 public:
  batch_row(model_ref model, feature_view x, Index labels, const context& run)
      : model_(model), x_(std::move(x)), labels_(labels), run_(&run) {}

  void predict(double* scores, int* labels) override {
    const prediction result = model_.predict(model_.model, x_, labels_, *run_);
    std::copy_n(result.scores.data(), labels_, scores);
    std::copy_n(result.labels.data(), labels_, labels);
  }

 private:
  model_ref model_;
  feature_view x_;
  Index labels_;
  const context* run_;
};

/// Maps the row once, for all that read it.
template <class = void>
class row_stage {
 public:
  row_stage(const fitted_columns& columns, feature_view x, const context& run)
      : x_(std::move(x)), mapped_(data_of(columns.transform(x_, run))) {
    refuses_missing_ = data_of(x_).may_have_missing && !mapped_.may_have_missing && columns.fills().empty();
    const auto* const encoder = access::steps(columns).template find<one_hot_step>();
    const Index widest = encoder != nullptr ? encoder->outputs(x_.cols()) : x_.cols();
    for (int turn = 0; turn < 2; ++turn) {
      buffer_.values(widest);
      if (mapped_.background) buffer_.columns(widest);
    }
  }

  /// The row after each `advance`.
  [[nodiscard]] feature_view result() const {
    feature_data data = mapped_;
    data.source = slot_;
    return access::make<feature_view>(std::move(data));
  }

  void advance() {
    if (refuses_missing_) check_row(0, data_of(x_).source->read(0, buffer_), x_.schema(), false);
    slot_->row = mapped_.source->read(0, buffer_);
  }

 private:
  feature_view x_;
  feature_data mapped_;
  bool refuses_missing_ = false;
  row_buffer buffer_;
  std::shared_ptr<row_slot> slot_ = std::make_shared<row_slot>();
};

template <class = void>
class staged_row final : public row_model {
 public:
  staged_row(std::vector<row_stage<>> stages, std::unique_ptr<row_model> rest)
      : stages_(std::move(stages)), rest_(std::move(rest)) {}

  void predict(double* scores, int* labels) override {
    for (row_stage<>& stage : stages_) stage.advance();
    rest_->predict(scores, labels);
  }

 private:
  std::vector<row_stage<>> stages_;
  std::unique_ptr<row_model> rest_;
};

/// A member of a vote or a blend.
struct row_member {
  std::unique_ptr<row_model> model;
  /// The labels that it speaks on.
  std::vector<Index> labels = {};
  double weight = 1;
};

template <class = void>
class voted_row final : public row_model {
 public:
  voted_row(vote_rule rule, std::vector<row_member> members, Index labels)
      : rule_(rule), members_(std::move(members)), voters_(labels) {
    std::size_t most = 0;
    for (const row_member& member : members_) {
      for (const Index j : member.labels) ++voters_[j];
      most = std::max(most, member.labels.size());
    }
    scores_.resize(most);
    labels_.resize(most);
  }

  void predict(double* scores, int* labels) override {
    std::fill_n(scores, voters_.size(), 0.0);
    std::fill_n(labels, voters_.size(), 0);
    for (const row_member& member : members_) {
      member.model->predict(scores_.data(), labels_.data());
      for (std::size_t k = 0; k < member.labels.size(); ++k) {
        scores[member.labels[k]] += scores_[k];
        labels[member.labels[k]] += labels_[k];
      }
    }
    for (std::size_t j = 0; j < voters_.size(); ++j) {
      const double mean = scores[j] / std::max(1.0, voters_[j]);
      const double share = labels[j] / std::max(1.0, voters_[j]);
      scores[j] = rule_.vote() == voting::hard ? share : mean;
      labels[j] = (rule_.vote() == voting::soft ? mean : share) >= rule_.threshold() ? 1 : 0;
    }
  }

 private:
  vote_rule rule_;
  std::vector<row_member> members_;
  std::vector<double> voters_;
  std::vector<double> scores_;
  std::vector<int> labels_;
};

inline void check_row_scores(std::span<const double> scores, std::string_view reader) {
  for (std::size_t j = 0; j < scores.size(); ++j) {
    if (std::isnan(scores[j])) fail<invalid_input>(reader, ": the model's score of label ", j, " is NaN");
  }
}

template <class = void>
class blended_row final : public row_model {
 public:
  blended_row(std::vector<row_member> members, Index labels) : members_(std::move(members)), scores_(labels) {}

  void predict(double* scores, int* labels) override {
    std::fill_n(scores, scores_.size(), 0.0);
    for (const row_member& member : members_) {
      member.model->predict(scores_.data(), labels);
      check_row_scores(scores_, "blend");
      for (std::size_t j = 0; j < scores_.size(); ++j) {
        scores[j] = std::min(1.0, scores[j] + member.weight * std::clamp(scores_[j], 0.0, 1.0));
      }
    }
    mark_likely(scores, std::ssize(scores_), labels);
  }

 private:
  std::vector<row_member> members_;
  std::vector<double> scores_;
};

template <class = void>
class decided_row final : public row_model {
 public:
  decided_row(const opaque_decision& decision, std::unique_ptr<row_model> base, Index labels)
      : decision_(&decision),
        base_(std::move(base)),
        rule_(rule_of(decision)),
        order_(indices(labels)),
        scratch_(3 * labels + 2),
        search_(rule_ == decision_rule::f1) {
    // The largest set that is searched exactly brings the tables of the search to their full size.
    std::fill_n(scratch_.begin(), std::min<Index>(labels, 128), 1.0);
    if (takes_expectation()) search_.best_size(std::span(scratch_).first(labels));
  }

  void predict(double* scores, int* labels) override {
    base_->predict(scores, labels);
    check_row_scores({scores, order_.size()}, "decision");
    if (const label_set_decoder<>* const decoder = decoder_of(*decision_)) {
      const auto log_odds = [&](Index j) {
        const double p = std::clamp(scores[j], least_doubt, 1 - least_doubt);
        return std::log(p / (1 - p));
      };
      mark_set(decoder->best_labels(log_odds, scratch_), std::ssize(order_), labels);
    } else if (takes_expectation() || rule_ == decision_rule::top_k) {
      take_highest(scores, labels);
    }
    for (Index j = 0; const double threshold : thresholds_of(*decision_)) {
      labels[j] = scores[j] >= threshold ? 1 : 0;
      ++j;
    }
  }

 private:
  [[nodiscard]] bool takes_expectation() const {
    return rule_ == decision_rule::accuracy || rule_ == decision_rule::f1;
  }

  void take_highest(const double* scores, int* labels) {
    std::sort(order_.begin(), order_.end(),
              [&](Index a, Index b) { return scores[a] != scores[b] ? scores[a] > scores[b] : a < b; });
    const Index count = std::ssize(order_);
    for (Index r = 0; r < count; ++r) scratch_[r] = std::clamp(scores[order_[r]], 0.0, 1.0);
    const Index size =
        takes_expectation() ? search_.best_size(std::span(scratch_).first(count)) : top_count_of(*decision_);
    for (Index r = 0; r < count; ++r) labels[order_[r]] = r < size ? 1 : 0;
  }

  const opaque_decision* decision_;
  std::unique_ptr<row_model> base_;
  decision_rule rule_;
  std::vector<Index> order_;
  std::vector<double> scratch_;
  expected_set search_;
};

}  // namespace multilabel::detail
