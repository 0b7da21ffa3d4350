#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/detail/views/conform.hpp>

namespace multilabel::detail {

/// Whichever row its owner has last put there.
struct row_slot final : row_source {
  feature_row row;

  feature_row read(Index /*i*/, row_buffer& /*buffer*/) const override { return row; }
};

/// A model that is set up once, on a view of one changing row. It has its own scratch space.
class row_model {
 public:
  virtual ~row_model() = default;

  /// Writes a score and a 0 or 1 for each label of the row that is now in the view.
  virtual void predict(double* scores, int* labels) = 0;
};

/// Where a row and its texts go in, and the model that reads them there.
struct row_entry {
  std::shared_ptr<row_slot> slot;
  std::shared_ptr<std::vector<std::string>> texts;
  std::unique_ptr<row_model> model;
};

/// Parts of a model that are laid out anew for single rows, each by the address of the original.
using shared_layouts = std::vector<std::pair<const void*, std::shared_ptr<const void>>>;

/// Whether a part that was fitted on `wanted` reads columns `given` just as they are.
inline bool reads_as(const schema& given, const schema& wanted) {
  return given == wanted || (given.size() == wanted.size() && !wanted.has_names() && !given.has_text());
}

/// Whether the parts of `model` can stand for it, on those features and that many labels.
inline bool shows_parts(const model_ref& model, const schema& features, Index labels) {
  return model.show != nullptr && (model.columns == nullptr || (reads_as(features, model.columns->features) &&
                                                                model.columns->labels.size() == labels));
}

/// A label is predicted at 0.5 or more.
inline void mark_likely(const double* scores, Index count, int* labels) {
  for (Index j = 0; j < count; ++j) labels[j] = scores[j] >= 0.5 ? 1 : 0;
}

/// Exactly the labels of `set` are predicted.
inline void mark_set(std::span<const int> set, Index count, int* labels) {
  for (Index j = 0; j < count; ++j) labels[j] = 0;
  for (const int j : set) labels[j] = 1;
}

}  // namespace multilabel::detail
