#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <multilabel/chains/classifier_chain.hpp>
#include <multilabel/chains/classifier_circle.hpp>
#include <multilabel/chains/kernel_chain.hpp>
#include <multilabel/chains/lead.hpp>
#include <multilabel/chains/pcc_fs.hpp>
#include <multilabel/compose/binary_relevance.hpp>

#include "account.hpp"
#include "layout.hpp"
#include "order.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

/// The names of encoded features. One with two categories is 1 for the second, which its name then shows.
std::vector<std::string> encoded_names(const schema& encoded, const schema& original) {
  std::map<std::string, std::string> second_category;
  for (Index j = 0; j < original.size(); ++j) {
    if (original.categories(j).size() == 2) second_category[original.name(j)] = original.categories(j)[1];
  }
  std::vector<std::string> names = encoded.names();
  for (std::string& name : names) {
    if (const auto found = second_category.find(name); found != second_category.end()) name += "=" + found->second;
  }
  return names;
}

/// The last link of each label, whose log odds are an intercept and a term for each feature and label that it reads.
class last_links {
 public:
  /// The terms are weights, or weights times the values of the one row that `seen` may have. Those are the features as
  /// the links see them.
  last_links(const link_network& network, const feature_view& seen, const any_model& model,
             const coupling_matrix* coupling, const context& run)
      : network_(&network),
        features_(encoded_names(seen.schema(), model.feature_schema())),
        labels_(model.label_schema()),
        coupling_(coupling),
        values_(features_.size(), 1),
        states_(network.size(), 1) {
    if (seen.rows() == 0) return;
    std::copy_n(seen.to_dense().data(), values_.size(), values_.begin());
    std::copy_n(network.probabilities(seen, run).data(), states_.size(), states_.begin());
    if (!network.feeds_decisions()) return;
    for (double& state : states_) state = state >= 0.5 ? 1 : 0;
  }

  /// Lets the links read the predicted `set` in place of their own decisions.
  void read_set(const Eigen::MatrixXi& set) {
    for (Index j = 0; j < set.cols(); ++j) states_[network_->outputs()[j]] = set(0, j);
  }

  /// The intercept, the largest terms, and the sum of the others.
  [[nodiscard]] json terms_of(Index label, Index most_terms) const {
    const Index link = network_->outputs()[label];
    const std::span<const Index> inputs = network_->inputs(link);
    const Eigen::VectorXd weights = network_->weights(link);
    const Eigen::VectorXd input_weights = network_->input_weights(link);
    std::vector<double> terms = values_;
    for (Index j = 0; j < weights.size(); ++j) terms[j] *= weights[j];
    for (Index e = 0; e < input_weights.size(); ++e) terms.push_back(input_weights[e] * states_[inputs[e]]);
    std::vector<double> sizes = terms;
    for (double& size : sizes) size = std::abs(size);
    json largest = json::array();
    double rest = 0;
    for (const Index k : descending_order(sizes)) {
      if (std::ssize(largest) == most_terms || terms[k] == 0) {
        rest += terms[k];
      } else if (k < std::ssize(features_)) {
        largest.push_back({{"feature", features_[k]}, {"value", terms[k]}});
      } else {
        largest.push_back({{"label", input_name(label, k - std::ssize(features_))}, {"value", terms[k]}});
      }
    }
    return {
        {"label", labels_.name(label)}, {"intercept", network_->intercept(link)}, {"largest", largest}, {"rest", rest}};
  }

 private:
  /// The label behind input `e` of the last link of `label`; null if the model does not tell.
  [[nodiscard]] json input_name(Index label, Index e) const {
    const std::span<const Index> outputs = network_->outputs();
    const std::span<const Index> inputs = network_->inputs(outputs[label]);
    if (coupling_ != nullptr && coupling_->inputs(label).size() == inputs.size()) {
      return labels_.name(coupling_->inputs(label)[e]);
    }
    const auto found = std::find(outputs.begin(), outputs.end(), inputs[e]);
    return found == outputs.end() ? json() : json(labels_.name(found - outputs.begin()));
  }

  const link_network* network_;
  std::vector<std::string> features_;
  schema labels_;
  const coupling_matrix* coupling_;
  std::vector<double> values_;
  std::vector<double> states_;
};

std::string term_name(const json& term) {
  if (term.contains("feature")) return term["feature"];
  return term["label"].is_null() ? "[another label]" : "[" + term["label"].get<std::string>() + "]";
}

void add_terms(const last_links& links, Index labels, account& result) {
  constexpr Index usual_terms = 5;
  json all = json::array();
  table rows;
  for (Index j = 0; j < labels; ++j) {
    if (!result.is_about(j)) continue;
    json terms = links.terms_of(j, result.top.value_or(usual_terms));
    std::vector<std::string> parts;
    for (const json& term : terms["largest"]) {
      parts.push_back(term_name(term) + " " + with_sign(term["value"]));
    }
    if (result.row) {
      parts.push_back("the rest " + with_sign(terms["rest"]));
    } else {
      terms.erase("rest");
    }
    rows.push_back({terms["label"], "intercept " + with_sign(terms["intercept"]), join(parts)});
    all.push_back(std::move(terms));
  }
  result.text += result.row ? "\nThe largest terms of each label's log odds: weight times scaled feature or [label]\n"
                            : "\nThe largest weights in each label's log odds, of scaled features and [labels]\n";
  result.text += aligned(rows);
  result.facts[result.row ? "contributions" : "weights"] = std::move(all);
}

std::vector<std::string> names_at(const schema& columns, std::span<const Index> places) {
  std::vector<std::string> names;
  for (const Index j : places) names.push_back(columns.name(j));
  return names;
}

void add_couplings(const coupling_matrix& coupling, const schema& labels, account& result) {
  json reads = json::object();
  table rows;
  for (Index j = 0; j < labels.size(); ++j) {
    if (!result.is_about(j)) continue;
    const std::vector<std::string> names = names_at(labels, coupling.inputs(j));
    reads[labels.name(j)] = names;
    rows.push_back({labels.name(j), names.empty() ? "no other label" : join(names)});
  }
  result.text += "\nCouplings: the labels that each label reads";
  if (coupling.position()) {
    result.text += ", at position " + rounded(*coupling.position());
    result.facts["position"] = *coupling.position();
  }
  result.text += "\n" + aligned(rows);
  result.facts["couplings"] = std::move(reads);
}

template <class Model>
bool explain_links_of(const any_model& erased, account& result) {
  const auto* const model = erased.get_if<Model>();
  if (model == nullptr) return false;
  const schema& labels = model->label_schema();
  const coupling_matrix* coupling = nullptr;
  if constexpr (requires { model->selection(); }) {
    if (!result.row) explain_selection(model->selection(), result);
  }
  if constexpr (requires { model->coupling(); }) {
    coupling = &model->coupling();
    if (!result.row) add_couplings(*coupling, labels, result);
  }
  if constexpr (requires { model->order(); }) {
    result.text += "\nOrder of the chain: " + printable_name(join(names_at(labels, model->order()))) + "\n";
    result.facts["order"] = names_at(labels, model->order());
  }
  const feature_view no_rows(Eigen::MatrixXd(0, model->feature_schema().size()), model->feature_schema());
  feature_view seen = model->scaler().transform(result.row.value_or(no_rows));
  if constexpr (requires { model->selection(); }) seen = model->selection().transform(seen);
  last_links links(model->links(), seen, erased, coupling, result.run);
  if constexpr (requires { model->is_greedy(); }) {
    if (result.row && !model->is_greedy()) {
      links.read_set(model->predict(*result.row, result.run).labels);
      result.text +=
          "\nThe labels were chosen together. Each link below reads the predicted set; a beam's scores are "
          "averages over its sets.\n";
    }
  }
  add_terms(links, labels.size(), result);
  return true;
}

/// For a model whose scores are not those of one link a label.
template <class Model>
bool explain_couplings_of(const any_model& erased, account& result) {
  const auto* const model = erased.get_if<Model>();
  if (model == nullptr || result.row) return false;
  add_couplings(model->coupling(), model->label_schema(), result);
  return true;
}

}  // namespace

std::string with_sign(double value) { return (value < 0 ? "" : "+") + decimals(value, 2); }

void explain_selection(const fitted_selection& selection, account& result) {
  const std::vector<std::string> kept = selection.output_schema().names();
  result.text += concat("\nKept features, ", kept.size(), " of ", selection.scores().size(), ":\n", wrapped(kept));
  result.facts["kept_features"] = kept;
}

bool explain_links(const any_model& model, account& result) {
  return explain_couplings_of<lead_model<>>(model, result) ||
         explain_couplings_of<kernel_chain_model<>>(model, result) ||
         explain_links_of<binary_relevance_model<>>(model, result) ||
         explain_links_of<classifier_chain_model<>>(model, result) ||
         explain_links_of<classifier_circle_model<>>(model, result) ||
         explain_links_of<partial_chain_model<>>(model, result) || explain_links_of<pcc_fs_model<>>(model, result);
}

}  // namespace multilabel::cli
