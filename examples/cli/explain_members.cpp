#include <algorithm>
#include <string>
#include <vector>

#include <multilabel/automatic.hpp>

#include "account.hpp"
#include "layout.hpp"
#include "order.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

void add_importances(const std::vector<double>& shares, const schema& features, std::string_view source,
                     account& result) {
  constexpr Index usual_count = 20;
  table rows{{"Feature", "Importance"}};
  json all = json::array();
  for (const Index j : descending_order(shares)) {
    if (shares[j] == 0) break;
    if (std::ssize(rows) <= result.top.value_or(usual_count))
      rows.push_back({features.name(j), decimals(shares[j], 3)});
    if (!result.top || std::ssize(all) < *result.top) {
      all.push_back({{"feature", features.name(j)}, {"importance", shares[j]}});
    }
  }
  result.text += all.empty() ? concat("\nNo split of ", source, " was kept: no feature helped.\n")
                             : concat("\nThe features' shares of the gains of ", source,
                                      ", over all rows and labels:\n", aligned(rows));
  result.facts["importances"] = all;
}

/// A member's line: its weight, and why it was left out or else its best label for the row.
void add_member(std::string_view method, double weight, std::string_view why_left_out, const any_model* model,
                table& rows, account& result) {
  std::string remark = why_left_out.empty() ? "" : concat("left out: ", why_left_out);
  json facts{{"method", method}, {"weight", weight}, {"left_out", why_left_out.empty() ? json() : json(why_left_out)}};
  if (model != nullptr && result.row) {
    const Eigen::MatrixXd row = model->predict(*result.row, result.run).scores;
    const std::vector<double> scores(row.data(), row.data() + row.size());
    const Index j = result.label.value_or(descending_order(scores)[0]);
    remark = concat("gives ", model->label_schema().name(j), ' ', decimals(scores[j], 4));
    facts["scores"] = scores;
  }
  rows.push_back({std::string(method), decimals(weight, 3), remark});
  result.facts["members"].push_back(std::move(facts));
}

}  // namespace

const any_model* explain_members(const any_model& model, account& result) {
  table rows{{"Member", "Weight", ""}};
  const any_model* sole_member = nullptr;
  if (const auto* const chosen = model.get_if<automatic_model>()) {
    for (const automatic_member& member : chosen->members()) {
      add_member(member.method(), member.weight(), member.why_left_out(), member.model(), rows, result);
    }
    if (chosen->ranks_natively()) sole_member = chosen->members().back().model();
  } else if (const auto* const mean = model.get_if<blend_model<>>()) {
    for (Index k = 0; k < std::ssize(mean->weights()); ++k) {
      const any_model* const member = mean->member(k);
      add_member(member != nullptr ? member->kind() : "(not kept)", mean->weights()[k], "", member, rows, result);
    }
  }
  if (rows.size() > 1) result.text += "\nThe members, weighted by their scores for held-out rows:\n" + aligned(rows);
  return sole_member;
}

bool explain_importances(const any_model& model, account& result) {
  const schema& features = model.feature_schema();
  if (const auto* const boosted = model.get_if<boosted_trees_model>()) {
    result.text +=
        concat("\nHeld-out rows chose ", boosted->rounds(), " rounds, which are ", boosted->trees(), " trees.\n");
    result.facts["rounds"] = boosted->rounds();
    result.facts["trees"] = boosted->trees();
    add_importances(boosted->importances(), features, "boosting", result);
  } else if (const auto* const grown = model.get_if<forest_model>()) {
    result.text += concat("\nIt has ", grown->trees(), " trees.\n");
    result.facts["trees"] = grown->trees();
    add_importances(grown->importances(), features, "the forest", result);
  } else if (const auto* const chosen = model.get_if<automatic_model>()) {
    add_importances(chosen->importances(), features, "boosting", result);
  } else {
    return model.get_if<blend_model<>>() != nullptr;
  }
  return true;
}

}  // namespace multilabel::cli
