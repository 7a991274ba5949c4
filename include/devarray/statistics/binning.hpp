// The edges of bins, finding a value's bin, and the one way to the histogram primitive.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/backend/bins.hpp>
#include <devarray/reduce.hpp>
#include <devarray/sort/search.hpp>
#include <devarray/statistics/reducers.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace devarray::detail {

struct unit_weight {
  DEVARRAY_FN int64_t operator()(int64_t /*index*/) const { return 1; }
};

/// Each bin's total weight, or its count with a `unit_weight`.
template <class Samples, class Weight>
auto totals_by_bin(const dims& bins, const Samples& samples, int64_t count,
                   const Weight& weight_of) {
  auto totals = zeros<decltype(weight_of(0))>(bins);
  if (count > 0 && totals.size() > 0) {
    backend::add_to_bins(samples, weight_of, count, totals.data(), totals.size());
  }
  return totals;
}

/// Waits for the device. `x` is not empty.
template <class T>
auto extremes_of(const device_view<const T>& x) {
  return reduction("min", x.shape(), _).run(extremes_reducer<T>{}, x).item();
}

/// Whether the values rise anywhere, and whether they fall anywhere.
struct directions {
  bool rises = false;
  bool falls = false;
};

struct direction_op {
  template <class T>
  DEVARRAY_FN directions operator()(T from, T to) const {
    return {sorts_before(from, to), sorts_before(to, from)};
  }
};

struct direction_reducer {
  using accumulator = unsigned;
  using result_type = directions;

  DEVARRAY_FN unsigned identity() const { return 0; }
  DEVARRAY_FN unsigned as_total(directions step) const {
    return (step.rises ? 1U : 0U) | (step.falls ? 2U : 0U);
  }
  DEVARRAY_FN unsigned combine(unsigned a, unsigned b) const { return a | b; }
  DEVARRAY_FN directions finish(unsigned seen) const {
    return {(seen & 1U) != 0, (seen & 2U) != 0};
  }
};

/// Waits for the device.
template <class T>
directions directions_of(std::string_view operation, const device_view<const T>& edges) {
  if (edges.ndim() != 1) {
    fail<shape_error>(operation, ": the edges must have one axis, not shape ", edges.shape());
  }
  const auto steps = fuse(direction_op{}, edges(slice(_, -1)), edges(slice(1, _)));
  return reduction(operation, steps.shape(), _).run(direction_reducer{}, steps).item();
}

/// The outer edges of equal bins, `{first, last}`. Left out, they are the least and greatest value.
struct bin_range {
  std::optional<extremes<double>> ends;

  bin_range() = default;
  bin_range(any_real first, any_real last) : ends({first, last}) {}
};

/// NumPy's `linspace` as an `Edge`. For a range found from data it rounds each step as `Data`.
template <class Edge, class Data>
struct equal_edges_op {
  bool is_from_data;
  int64_t bins;
  double first = 0;
  double last = 1;
  double step = 0;

  DEVARRAY_FN double rounded(double value) const {
    return is_from_data ? convert<double>(convert<Data>(value)) : value;
  }
  DEVARRAY_FN Edge operator()(int64_t index) const {
    const double offset = rounded(rounded_multiply(rounded(static_cast<double>(index)), step));
    return convert<Edge>(index == bins ? last : rounded(rounded_add(offset, first)));
  }
};

/// Finds a value's bin, or −1. A bin holds its left edge, and the last one its right edge too.
template <class T, class Edge>
struct bin_finder {
  using common = compute_t<promote_t<T, Edge>>;

  const T* values;
  const Edge* edges;
  int64_t bins;
  mean_t<common> bins_per_unit;  // Zero if the bins must be searched.

  DEVARRAY_FN T read(int64_t index) const { return values[index]; }
  DEVARRAY_FN common edge(int64_t index) const { return convert<common>(edges[index]); }

  DEVARRAY_FN int64_t bin_of(T value) const {
    const auto x = convert<common>(value);
    if (!(x >= edge(0) && x <= edge(bins))) return -1;
    if constexpr (floating<common>) {
      if (bins_per_unit > 0) {
        // Rounding can put the estimate on the wrong side of an edge, so the edges decide.
        auto bin = ops::minimum{}(static_cast<int64_t>((x - edge(0)) * bins_per_unit), bins - 1);
        while (x < edge(bin)) --bin;
        while (x >= edge(bin + 1) && bin + 1 < bins) ++bin;
        return bin;
      }
    }
    return search_op<Edge>{edges + 1, bins - 1, true}(value);
  }
};

/// The bins along one axis of a histogram.
template <class Edge>
struct binning {
  device_array<Edge> edges;
  double equal_span = 0;  // From the first edge to the last, if the bins are known to be equal.

  int64_t count() const { return std::max<int64_t>(edges.size() - 1, 0); }

  auto widths() const {
    return cast_to<double>(edges(slice(1, _))) - cast_to<double>(edges(slice(_, -1)));
  }

  /// For use at once. `values` are contiguous.
  template <class T>
  bin_finder<T, Edge> finder(const device_view<const T>& values) const {
    using real = mean_t<typename bin_finder<T, Edge>::common>;
    const auto per_unit = static_cast<real>(count()) / static_cast<real>(equal_span);
    const bool can_estimate =
        std::isnormal(per_unit) && std::isfinite(2 * static_cast<real>(equal_span));
    return {read_pointer(values), edges.data(), count(), can_estimate ? per_unit : 0};
  }
};

/// `count` equal bins. Without a range it waits for the device, since the values must be finite.
template <class Edge, class T>
binning<Edge> equal_bins(std::string_view operation, const device_view<const T>& values,
                         int64_t count, const bin_range& range) {
  if (count < 1 || count == std::numeric_limits<int64_t>::max()) {
    fail<value_error>(operation, ": cannot make ", count, " bins");
  }
  equal_edges_op<Edge, mean_t<T>> edge{!range.ends && values.size() > 0, count};
  extremes<double> ends = range.ends.value_or(extremes<double>{0, 1});
  if (edge.is_from_data) {
    const auto found = extremes_of(values);
    ends = {convert<double>(found.least), convert<double>(found.greatest)};
  }
  if (!std::isfinite(ends.least) || !std::isfinite(ends.greatest) || ends.least > ends.greatest) {
    fail<value_error>(operation, ": the range from ", ends.least, " to ", ends.greatest,
                      " must be finite and in order");
  }
  const double margin = ends.least == ends.greatest ? 0.5 : 0;
  edge.first = edge.rounded(ends.least - margin);
  edge.last = edge.rounded(ends.greatest + margin);
  edge.step =
      edge.rounded(edge.rounded(edge.last - edge.first) / edge.rounded(static_cast<double>(count)));
  binning<Edge> bins{fuse(edge, flat_indices({count + 1})), edge.last - edge.first};
  for (int64_t i = 0; i < count; ++i) {
    if (!(edge(i) < edge(i + 1))) {
      fail<value_error>(operation, ": ", dtype_name<Edge>(), " cannot tell ", count,
                        " bins apart from ", edge.first, " to ", edge.last);
    }
  }
  return bins;
}

template <class Bins>
concept bin_count = std::convertible_to<Bins, integer>;

/// The bins that an argument asks for: a count of equal ones, whose edges are `Edge`s, or edges.
template <class Edge, class T, class Bins>
auto bins_for(std::string_view operation, const device_view<const T>& values, const Bins& bins,
              const bin_range& range) {
  if constexpr (array_like<Bins>) {
    using given = value_type_t<Bins>;
    require_real<given>();
    binning<given> chosen{bins.copy()};
    if (directions_of<given>(operation, chosen.edges).falls) {
      fail<value_error>(operation, ": the edges must not decrease");
    }
    return chosen;
  } else if constexpr (bin_count<Bins>) {
    return equal_bins<Edge>(operation, values, integer(bins), range);
  } else {
    static_assert(never<Bins>, "bins are a count or a device array of edges: use da::array({...})");
    return binning<Edge>{};
  }
}

}  // namespace devarray::detail
