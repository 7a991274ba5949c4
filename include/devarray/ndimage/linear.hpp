// Filters that are weighted sums. In double precision the terms are added in SciPy's order, so that
// integer results, which lose their fraction, are the same.
#pragma once

#include <devarray/array/operators.hpp>
#include <devarray/ndimage/numbers.hpp>
#include <devarray/ndimage/running.hpp>
#include <devarray/ndimage/taps.hpp>

#include <cmath>
#include <limits>

namespace devarray::detail::image {

template <class Value>
struct weighted_sum {
  /// Two levels of sums keep long filters accurate in `float`.
  static constexpr int taps_per_partial = std::same_as<Value, float> ? 128 : 1 << 30;

  tap_pointers<Value> list;
  int buffers;

  static int buffers_for(int64_t taps) { return taps > taps_per_partial ? 3 : 2; }

  static tile_plan plan(const window& of) {
    const int64_t taps = product(of.size);
    return plan_tiles(
        of, {buffers_for(taps) * int64_t{sizeof(Value)}, taps * int64_t{sizeof(tap<Value>)}});
  }

  DEVARRAY_FN const Value* operator()(team members, const tile<Value>& in) const {
    const tap_summary summary = *list.summary;
    auto* const taps = reinterpret_cast<tap<Value>*>(in.buffer(buffers));
    members.each(summary.count, [&](int i) { taps[i] = list.taps[i]; });

    const Value* const values = in.values;
    const Value* const window_ends = values + (in.elements - in.span);
    const auto sign = static_cast<Value>(summary.mirror_sign);
    const auto add_one = [=](Value total, int p, tap<Value> at) {
      return rounded_add(total, rounded_multiply((values + at.offset)[p], at.weight));
    };
    const auto add_pair = [=](Value total, int p, tap<Value> at) {
      const Value mirrored = rounded_multiply((window_ends - at.offset)[p], sign);
      const Value both = rounded_add((values + at.offset)[p], mirrored);
      return rounded_add(total, rounded_multiply(both, at.weight));
    };

    Value* const totals = in.buffer(1);
    for (int first = 0; first == 0 || first < summary.count; first += taps_per_partial) {
      const int left = summary.count - first;
      const int end = first + (left < taps_per_partial ? left : taps_per_partial);
      const int first_pair = summary.mirror_sign == 0 ? end : (first == 0 ? 1 : first);
      Value* const sums = in.buffer(first == 0 ? 1 : 2);
      fill_buffer(members, in.span, sums, Value{0});
      fold_taps(members, in.span, sums, add_one, taps + first, taps + first_pair);
      fold_taps(members, in.span, sums, add_pair, taps + first_pair, taps + end);
      if (first > 0) members.each_simd(in.span, [=](int p) { totals[p] += sums[p]; });
    }
    return totals;
  }
};

/// The weights along one axis: a caller's array, three numbers, or else a Gaussian.
struct line_weights {
  enum class kind : std::uint8_t { array, three, gaussian };

  kind is;
  real_reader array{};
  double three[3] = {};
  gaussian_shape gaussian{};

  DEVARRAY_FN double operator()(int index) const {
    if (is == kind::array) return array(index);
    if (is == kind::three) return three[index];
    const auto x = static_cast<double>(gaussian.radius - index);
    // Each derivative follows from the two before it, as Hermite polynomials do.
    double value = std::exp(-0.5 / gaussian.variance * (x * x)) / gaussian.total;
    double previous = 0;
    for (int64_t order = 0; order < gaussian.order; ++order) {
      const double next = -((x * value) + (static_cast<double>(order) * previous));
      previous = value;
      value = next / gaussian.variance;
    }
    return value;
  }

  /// 1 if `count` weights are the same backwards, −1 if they are but for the sign, or else 0.
  DEVARRAY_FN int symmetry(int count) const {
    if (count % 2 == 0) return 0;
    if (is == kind::gaussian) return gaussian.order % 2 == 0 ? 1 : -1;
    bool is_even = true;
    bool is_odd = true;
    for (int i = 0; i < count / 2 && (is_even || is_odd); ++i) {
      const double first = (*this)(i);
      const double second = (*this)(count - 1 - i);
      is_even = is_even && first == second;
      is_odd = is_odd && first == -second;
    }
    return is_even ? 1 : (is_odd ? -1 : 0);
  }
};

/// Pairs the taps of a symmetric line, which halves the products and keeps a derivative of a flat
/// region at exactly zero. Two `float`s are only ever subtracted, since their sum could overflow.
template <class Value>
struct write_line_taps {
  line_weights weights;
  tap_layout layout;
  tap_pointers<Value> list;

  DEVARRAY_FN void operator()(team members, int64_t /*index*/, std::byte* memory) const {
    auto* const summary = reinterpret_cast<tap_summary*>(memory);
    members.each(1, [&](int /*only*/) {
      const int symmetry = weights.symmetry(layout.count);
      const int sign = std::same_as<Value, float> && symmetry > 0 ? 0 : symmetry;
      *summary = {sign == 0 ? layout.count : (layout.count / 2) + 1, sign};
      *list.summary = *summary;
    });
    const int count = summary->count;
    members.each(count, [&](int i) {
      const int index = (i == 0 ? count : i) - 1;
      list.taps[i] = {index * layout.row_step(), static_cast<Value>(weights(layout.source(index)))};
    });
  }
};

template <class In, class Out, class Value>
region weighted_sums(const region& input, const window& of, const tile_plan& plan,
                     const tap_list<Value>& list) {
  const weighted_sum<Value> filter{list.pointers(),
                                   weighted_sum<Value>::buffers_for(plan.taps.count)};
  return filtered(input, plan, number_reader<In, Value>(of.cval), filter, wrapping_writer<Out>{});
}

template <class In, class Out>
region correlated_line(const region& input, const window& along, const line_weights& weights) {
  using value = work_t<In, Out>;
  if (!input.buffer) return allocate_region(along.shape, sizeof(Out));
  const tile_plan plan = weighted_sum<value>::plan(along);
  const tap_list<value> list(plan.taps.count);
  backend::for_each_tile(1, sizeof(tap_summary),
                         write_line_taps<value>{weights, plan.taps, list.pointers()});
  return weighted_sums<In, Out>(input, along, plan, list);
}

/// As in SciPy, a weight of zero hides even a NaN here, though not along one axis.
template <class In, class Out>
region correlated(const region& input, const window& of, const real_array& weights) {
  using value = work_t<In, Out>;
  if (!input.buffer) return allocate_region(of.shape, sizeof(Out));
  const tile_plan plan = weighted_sum<value>::plan(of);
  const weighted_candidates<value> candidates{{plan.taps, nullptr}, weights.reader(), true};
  return weighted_sums<In, Out>(input, of, plan,
                                list_taps<value>(candidates, plan.taps.count, plan.taps.count));
}

/// Runs `pass<From>(image, i)` for each i below `count`. As in SciPy, each stores its result as
/// `Out`.
template <class Out, array_like X, class Pass>
device_array<Out> in_passes(const X& x, int count, const Pass& pass) {
  using In = value_type_t<X>;
  require_real<Out>();
  if (x.size() == 0) return empty<Out>(x.shape());
  region result = pass(std::type_identity<In>{}, packed<In>(x), 0);
  for (int i = 1; i < count; ++i) result = pass(std::type_identity<Out>{}, result, i);
  return adopt<Out>(std::move(result));
}

/// `weights_of(i)` gives the weights along `passes[i]`.
template <class Out, array_like X, class Weights>
device_array<Out> correlated_lines(const X& x, const window& whole, const dims& passes,
                                   const Weights& weights_of) {
  return in_passes<Out>(x, passes.rank(), [&](auto type, const region& image, int i) {
    using In = typename decltype(type)::type;
    return correlated_line<In, Out>(image, whole.along(passes[i]), weights_of(i));
  });
}

template <class Out, array_like X>
device_array<Out> correlate_all(std::string_view name, const X& x, const real_array& weights,
                                const ndimage::filter_options& options, bool convolves) {
  using In = value_type_t<X>;
  require_real<Out>();
  const window of = window::of_array(name, x.shape(), options, "weights", weights.shape());
  return adopt<Out>(correlated<In, Out>(packed<In>(x), convolves ? of.reversed() : of, weights));
}

template <class Out, array_like X>
device_array<Out> correlate_along(std::string_view name, const X& x, const real_array& weights,
                                  const ndimage::filter1d_options& options, bool convolves) {
  using In = value_type_t<X>;
  require_real<Out>();
  const window of =
      window::of_array(name, x.shape(), on_one_axis(options), "weights", weights.shape());
  return adopt<Out>(correlated_line<In, Out>(packed<In>(x), convolves ? of.reversed() : of,
                                             {line_weights::kind::array, weights.reader()}));
}

template <class Out, array_like X>
device_array<Out> gaussian_filtered(std::string_view name, const X& x,
                                    const per_axis<any_real>& sigma,
                                    const ndimage::gaussian_options& options) {
  const gaussian_plan plan = plan_gaussian(name, x.shape(), sigma, options);
  return correlated_lines<Out>(x, plan.whole, plan.passes, [&](int i) {
    gaussian_shape kernel = plan.kernels[static_cast<std::size_t>(i)];
    if (std::integral<Out> && kernel.order == 0) {
      // Rounding must not leave a flat region just under its value, which would then lose 1.
      const auto roundings = static_cast<double>(kernel.radius > 0 ? kernel.radius + 4 : 0);
      kernel.total *= 1 - (roundings * std::numeric_limits<double>::epsilon());
    }
    return line_weights{.is = line_weights::kind::gaussian, .gaussian = kernel};
  });
}

inline line_weights three_weights(double first, double middle, double last) {
  return {.is = line_weights::kind::three, .three = {first, middle, last}};
}

template <class Out, array_like X>
device_array<Out> sobel_filtered(const X& x, int64_t axis, const ndimage::sobel_options& options) {
  const window whole("sobel", x.shape(), {options.mode, options.cval}, 3);
  dims passes = whole.axes;
  const int first = normalize_axis("sobel", axis, x.ndim());
  passes.erase(first);
  passes.insert(0, first);
  return correlated_lines<Out>(x, whole, passes, [](int i) {
    return i == 0 ? three_weights(-1, 0, 1) : three_weights(1, 2, 1);
  });
}

template <class Out, array_like X>
device_array<Out> laplace_filtered(const X& x, const ndimage::laplace_options& options) {
  using In = value_type_t<X>;
  require_real<Out>();
  const window whole("laplace", x.shape(), {options.mode, options.cval, 0, options.axes}, 3);
  const region input = packed<In>(x);
  const auto along = [&](int64_t axis) {
    // With no axis there is one weight, and the input is copied as in SciPy.
    return adopt<Out>(correlated_line<In, Out>(input, whole.along(axis), three_weights(1, -2, 1)));
  };
  const dims passes = whole.passes();
  device_array<Out> result = along(passes[0]);
  for (int i = 1; i < passes.rank(); ++i) result += along(passes[i]);
  return result;
}

template <class Out, array_like X>
device_array<Out> box_means(const X& x, const window& whole) {
  const dims passes = whole.passes();
  return in_passes<Out>(x, passes.rank(), [&](auto type, const region& image, int i) {
    using In = typename decltype(type)::type;
    return running_pass<true>(image, whole.along(passes[i]),
                              number_reader<In, work_t<In, Out>>(whole.cval),
                              wrapping_writer<Out>{});
  });
}

}  // namespace devarray::detail::image
