#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/kernels/dense_block.hpp>
#include <multilabel/detail/kernels/design_layout.hpp>
#include <multilabel/detail/kernels/lanes.hpp>
#include <multilabel/detail/kernels/sparse_block.hpp>

namespace multilabel::detail {

/// Numeric features, copied once into the layout that the products X w and Xᵀ r want, for any number of vectors.
/// X is the features less `origin()`, which is subtracted in double so that a column of time stamps survives a float.
/// Vectors along the rows have `padded_rows()` entries and those along the columns `padded_cols()`; in an input the
/// padding must be zero. A vector's result depends neither on the other vectors nor on the threads.
template <std::floating_point Scalar>
class design_matrix {
 public:
  /// Scratch space for products; one for each caller that runs at the same time.
  struct workspace {
    aligned_vector<Scalar> table;
    std::vector<aligned_vector<Scalar>> per_worker;
    std::vector<aligned_vector<Scalar>> per_segment;
  };

  design_matrix(const feature_view& x, const context& run) : layout_(x) {
    refuse_text(x.schema());
    require_memory(run, expected_layout<Scalar>(x, run).building_bytes(), concat("the solver's copy of ", describe()),
                   "use fewer rows or features");
    const std::vector<int> full = choose_origin(x);

    is_sparse() ? sparse_.resize(layout_.blocks) : dense_.resize(layout_.blocks);

    std::vector<std::vector<moments>> parts(layout_.segments());
    for (std::vector<moments>& part : parts) part.resize(cols());
    const loop shape{.count = layout_.blocks, .work = 2 * stored(), .step_bytes = layout_.filling_bytes()};
    parallel_ranges(holding(run, layout_.building_bytes(), "the features"), shape, layout_.segment_blocks,
                    [&](Index first, Index last, const worker&) {
                      for (Index b = first; b < last; ++b) {
                        const Index begin = b * layout_.block_rows;
                        if (is_sparse()) {
                          sparse_[b] = {x, begin, begin + rows_in(b), origin_, full};
                          sparse_[b].add_moments(parts[first / layout_.segment_blocks]);
                        } else {
                          dense_[b] = {x, begin, begin + rows_in(b), origin_};
                          dense_[b].add_moments(parts[first / layout_.segment_blocks], simd(run.instructions));
                        }
                      }
                    });
    summarise(parts, x.schema());
  }

  [[nodiscard]] const design_layout<Scalar>& layout() const { return layout_; }
  /// The context for work beside this matrix.
  [[nodiscard]] context held_in(const context& run) const {
    return holding(run, layout_.bytes(), "the solver's copy of the features");
  }
  /// Its size in words, for a refusal.
  [[nodiscard]] std::string describe() const { return concat(rows(), " rows of ", cols(), " features"); }

  [[nodiscard]] Index rows() const { return layout_.rows; }
  [[nodiscard]] Index cols() const { return layout_.cols; }
  [[nodiscard]] Index padded_rows() const { return layout_.padded_rows(); }
  [[nodiscard]] Index padded_cols() const { return round_up(cols(), cache_line / sizeof(float)); }
  [[nodiscard]] double stored() const { return layout_.stored; }
  [[nodiscard]] bool is_sparse() const { return layout_.is_sparse; }
  /// Whether it is sparse and every cell is 0 or 1.
  [[nodiscard]] bool is_binary() const { return layout_.is_binary; }
  [[nodiscard]] std::span<const double> origin() const { return origin_; }
  /// The mean of each column of X, and its sum of squared deviations; padded.
  [[nodiscard]] const aligned_vector<Scalar>& means() const { return means_; }
  [[nodiscard]] const aligned_vector<Scalar>& spreads() const { return spreads_; }

  /// About how many nanoseconds one product with one vector takes.
  [[nodiscard]] double product_work() const { return stored() / (is_sparse() ? 16 : 32); }

  /// Up to `count` whole panels of a dense matrix, evenly spread.
  [[nodiscard]] dense_block<Scalar> sample_panels(Index count) const {
    const Index panels = rows() / panel_rows;
    count = std::min(count, panels);
    dense_block<Scalar> sample;
    sample.reserve_panels(count, cols());
    for (Index k = 0; k < count; ++k) {
      const Index first = k * panels / count * panel_rows;
      sample.append_panel(dense_[first / layout_.block_rows], first % layout_.block_rows);
    }
    return sample;
  }

  /// out[t] = X in[t].
  void multiply(std::span<const Scalar* const> in, std::span<Scalar* const> out, workspace& space,
                const context& run) const {
    if (in.empty()) return;
    const simd level(run.instructions);
    if (!is_sparse()) {
      parallel_for(run, {.count = layout_.blocks, .work = work_for(in)},
                   [&](Index b, const worker&) { dense_[b].multiply(in, out, b * layout_.block_rows, level); });
      return;
    }
    for_each_line(in, out, [&](auto lanes, auto some_in, auto some_out) {
      constexpr Index width = lanes;
      to_lanes(some_in, 0, cols(), width, space.table);
      const loop shape = sliced(layout_.blocks, product_work() * width, run);
      grow(space.per_worker, worker_count(run, shape));
      parallel_for(run, shape, [&](Index step, const worker& self) {
        const Index b = step % layout_.blocks;
        const slice part{step / layout_.blocks, shape.count / layout_.blocks};
        const Index first = part.begin(rows_in(b));
        aligned_vector<Scalar>& sums = space.per_worker[self.id];
        assign_zeros(sums, rows_in(b) * width);
        sparse_[b].by_row.template add_product<width>(space.table.data(), sums.data(), level, part);
        from_lanes(sums.data() + first * width, part.end(rows_in(b)) - first, width, some_out,
                   b * layout_.block_rows + first);
      });
    });
  }

  /// out[t] = Xᵀ in[t].
  void multiply_transposed(std::span<const Scalar* const> in, std::span<Scalar* const> out, workspace& space,
                           const context& run) const {
    if (in.empty()) return;
    const simd level(run.instructions);
    if (!is_sparse()) {
      const Index width = padded_cols();
      const auto add_block = [&](Index b, Scalar* sums, slice columns, const worker&) {
        std::vector<Scalar*> parts(in.size());
        for (Index t = 0; t < std::ssize(in); ++t) parts[t] = sums + t * width;
        dense_[b].add_transposed_product(in, b * layout_.block_rows, parts, level, columns);
      };
      const Scalar* const sums = sum_over_blocks(std::ssize(in) * width, work_for(in), space, run, add_block);
      for (Index t = 0; t < std::ssize(in); ++t) std::copy_n(sums + t * width, cols(), out[t]);
      return;
    }
    for_each_line(in, out, [&](auto lanes, auto some_in, auto some_out) {
      constexpr Index width = lanes;
      const auto add_block = [&](Index b, Scalar* sums, slice columns, const worker& self) {
        to_lanes(some_in, b * layout_.block_rows, rows_in(b), width, space.per_worker[self.id]);
        sparse_[b].template add_transposed_product<width>(space.per_worker[self.id].data(), sums, level, columns);
      };
      from_lanes(sum_over_blocks((cols() + 1) * width, product_work() * width, space, run, add_block), cols(), width,
                 some_out, 0);
    });
  }

 private:
  static constexpr Index panel_rows = dense_block<Scalar>::panel_rows;

  [[nodiscard]] Index rows_in(Index block) const {
    return std::min(layout_.block_rows, rows() - block * layout_.block_rows);
  }
  [[nodiscard]] double work_for(std::span<const Scalar* const> in) const {
    return product_work() * static_cast<double>(std::max<std::size_t>(in.size(), 3));
  }

  /// A loop over some `pieces` of the matrix, each cut into slices if there would be too few for the threads.
  static loop sliced(Index pieces, double work, const context& run) {
    const Index workers = worker_count(run, {.count = std::numeric_limits<int>::max(), .work = work});
    return {.count = pieces * groups_of(workers, pieces), .work = work};
  }

  static void grow(std::vector<aligned_vector<Scalar>>& buffers, Index count) {
    if (std::ssize(buffers) < count) buffers.resize(count);
  }

  /// Splits the vectors into groups whose lanes fill a cache line; a last small group takes one pack.
  template <class Use>
  static void for_each_line(std::span<const Scalar* const> in, std::span<Scalar* const> out, const Use& use) {
    constexpr std::size_t line = cache_line / sizeof(Scalar);
    for (std::size_t t = 0; t < in.size(); t += line) {
      const std::size_t count = std::min(line, in.size() - t);
      if (std::cmp_greater(count, wide_pack<Scalar>::size)) {
        use(std::integral_constant<Index, line>{}, in.subspan(t, count), out.subspan(t, count));
      } else {
        use(std::integral_constant<Index, wide_pack<Scalar>::size>{}, in.subspan(t, count), out.subspan(t, count));
      }
    }
  }

  /// The `size` sums to which each block adds. Segments of blocks, fixed by the shape, sum apart and then in order.
  template <class AddBlock>
  const Scalar* sum_over_blocks(Index size, double work, workspace& space, const context& run,
                                const AddBlock& add_block) const {
    const Index segments = layout_.segments();
    const loop shape = sliced(segments, work, run);
    grow(space.per_segment, segments);
    grow(space.per_worker, worker_count(run, shape));
    const bool shares_sums = shape.count > segments;
    for (Index segment = 0; shares_sums && segment < segments; ++segment)
      assign_zeros(space.per_segment[segment], size);
    parallel_for(run, shape, [&](Index step, const worker& self) {
      const Index segment = step % segments;
      if (!shares_sums) assign_zeros(space.per_segment[segment], size);
      const Index last = std::min(layout_.blocks, (segment + 1) * layout_.segment_blocks);
      for (Index b = segment * layout_.segment_blocks; b < last; ++b) {
        add_block(b, space.per_segment[segment].data(), slice{step / segments, shape.count / segments}, self);
      }
    });
    Scalar* const total = space.per_segment[0].data();
    for (Index segment = 1; segment < segments; ++segment)
      add_scaled(total, 1, space.per_segment[segment].data(), size, simd(run.instructions));
    return total;
  }

  /// The origin is the mean of a few rows. A sparse column keeps its background instead, and so its zeros, unless its
  /// values lie far from it; those columns, which must be stored in full, are returned.
  std::vector<int> choose_origin(const feature_view& x) {
    const Index count = std::min<Index>(rows(), 8);
    row_reader reader(x);
    const std::span<const double> start = reader.dense(0);
    const std::vector<double> first(start.begin(), start.end());
    std::vector<double> reach(cols(), 1);
    origin_ = first;
    for (Index k = 1; k < count; ++k) {
      const std::span<const double> row = reader.dense(k * rows() / count);
      for (Index j = 0; j < cols(); ++j) {
        origin_[j] += (row[j] - first[j]) / static_cast<double>(count);
        reach[j] = std::max(reach[j], std::abs(row[j] - first[j]));
      }
    }
    std::vector<int> full;
    for (int j = 0; is_sparse() && j < cols(); ++j) {
      if (std::abs(origin_[j] - background(x)[j]) > 16 * reach[j]) {
        full.push_back(j);
      } else {
        origin_[j] = background(x)[j];
      }
    }
    return full;
  }

  void summarise(const std::vector<std::vector<moments>>& parts, const schema& columns) {
    means_.resize(padded_cols());
    spreads_.resize(padded_cols());
    for (Index j = 0; j < cols(); ++j) {
      moments all;
      for (const std::vector<moments>& part : parts) all = {all.sum + part[j].sum, all.squares + part[j].squares};
      if (!(all.squares < std::numeric_limits<Scalar>::max() / 1e6)) {
        fail<invalid_input>("features: column ", j, " ('", columns.name(j),
                            "') has missing cells or values too large for the solver; scale the features");
      }
      means_[j] = static_cast<Scalar>(all.sum / static_cast<double>(rows()));
      spreads_[j] = static_cast<Scalar>(all.spread(rows()));
    }
    layout_.is_binary =
        is_sparse() && std::all_of(sparse_.begin(), sparse_.end(), [](const auto& block) { return block.is_binary(); });
  }

  design_layout<Scalar> layout_;
  std::vector<double> origin_;
  aligned_vector<Scalar> means_;
  aligned_vector<Scalar> spreads_;
  std::vector<dense_block<Scalar>> dense_;
  std::vector<sparse_block<Scalar>> sparse_;
};

}  // namespace multilabel::detail
