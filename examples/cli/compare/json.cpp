#include "json.hpp"

#include <nlohmann/json.hpp>

namespace multilabel::cli::comparison {
namespace {

using nlohmann::ordered_json;

template <class Value>
ordered_json by_name(const std::vector<std::string>& names, const std::vector<Value>& values) {
  ordered_json object = ordered_json::object();
  for (std::size_t k = 0; k < names.size(); ++k) object[names[k]] = values[k];
  return object;
}

ordered_json grid_json(const results_table& table, const grid& rows) {
  ordered_json object = ordered_json::object();
  for (std::size_t i = 0; i < rows.size(); ++i) object[table.datasets[i]] = by_name(table.methods, rows[i]);
  return object;
}

ordered_json tests_json(const results_table& table, const rank_tests& tests) {
  ordered_json groups = ordered_json::array();
  for (const std::vector<std::size_t>& group : tests.groups) groups.push_back(table.method_names(group));
  return {{"chi_square", tests.chi_square},
          {"chi_square_p_value", tests.chi_square_p},
          {"f", tests.f},
          {"f_p_value", tests.f_p},
          {"critical_f", tests.critical_f},
          {"nemenyi_difference", tests.nemenyi_difference},
          {"nemenyi_groups", groups},
          {"bonferroni_dunn_difference", tests.dunn_difference},
          {"worse_than_control", table.method_names(tests.worse_than_control)},
          {"better_than_control", table.method_names(tests.better_than_control)},
          {"interval_half_width", tests.interval_half_width}};
}

ordered_json differences_json(const results_table& table, const std::vector<difference>& differences) {
  ordered_json object = ordered_json::object();
  for (const difference& each : differences) {
    object[table.methods[each.method]] = {
        {"test", each.half_width ? "corrected-t" : "wilcoxon"},
        {"mean", each.mean},
        {"half_width", each.half_width ? ordered_json(*each.half_width) : ordered_json()},
        {"wins", each.wins},
        {"losses", each.losses},
        {"p_value", each.p_value},
        {"holm_p_value", each.adjusted_p_value}};
  }
  return object;
}

ordered_json sizes_json(const std::vector<label_profile>& profiles) {
  ordered_json object = ordered_json::object();
  for (const label_profile& set : profiles) {
    object[set.dataset] = {{"rows", set.rows},
                           {"features", set.features},
                           {"labels", set.all_labels},
                           {"cardinality", set.labels_per_row},
                           {"label_sets", set.label_sets},
                           {"folds", set.folds}};
  }
  return object;
}

ordered_json srd_json(const analysis& study, const srd_analysis& srd) {
  std::vector<double> percentages = srd.sums;
  for (double& sum : percentages) sum *= 100 / srd.maximum;
  return {{"scaling", study.options.srd_scaling},
          {"sums", by_name(study.table.methods, srd.sums)},
          {"percentages", by_name(study.table.methods, percentages)},
          {"p_values", by_name(study.table.methods, srd.p_values)}};
}

ordered_json incidents_json(const std::vector<incident>& incidents) {
  ordered_json list = ordered_json::array();
  for (const incident& each : incidents) {
    list.push_back(
        {{"dataset", each.dataset}, {"method", each.method}, {"folds", each.folds}, {"message", each.message}});
  }
  return list;
}

}  // namespace

ordered_json as_json(const analysis& study, const std::vector<label_profile>& profiles) {
  const results_table& table = study.table;
  ordered_json measures = ordered_json::object();
  for (const measure_analysis& ranked : study.measures) {
    measures[ranked.name] = {{"higher_is_better", ranked.higher_is_better},
                             {"figures", grid_json(table, ranked.means)},
                             {"deviations", grid_json(table, ranked.deviations)},
                             {"ranks", grid_json(table, ranked.ranks)},
                             {"mean_ranks", by_name(table.methods, ranked.mean_ranks)},
                             {"tests", ranked.tests ? tests_json(table, *ranked.tests) : ordered_json()},
                             {"differences", differences_json(table, ranked.differences)}};
  }
  return {{"datasets", table.datasets},
          {"methods", table.methods},
          {"control", table.methods[study.control]},
          {"alpha", study.options.alpha},
          {"tie_correction", study.options.tie_correction},
          {"dataset_sizes", sizes_json(profiles)},
          {"included", table.included},
          {"overall_ranks", by_name(table.methods, study.overall_ranks)},
          {"measures", measures},
          {"srd", study.srd ? srd_json(study, *study.srd) : ordered_json()},
          {"mean_fit_seconds", grid_json(table, table.fit_seconds)},
          {"mean_labels_left_out", grid_json(table, table.labels_left_out)},
          {"failures", incidents_json(table.failures)},
          {"warnings", incidents_json(table.warnings)}};
}

}  // namespace multilabel::cli::comparison
