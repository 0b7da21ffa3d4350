#pragma once

#include <array>
#include <string_view>

/// The C of each kind of part. In it, @table stands for a table of the part or for its number, @labels for the number
/// of labels, @member for the function of the first member, and a lone @ for the part's own name.
///
/// Where a decision can hang on a tie, each adds in the order in which the library does.
namespace multilabel::detail::c_pieces {

inline constexpr std::string_view matches = R"(/* Whether rule r matches. A missing cell passes no condition. */
static int @_matches(const double *x, int r) {
  for (int c = @condition_starts[r]; c < @condition_starts[r + 1]; ++c) {
    const double cell = x[@condition_features[c]], value = @condition_values[c];
    int holds;
    switch (@condition_relations[c]) {
      case 0: holds = cell > value; break;
      case 1: holds = cell >= value; break;
      case 2: holds = cell < value; break;
      case 3: holds = cell <= value; break;
      case 4: holds = cell == value; break;
      default: holds = cell < value || cell > value;
    }
    if (!holds) return 0;
  }
  return 1;
}

)";

inline constexpr std::string_view log_odds = R"(/* Every rule that matches adds its weights to the labels' log odds. */
static void @_log_odds(const double *x, double *odds) {
  for (int j = 0; j < @labels; ++j) odds[j] = 0;
  for (int r = 0; r < @rules; ++r) {
    if (!@_matches(x, r)) continue;
    for (int h = @head_starts[r]; h < @head_starts[r + 1]; ++h) odds[@head_labels[h]] += @head_weights[h];
  }
}

)";

inline constexpr std::string_view best_set =
    R"(/* The first of the likeliest label sets among those seen in training. */
static void @_best_set(const double *odds, int *labels) {
  double gains[@labels], best_sum = -INFINITY;
  int best = 0;
  for (int j = 0; j < @labels; ++j) gains[j] = odds[j] - @label_shifts[j];
  for (int s = 0; s < @sets; ++s) {
    double sum = 0;
    for (int k = @set_starts[s]; k < @set_starts[s + 1]; ++k) sum += gains[@set_labels[k]];
    sum += @set_bonuses[s];
    if (sum > best_sum) {
      best_sum = sum;
      best = s;
    }
  }
  for (int j = 0; j < @labels; ++j) labels[j] = 0;
  for (int k = @set_starts[best]; k < @set_starts[best + 1]; ++k) labels[@set_labels[k]] = 1;
}

)";

inline constexpr std::string_view primary =
    R"(/* Notes the rules that match; the last of a list does only if no other does. Gives the first. */
static int @_match_list(const double *x, int begin, int end, char *matched) {
  int first = end - 1;
  for (int r = end - 2; r >= begin; --r) {
    matched[r] = (char)@_matches(x, r);
    if (matched[r]) first = r;
  }
  matched[end - 1] = first == end - 1;
  return first;
}

/* The first label rule that matches, in the order for that many labels; else the given one. */
static int @_deciding_rule(const char *matched, int count, int first) {
  for (int k = @order_starts[count]; k < @order_starts[count + 1]; ++k) {
    if (matched[@orders[k]]) return @orders[k];
  }
  return first;
}

)";

inline constexpr std::string_view shares =
    R"(/* Adds the mean over a list's matching rules of each label's share, smoothed by two rows of the prior. The rules
   first and swapped take each other's turn. */
static void @_add_shares(const char *matched, int first, int end, int swapped, double weight, double *scores) {
  double prior_weight = 0;
  int count = 0;
  for (int r = first; r < end; ++r) count += matched[r];
  for (int turn = first; turn < end; ++turn) {
    if (!matched[turn]) continue;
    const int r = turn == first ? swapped : turn == swapped ? first : turn;
    const double per_row = weight / count / (@covered[r] + 2.0);
    for (int p = @profile_starts[r]; p < @profile_starts[r + 1]; ++p) {
      scores[@profile_labels[p]] += per_row * @profile_counts[p];
    }
    prior_weight += per_row * 2;
  }
  for (int j = 0; j < @labels; ++j) scores[j] += prior_weight * @priors[j];
}

)";

inline constexpr std::string_view ranking =
    R"(/* The labels by decreasing score, the earlier one first on a tie (a Shell sort). */
static void @_rank(const double *scores, int *order) {
  for (int j = 0; j < @labels; ++j) order[j] = j;
  for (int gap = @labels / 3 + 1; gap > 0; gap = gap == 2 ? 1 : gap / 3) {
    for (int j = gap; j < @labels; ++j) {
      const int label = order[j];
      int k = j;
      for (; k >= gap; k -= gap) {
        const int other = order[k - gap];
        if (scores[other] > scores[label] || (scores[other] == scores[label] && other < label)) break;
        order[k] = other;
      }
      order[k] = label;
    }
  }
}

)";

inline constexpr std::string_view best_size =
    R"(/* How many of the decreasing probabilities p give the greatest expected accuracy or F1. If A of those k labels are
   relevant and B of the others, the accuracy is A / (k + B), and F1 is 2 A / (k + A + B). */
static int @_best_size(const double *p) {
  double total = 0, best_value = 1, top = 0, estimated_value = 0;
  int estimate = 0, best = 0;
  for (int j = 0; j < @labels; ++j) {
    total += p[j];
    best_value *= 1 - p[j];
  }
  for (int k = 1; k <= @labels; ++k) {
    top += p[k - 1];
    const double value = @for_f1 ? 2 * top / (k + total) : top / (k + total - top);
    if (value > estimated_value) {
      estimated_value = value;
      estimate = k;
    }
  }
  if (estimate > 128) return estimated_value > best_value ? estimate : 0;

  /* rest[k (k + 1) / 2 + a] is the mean of 1 / (k + a + B). */
  double row[2 * @most + @labels + 1], rest[(@most + 1) * (@most + 2) / 2], hits[@most + 1] = {1};
  const int most = (int)fmin(@labels, 2 * estimate + 16);
  const int last = 2 * most + (int)fmin(@labels, floor(total + 8 * sqrt(total)) + 16);
  for (int m = 1; m <= last; ++m) row[m] = 1.0 / m;
  for (int k = @labels; k > 0; --k) {
    for (int m = 1; k < @labels && m < last; ++m) row[m] += p[k] * (row[m + 1] - row[m]);
    for (int a = 0; k <= most && a <= k; ++a) rest[k * (k + 1) / 2 + a] = row[k + a];
  }
  for (int k = 1; k <= most; ++k) {
    const double *const own = rest + k * (k + 1) / 2;
    double value = 0;
    for (int a = k; a > 0; --a) {
      hits[a] += p[k - 1] * (hits[a - 1] - hits[a]);
      value += hits[a] * a * (@for_f1 ? 2 * own[a] : own[0]);
    }
    hits[0] *= 1 - p[k - 1];
    if (value > best_value) {
      best_value = value;
      best = k;
    }
  }
  return best;
}

)";

inline constexpr std::string_view walk =
    R"(/* Each input of the trees twice: if it is missing, first below and then above every threshold. */
static void @_read_inputs(const double *x, double *inputs) {
  inputs[0] = 0;
  for (int i = 0; i < @inputs; ++i) {
    const double cell = x[@input_features[i]];
    const double value = @input_categories[i] < 0 ? cell : cell == @input_categories[i];
    inputs[2 * i] = isnan(cell) ? -INFINITY : value;
    inputs[2 * i + 1] = isnan(cell) ? INFINITY : value;
  }
}

/* A leaf leads to itself. */
static inline int @_step(const double *inputs, int node) {
  return @node_next[node] + (inputs[@node_inputs[node]] > @node_thresholds[node]);
}

/* The last nodes in the trees from first on. Eight step together, so that their waits for memory overlap. */
static void @_walk(const double *inputs, int first, int *at) {
  for (int k = 0; k < 8; ++k) at[k] = @roots[first + k < @trees ? first + k : first];
  int a = at[0], b = at[1], c = at[2], d = at[3], e = at[4], f = at[5], g = at[6], h = at[7];
  for (int depth = @depths[first / 8]; depth > 0; --depth) {
    a = @_step(inputs, a), b = @_step(inputs, b);
    c = @_step(inputs, c), d = @_step(inputs, d);
    e = @_step(inputs, e), f = @_step(inputs, f);
    g = @_step(inputs, g), h = @_step(inputs, h);
  }
  at[0] = a, at[1] = b, at[2] = c, at[3] = d, at[4] = e, at[5] = f, at[6] = g, at[7] = h;
}

)";

inline constexpr std::string_view regions =
    R"(static void @_add_entries(int t, int begin, int end, double factor, double *sums) {
  for (int e = @entry_starts[t] + begin; e < @entry_starts[t] + end; ++e) {
    const int set = @entry_sets[e];
    for (int k = @set_starts[set]; k < @set_starts[set + 1]; ++k) sums[@set_columns[k]] += factor * @entry_weights[e];
  }
}

/* Adds the training rows of a region of tree t. Whole strides of them come from the running sums. */
static void @_add_region(int t, int region, double factor, double *sums) {
  const int begin = @region_begins[region], end = @region_ends[region];
  if (end - begin < 2 * @stride) {
    @_add_entries(t, begin, end, factor, sums);
    return;
  }
  const int first = (begin + @stride - 1) / @stride, last = end / @stride;
  const double *const running = @running_sums + @running_starts[t];
  for (int c = 0; c < @width; ++c) sums[c] += factor * (running[last * @width + c] - running[first * @width + c]);
  @_add_entries(t, begin, first * @stride, factor, sums);
  @_add_entries(t, last * @stride, end, factor, sums);
}

)";

struct piece {
  std::string_view kind;
  std::string_view purpose;
  std::array<std::string_view, 3> helpers;
  /// Of a function of `x`, `scores` and `labels`.
  std::string_view body;
};

inline constexpr std::array all{
    piece{"select", "Keeps some of the columns.", {}, R"(
  double kept[@columns + 1] = {0};
  for (int j = 0; j < @columns; ++j) kept[j] = x[@sources[j]];
  @member(kept, scores, labels);
)"},
    piece{"one-hot", "Gives each category a column of its own.", {}, R"(
  double encoded[@columns + 1] = {0};
  for (int j = 0; j < @columns; ++j) {
    const double cell = x[@sources[j]];
    encoded[j] = @categories[j] < 0 || (isnan(cell) && @keeps_missing[j]) ? cell : cell == @categories[j];
  }
  @member(encoded, scores, labels);
)"},
    piece{"scale", "Fills the missing cells, and scales the columns.", {}, R"(
  double scaled[@columns + 1] = {0};
  for (int j = 0; j < @columns; ++j) {
    const double fill = @fills[j];
    scaled[j] = ((isnan(x[j]) ? fill : x[j]) - @shifts[j]) * @scales[j];
  }
  @member(scaled, scores, labels);
)"},
    piece{"rank", "Passes each column through its piecewise linear curve.", {}, R"(
  double ranks[@columns + 1] = {0};
  for (int j = 0; j < @columns; ++j) {
    int low = @starts[j], high = @starts[j + 1] - 1;
    if (!(x[j] > @from[low]) || x[j] >= @from[high]) {
      ranks[j] = @to[x[j] > @from[low] ? high : low];
      continue;
    }
    for (int size = high - low; size > 1; size -= size / 2) low += @from[low + size / 2] <= x[j] ? size / 2 : 0;
    ranks[j] = @to[low] + (x[j] - @from[low]) / (@from[low + 1] - @from[low]) * (@to[low + 1] - @to[low]);
  }
  @member(ranks, scores, labels);
)"},
    piece{"links", "Logistic regressions, each on the columns and on the outputs of some earlier ones.", {}, R"(
  double margins[@links], outputs[@links] = {0};
  for (int k = 0; k < @links; ++k) margins[k] = @intercepts[k];
  for (int j = 0; j < @columns; ++j) {
    const double cell = x[j];
    if (cell == 0) continue;
    for (int k = 0; k < @links; ++k) margins[k] += cell * @weights[j * @links + k];
  }
  for (int k = 0; k < @links; ++k) {
    double margin = margins[k];
    for (int i = @input_starts[k]; i < @input_starts[k + 1]; ++i) margin += @input_weights[i] * outputs[@inputs[i]];
    margins[k] = margin;
    if (!@feeds_decisions) outputs[k] = @sigmoid(margin);
    else outputs[k] = fabs(margin) > 1e-12 ? margin > 0 : @sigmoid(margin) >= 0.5;
  }
  for (int j = 0; j < @labels; ++j) {
    scores[j] = @feeds_decisions ? @sigmoid(margins[@outputs[j]]) : outputs[@outputs[j]];
    labels[j] = scores[j] >= 0.5;
  }
)"},
    piece{"rule-list", "The first rule that matches gives the labels and their scores.", {matches}, R"(
  int r = 0;
  while (r < @rules - 1 && !@_matches(x, r)) ++r;
  for (int j = 0; j < @labels; ++j) scores[j] = labels[j] = 0;
  for (int h = @head_starts[r]; h < @head_starts[r + 1]; ++h) {
    scores[@head_labels[h]] = @head_weights[h];
    labels[@head_labels[h]] = 1;
  }
)"},
    piece{"rule-sum", "Additive rules.", {matches, log_odds}, R"(
  @_log_odds(x, scores);
  for (int j = 0; j < @labels; ++j) {
    labels[j] = scores[j] >= 0;
    scores[j] = @sigmoid(scores[j]);
  }
)"},
    piece{"rule-sum-sets", "Additive rules, which choose a label set.", {matches, log_odds, best_set}, R"(
  @_log_odds(x, scores);
  @_best_set(scores, labels);
  for (int j = 0; j < @labels; ++j) scores[j] = @sigmoid(scores[j]);
)"},
    piece{"ml-cba-groups",
          "Rules give a count and a primary label, whose group completes the set.",
          {matches, primary},
          R"(
  char matched[@rules];
  const int count = @heads[@_match_list(x, 0, @count_rules, matched)];
  const int first = @_match_list(x, @count_rules, @rules, matched);
  const int primary = @heads[@_deciding_rule(matched, count, first)];
  for (int j = 0; j < @labels; ++j) scores[j] = labels[j] = 0;
  scores[primary] = count > 0 ? 1 : 0.25;
  labels[primary] = count > 0;
  for (int g = 0; g < @groups; ++g) {
    if (@group_counts[g] != count || @group_primaries[g] != primary) continue;
    for (int p = @group_starts[g]; p < @group_starts[g + 1]; ++p) {
      scores[@group_labels[p]] = @group_scores[p];
      if (p - @group_starts[g] < @group_partners[g]) labels[@group_labels[p]] = 1;
    }
  }
)"},
    piece{"ml-cba-profiles",
          "Rules give a count and a primary label, and the best scores complete the set.",
          {matches, primary, shares},
          R"(
  char matched[@rules];
  const int count_rule = @_match_list(x, 0, @count_rules, matched), count = @heads[count_rule];
  const int first = @_match_list(x, @count_rules, @rules, matched);
  const int label_rule = @_deciding_rule(matched, count, first), primary = @heads[label_rule];
  for (int j = 0; j < @labels; ++j) scores[j] = 0;
  @_add_shares(matched, first, @rules, label_rule, 2.0 / 3, scores);
  @_add_shares(matched, count_rule, @count_rules, count_rule, 1.0 / 3, scores);
  for (int j = 0; j < @labels; ++j) {
    labels[j] = count > 0 && (j == primary || (scores[j] > 0 && scores[j] >= @min_accuracy));
    if (!labels[j] || j == primary || scores[j] >= 0.5) continue;
    int before = 1;
    for (int k = 0; k < @labels; ++k) {
      before += k != primary && (scores[k] > scores[j] || (scores[k] == scores[j] && k < j));
    }
    labels[j] = before < count;
  }
)"},
    piece{"boosted-trees", "Trees whose leaves add up to the labels' log odds.", {walk}, R"(
  double inputs[2 * @inputs + 1];
  float odds[@labels];
  @_read_inputs(x, inputs);
  for (int j = 0; j < @labels; ++j) odds[j] = @start[j];
  for (int first = 0; first < @trees; first += 8) {
    int at[8];
    @_walk(inputs, first, at);
    for (int k = 0; k < 8 && first + k < @trees; ++k) {
      const float *const steps = @steps + @node_leaves[at[k]] * @labels;
      for (int j = 0; j < @labels; ++j) odds[j] += steps[j];
    }
  }
  for (int j = 0; j < @labels; ++j) {
    scores[j] = @sigmoid(odds[j]);
    labels[j] = scores[j] >= 0.5;
  }
)"},
    piece{"forest",
          "The labels' shares among the training rows in a row's leaves, smoothed by those above them.",
          {walk, regions},
          R"(
  double inputs[2 * @inputs + 1], sums[2 * @labels] = {0}, prior_share = 0;
  int at[8] = {0};
  @_read_inputs(x, inputs);
  for (int t = 0; t < @trees; ++t) {
    double share = 1;
    if (t % 8 == 0) @_walk(inputs, t, at);
    for (int k = @node_leaves[at[t % 8]]; k >= 0 && share >= @least_share; k = @region_parents[k]) {
      share /= @region_weights[k] + @smoothing;
      @_add_region(t, k, share, sums);
      share *= @smoothing;
    }
    prior_share += share;
  }
  for (int j = 0; j < @labels; ++j) {
    const double known = @trees - sums[@labels + j];
    scores[j] = known > 1e-5 ? @clip((sums[j] + prior_share * @priors[j]) / known, 0, 1) : @priors[j];
    labels[j] = scores[j] >= 0.5;
  }
)"},
    piece{"vote", "The members vote.", {}, R"(
  double own[@labels], sums[@labels] = {0}, votes[@labels] = {0};
  for (int m = 0; m < @member_count; ++m) {
    @members[m](x, own, labels);
    for (int j = 0; j < @labels; ++j) {
      sums[j] += own[j];
      votes[j] += labels[j];
    }
  }
  for (int j = 0; j < @labels; ++j) {
    scores[j] = (@scores_by_share ? votes[j] : sums[j]) / @member_count;
    labels[j] = (@decides_by_share ? votes[j] : sums[j]) / @member_count >= @min_vote;
  }
)"},
    piece{"blend", "A weighted mean of the members' scores.", {}, R"(
  double own[@labels];
  for (int j = 0; j < @labels; ++j) scores[j] = 0;
  for (int m = 0; m < @member_count; ++m) {
    @members[m](x, own, labels);
    for (int j = 0; j < @labels; ++j) scores[j] = @clip(scores[j] + @weights[m] * @clip(own[j], 0, 1), 0, 1);
  }
  for (int j = 0; j < @labels; ++j) labels[j] = scores[j] >= 0.5;
)"},
    piece{"thresholds", "Predicts the labels that reach their thresholds.", {}, R"(
  @member(x, scores, labels);
  for (int j = 0; j < @labels; ++j) labels[j] = scores[j] >= @thresholds[j];
)"},
    piece{"top-k", "Predicts the labels with the highest scores.", {ranking}, R"(
  int order[@labels];
  @member(x, scores, labels);
  @_rank(scores, order);
  for (int r = 0; r < @labels; ++r) labels[order[r]] = r < @k;
)"},
    piece{"best-expected", "Predicts the set of greatest expected accuracy or F1.", {ranking, best_size}, R"(
  int order[@labels];
  double p[@labels];
  @member(x, scores, labels);
  @_rank(scores, order);
  for (int r = 0; r < @labels; ++r) p[r] = @clip(scores[order[r]], 0, 1);
  const int size = @_best_size(p);
  for (int r = 0; r < @labels; ++r) labels[order[r]] = r < size;
)"},
    piece{"likeliest-set", "Predicts a label set that was seen in training.", {best_set}, R"(
  double odds[@labels];
  @member(x, scores, labels);
  for (int j = 0; j < @labels; ++j) {
    const double p = @clip(scores[j], @least_doubt, 1 - @least_doubt);
    odds[j] = log(p / (1 - p));
  }
  @_best_set(odds, labels);
)"}};

/// What all parts share.
inline constexpr std::string_view prelude = R"(
#include <math.h>

typedef char @_needs_int_of_32_bits_and_double_of_64[sizeof(int) >= 4 && sizeof(double) >= 8 ? 1 : -1];

void @_predict(const double *features, double *scores, int *labels);

)";

inline constexpr std::string_view clip = R"(static double @_clip(double value, double low, double high) {
  return value < low ? low : value > high ? high : value;
}

)";

inline constexpr std::string_view sigmoid =
    R"(static double @_sigmoid(double margin) { return 1 / (1 + exp(margin < -700 ? 700 : -margin)); }

)";

inline constexpr std::string_view entry = R"(void @_predict(const double *features, double *scores, int *labels) {
  int is_wrong = 0;
  for (int j = 0; j < @features; ++j) is_wrong |= fabs(features[j]) == INFINITY;
  for (int k = 0; k < @nominals; ++k) {
    const double cell = features[@nominal_features[k]];
    is_wrong |= cell < 0 || cell >= @category_counts[k] || cell > floor(cell);
  }
  if (!is_wrong) @member(features, scores, labels);
  for (int j = 0; is_wrong && j < @labels; ++j) {
    scores[j] = NAN;
    labels[j] = 0;
  }
}
)";

}  // namespace multilabel::detail::c_pieces
