// The edges of bins, finding a value's bin, and the one way to the histogram primitive.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/backend/bins.hpp>
#include <devarray/reduce/extremes.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/scalar/search.hpp>
#include <devarray/statistics/reducers.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <optional>
#include <string_view>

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
  struct end : exact_real {
    template <real_scalar S>
    end(S number) : exact_real(to_exact(number)) {}
  };

  std::optional<extremes<exact_real>> ends;

  bin_range() = default;
  bin_range(end first, end last) : ends({first, last}) {}
};

inline void check_bin_range(std::string_view operation, const extremes<exact_real>& ends) {
  if (!is_finite(ends.least.nearest) || !is_finite(ends.greatest.nearest) ||
      less_by_value(ends.greatest, ends.least)) {
    fail<value_error>(operation, ": the range from ", ends.least.nearest, " to ",
                      ends.greatest.nearest, " must be finite and in order");
  }
}

/// NumPy's `linspace` as an `Edge`. For a range found from data it rounds each step as `Data`.
template <class Edge, class Data>
struct equal_edges_op {
  bool is_from_data;
  int64_t bins;
  double first = 0;
  double last = 1;
  double scale = 1;  // 2 if the span would overflow, and then `step` is halved.
  double step = 0;

  DEVARRAY_FN double rounded(double value) const {
    return is_from_data ? convert<double>(convert<Data>(value)) : value;
  }

  DEVARRAY_FN Edge operator()(int64_t index) const {
    const double offset = rounded(rounded_multiply(rounded(static_cast<double>(index)), step));
    const double edge = scale * rounded(rounded_add(offset, first / scale));
    return convert<Edge>(index == bins ? last : edge);
  }

  /// An end that is between two `double`s moves outwards, so that the bins hold it.
  void span(const extremes<exact_real>& ends) {
    const auto [low, high] = ends;
    const double margin = less_by_value(low, high) ? 0 : 0.5;
    first = rounded((low.rest < 0 ? std::nextafter(low.nearest, -HUGE_VAL) : low.nearest) - margin);
    last =
        rounded((high.rest > 0 ? std::nextafter(high.nearest, HUGE_VAL) : high.nearest) + margin);
    scale = is_finite(rounded(last - first)) ? 1 : 2;
    step = rounded(rounded((last / scale) - (first / scale)) / rounded(static_cast<double>(bins)));
  }
};

/// Finds a value's bin, or −1. A bin holds its left edge, and the last one its right edge too.
template <class T, class Edge>
struct bin_finder {
  using common = compute_t<promote_t<T, Edge>>;
  using estimate = bits_t<mean_t<common>>;

  const T* values;
  const Edge* edges;
  int64_t bins;
  mean_t<common> bins_per_unit;  // Zero if the bins must be searched.
  mean_t<common> clearance;      // An estimate so near the middle of a bin is certain. In bins.
  Edge first_edge;
  extremes<exact_real> range;  // For 64-bit integers, whose range may end between two `Edge`s.

  DEVARRAY_FN T read(int64_t index) const { return values[index]; }

  /// Most values are clear of every edge, and need not read one. For those it stores the bin, which
  /// is `bins` or more outside the range, and returns true.
  DEVARRAY_FN bool find_at_once([[maybe_unused]] T x, [[maybe_unused]] estimate& bin) const {
    if constexpr (long_integer<T>) {
      if (less_by_value(x, range.least) || less_by_value(range.greatest, x)) return false;
    }
    if constexpr (floating<common>) {
      // Adding this rounds a number to a whole one, which is then in the low bits.
      constexpr common shifter = 1.5 / std::numeric_limits<common>::epsilon();
      const common offset = convert<common>(x) - convert<common>(first_edge);
      const common from_middle = (offset * bins_per_unit) - common{0.5};
      const common shifted = from_middle + shifter;
      bin = to_bits(shifted) - to_bits(shifter);
      return std::fabs(from_middle - (shifted - shifter)) < clearance;
    } else {
      return false;
    }
  }

  DEVARRAY_FN bool is_searched() const { return !floating<common> || !(bins_per_unit > 0); }
  DEVARRAY_FN search_op<Edge> search() const { return {edges + 1, bins - 1, true}; }

  DEVARRAY_FN bool has_bin(T x) const {
    if constexpr (long_integer<T>) {
      if (less_by_value(x, range.least) || less_by_value(range.greatest, x)) return false;
    }
    return !precedes(x, edges[0]) && !precedes(edges[bins], x) && !is_nan(x);
  }

  /// A bin for any value, which with equal bins is nearly always its own.
  int guess(T x) const {
    using real = mean_t<common>;
    const real place = (convert<real>(x) - convert<real>(edges[0])) * bins_per_unit;
    const auto last = static_cast<real>(ops::minimum{}(bins - 1, int64_t{1} << 24));
    const real above_zero = place > 0 ? place : 0;
    return static_cast<int>(above_zero < last ? above_zero : last);
  }

  bool is_in(T x, int bin) const {
    return less_by_value(x, edges[bin + 1]) && !less_by_value(x, edges[bin]) &&
           (!long_integer<T> || has_bin(x));
  }

  DEVARRAY_FN int64_t bin_of(T x) const {
    if (estimate bin = 0; find_at_once(x, bin)) {
      return bin < static_cast<std::uint64_t>(bins) ? static_cast<int64_t>(bin) : -1;
    }
    if (!has_bin(x)) return -1;
    if constexpr (floating<common>) {
      if (!is_searched()) {
        // Rounding can put the estimate on the wrong side of an edge, so the edges decide.
        const common offset = convert<common>(x) - convert<common>(edges[0]);
        auto bin = ops::minimum{}(static_cast<int64_t>(offset * bins_per_unit), bins - 1);
        while (less_by_value(x, edges[bin])) --bin;
        while (!less_by_value(x, edges[bin + 1]) && bin + 1 < bins) ++bin;
        return bin;
      }
    }
    return search()(x);
  }
};

/// The bins along one axis of a histogram.
template <class Edge>
struct binning {
  device_array<Edge> edges;
  double equal_span = 0;  // From the first edge to the last, if the bins are known to be equal.
  Edge first_edge{};
  double unevenness = 1;  // How far, in bins, rounding has moved any edge.
  extremes<exact_real> range{{-HUGE_VAL, 0}, {HUGE_VAL, 0}};

  int64_t count() const { return std::max<int64_t>(edges.size() - 1, 0); }

  auto widths() const { return fuse(difference_op{}, edges(slice(1, _)), edges(slice(_, -1))); }

  /// For use at once. `values` are contiguous.
  template <class T>
  bin_finder<T, Edge> finder(const device_view<const T>& values) const {
    using real = mean_t<typename bin_finder<T, Edge>::common>;
    const auto per_unit = static_cast<real>(count()) / static_cast<real>(equal_span);
    const bool can_estimate =
        std::isnormal(per_unit) && std::isfinite(2 * static_cast<real>(equal_span));
    const double estimate_error =
        3 * std::numeric_limits<real>::epsilon() * static_cast<double>(count());
    return {read_pointer(values),
            edges.data(),
            count(),
            can_estimate ? per_unit : 0,
            static_cast<real>(can_estimate ? 0.5 - unevenness - estimate_error : 0),
            first_edge,
            range};
  }
};

/// `count` equal bins. Without a range it waits for the device, since the values must be finite.
template <class Edge, class Data, class T>
binning<Edge> equal_bins(std::string_view operation, const device_view<const T>& values,
                         int64_t count, const bin_range& range) {
  if (count < 1 || count == std::numeric_limits<int64_t>::max()) {
    fail<value_error>(operation, ": cannot make ", count, " bins");
  }
  equal_edges_op<Edge, Data> edge{!range.ends && values.size() > 0, count};
  extremes<exact_real> ends = range.ends.value_or(extremes<exact_real>{{0, 0}, {1, 0}});
  if (edge.is_from_data) {
    const auto found = extremes_of(operation, values);
    ends = {to_exact(found.least), to_exact(found.greatest)};
  }
  check_bin_range(operation, ends);
  edge.span(ends);
  binning<Edge> bins{fuse(edge, flat_indices({count + 1})), edge.last - edge.first};
  if (less_by_value(ends.least, ends.greatest)) bins.range = ends;
  bins.first_edge = edge(0);
  bins.unevenness = 0;
  for (int64_t i = 0; i < count; ++i) {
    const double place =
        difference(edge(i + 1), bins.first_edge) / bins.equal_span * static_cast<double>(count);
    bins.unevenness = std::max(bins.unevenness, std::abs(place - static_cast<double>(i + 1)));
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
template <class Edge, class Data = Edge, class T, class Bins>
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
    return equal_bins<Edge, Data>(operation, values, integer(bins), range);
  } else {
    static_assert(never<Bins>, "bins are a count or a device array of edges: use da::array({...})");
    return binning<Edge>{};
  }
}

}  // namespace devarray::detail
