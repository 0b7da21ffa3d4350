// Learns to tag messages from the synthetic sample examples/data/tickets.csv, and tags new strings.
#include <iostream>

#include <multilabel/core/text_features.hpp>
#include <multilabel/io/read_dataset.hpp>
#include <multilabel/label_sets/label_tree.hpp>

namespace ml = multilabel;

int main() try {
  const ml::dataset data = ml::read_dataset("tickets.csv", {.label_list = "tags", .text = {"text"}});
  const auto model = ml::label_tree{}.fit(data.features(), data.labels());
  const ml::feature_view texts = ml::text_features({"The vase is BROKEN, refund me", "Where's my parcel? It's late"});
  const ml::ranked_labels tags = ml::predict_top(model, texts, 2);
  for (ml::Index i = 0; i < tags.rows(); ++i) {
    std::cout << texts.text(i, 0) << '\n';
    for (const auto [tag, score] : tags.top(i))
      std::cout << "  " << data.label_schema().name(tag) << ' ' << score << '\n';
  }
} catch (const ml::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
