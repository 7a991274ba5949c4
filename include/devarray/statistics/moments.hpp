// Variances and weighted means.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/reduce/functions.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/reduce/totals.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/statistics/reducers.hpp>

#include <concepts>
#include <cstdint>

namespace devarray::detail {

enum class spread : std::uint8_t { variance, deviation };

/// Two passes, the mean and then the squares about it, so that a large mean costs no accuracy.
template <array_like X>
auto spread_of(const reduction& over, spread wanted, const X& x, double ddof) {
  using T = value_type_t<X>;
  const auto centre =
      over.run(mean_reducer<spread_centre_t<T>, T>{{}, static_cast<double>(over.length())}, x)
          .reshape(over.kept_shape());
  return over.run(variance_reducer_for<T>(over.length(), ddof, wanted == spread::deviation),
                  fuse(deviation_op{}, x, centre));
}

/// Where each value's weight lies. Weights for the reduced axes alone follow the axes as given.
inline layout weight_layout(const dims& shape, const dims& weights, const axis_list& given) {
  if (weights == shape) return contiguous_layout(shape);
  const dims axes = given.in_given_order("average", shape.rank());
  if (weights != at_axes(shape, axes)) {
    fail<shape_error>("average: weights of shape ", weights, " match neither shape ", shape,
                      " nor its axes ", axes);
  }
  layout placed{dims::filled(shape.rank(), 1), dims::filled(shape.rank(), 0)};
  for (int i = 0; i < axes.rank(); ++i) {
    placed.shape[axes[i]] = weights[i];
    placed.strides[axes[i]] = contiguous_layout(weights).strides[i];
  }
  return placed;
}

template <class Result, array_like X>
device_array<Result> weighted_mean(const X& x, const axis_list& axes, const real_array& given,
                                   bool keep) {
  const reduction over("average", x.shape(), axes, keep);
  const auto weights = fuse(dependent_t<real_reader, X>{given.reader()},
                            positions(weight_layout(x.shape(), given.shape(), axes)));
  if (!all(sum(weights, over.axes)).item()) fail<value_error>("average: the weights sum to zero");
  return over.run(average_reducer<Result, wide_t<value_type_t<X>>>{},
                  fuse(with_weight_op{}, x, weights));
}

template <array_like X>
auto nan_spread_of(const reduction& over, spread wanted, const X& x, double ddof) {
  using T = value_type_t<X>;
  if constexpr (std::integral<T>) {
    return spread_of(over, wanted, x, ddof);
  } else {
    const auto centre =
        over.run(nanmean_reducer<spread_centre_t<T>, T>{}, x).reshape(over.kept_shape());
    return over.run(nanvar_reducer<T>{{}, ddof, wanted == spread::deviation},
                    fuse(counted_deviation_op{}, x, centre));
  }
}

}  // namespace devarray::detail
