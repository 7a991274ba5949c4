// Random indices into a population: in any order, with or without replacement, with weights.
#pragma once

#include <devarray/random/parameters.hpp>
#include <devarray/scalar/ops/gather.hpp>
#include <devarray/scan.hpp>
#include <devarray/sort.hpp>

// Each function is a template on its index type, so that only programs that call it compile it.
namespace devarray::detail {

/// The probabilities of `choice`: any real array, or none.
struct probabilities {
  std::optional<device_view<const double>> values;
  double tolerance = 0;  ///< For their sum: the root of their type's precision, as in NumPy.

  probabilities() = default;
  template <class Real = double>
  probabilities(std::initializer_list<listed_real> p) : probabilities(listed<Real>(p)) {}
  template <array_like X>
  probabilities(const X& p) : values(contiguous<double>(p)) {
    using T = value_type_t<X>;
    static_assert(!complex_number<T>, "probabilities are real: pass da::real(p)");
    using precision = std::conditional_t<floating<T>, T, double>;
    tolerance = std::sqrt(convert<double>(std::numeric_limits<precision>::epsilon()));
  }
};

template <class T, class Bits>
device_array<T> bounded_integers(random_sequence& sequence, const dims& shape, uint64_t low,
                                 uint64_t high, bool endpoint) {
  const integer_range<T, Bits> range(low, high, endpoint);
  return map_bits<T>(
      sequence.take<Bits>(product(shape)), shape,
      [&](const auto& bits) { return fuse(range, bits); }, unbiased_bits<Bits>(range.count));
}

/// As in NumPy, a range that fits half a word takes no more.
template <class T, class Low, class High>
device_array<T> random_integers(random_sequence& sequence, const dims& shape, const Low& low,
                                const High& high, bool endpoint) {
  if constexpr (scalar<Low> && scalar<High>) {
    const auto from = static_cast<uint64_t>(low);
    const auto to = static_cast<uint64_t>(high);
    if constexpr (sizeof(T) == 8) {
      if (to - from - (endpoint ? 0 : 1) > std::numeric_limits<uint32_t>::max()) {
        return bounded_integers<T, uint64_t>(sequence, shape, from, to, endpoint);
      }
    }
    return bounded_integers<T, uint32_t>(sequence, shape, from, to, endpoint);
  } else {
    const auto drawn = sequence.take<dependent_t<uint64_t, T>>(product(shape));
    return transform_draw<T, Low, High>(drawn, shape, [&](const auto& bits) {
      return fuse(bounded_op<T>{drawn, endpoint}, bits, flat_indices(shape),
                  parameter_as<uint64_t>(low), parameter_as<uint64_t>(high));
    });
  }
}

/// The order of `count` random words.
template <class Index>
device_array<Index> random_order(random_sequence& sequence, Index count) {
  using word = std::make_unsigned_t<Index>;
  return argsort(generate<word>(sequence.take<word>(count), {count}));
}

/// Step t of Fisher and Yates's shuffle swaps the places t and `targets[t]`. What it takes is found
/// by following those swaps backwards, with no array of the whole population.
struct undo_swaps {
  static constexpr int64_t cost = 128;

  const int64_t* targets;
  const int64_t* steps;  ///< Sorted by target, stably.
  int64_t count;

  DEVARRAY_FN int64_t operator()(int64_t step) const {
    for (int64_t place = targets[step];; place = step) {
      int64_t earlier = 0;  // How many swaps sort before (place, step).
      for (int64_t left = count; left > 0; left /= 2) {
        const int64_t other = steps[earlier + (left / 2)];
        if (targets[other] < place || (targets[other] == place && other < step))
          earlier += left - (left / 2);
      }
      if (earlier == 0 || targets[steps[earlier - 1]] != place) return place;
      step = steps[earlier - 1];
    }
  }
};

template <class Index>
device_array<Index> distinct_indices(random_sequence& sequence, Index population, Index count) {
  if (count > population / 4) return random_order(sequence, population)(slice(count));
  const auto all_steps = flat_indices({count});
  const auto targets = random_integers<Index>(sequence, {count}, all_steps, population, false);
  const device_array<Index> steps = argsort(targets);
  return fuse(undo_swaps{read_pointer(targets), read_pointer(steps), count}, all_steps);
}

struct probability_rule {
  DEVARRAY_FN bool operator()(double p) const { return p >= 0; }
};

/// Probabilities become integers, whose totals are the same in any order and so on any device.
struct probability_to_ticks {
  DEVARRAY_FN int64_t operator()(double p) const { return static_cast<int64_t>(p * 0x1p62); }
};

struct bits_to_tick {
  DEVARRAY_FN int64_t operator()(uint64_t bits, int64_t total) const {
    return static_cast<int64_t>(multiply_high(bits, static_cast<uint64_t>(total)));
  }
};

/// Sorting exponential waiting times whose rates are the weights gives the same order as taking
/// items one by one, by weight. This is the time's logarithm, which no small weight can overflow.
struct log_waiting_time {
  static constexpr int64_t cost = 72;

  DEVARRAY_FN double operator()(uint64_t bits, double p) const {
    if (p == 0) return std::numeric_limits<double>::infinity();
    const unfused<double> wait = 0.0 - log_uniform(bits);
    return (exact_log(wait) - exact_log(unfused<double>(p) * 0x1p64)).value;
  }
};

template <class Index>
device_array<Index> weighted_indices(random_sequence& sequence, Index population, const dims& shape,
                                     const probabilities& given, bool replace) {
  using word = std::make_unsigned_t<Index>;
  const operation_scope named("choice");
  // NOLINTNEXTLINE(*-optional-access): only called with some.
  const device_view<const dependent_t<double, Index>> p = given.values.value();
  if (p.shape() != dims{population}) {
    fail<shape_error>("choice: probabilities of shape ", p.shape(), " for a population of ",
                      population);
  }
  require_parameters("choice: a probability must be 0 or more", probability_rule{}, p);
  if (const double total = sum(p).item(); std::abs(total - 1) > given.tolerance) {
    fail<value_error>("choice: the sum of the probabilities is off from 1 by ", total - 1);
  }
  const Index count = product(shape);
  if (replace) {
    const auto ends = cumsum(fuse(probability_to_ticks{}, p));
    const auto bits = generate<word>(sequence.take<word>(count), shape);
    return searchsorted(ends, fuse(bits_to_tick{}, bits, ends(-1)), {.side = side::right});
  }
  if (const Index possible = sum(p > 0).item(); possible < count) {
    fail<value_error>("choice: cannot take ", count, " without replacement when only ", possible,
                      " probabilities are not zero");
  }
  const auto bits = generate<word>(sequence.take<word>(population), p.shape());
  return argsort(fuse(log_waiting_time{}, bits, p).eval())(slice(count)).reshape(shape);
}

/// A count of items as an index. Refuses an unsigned one that is too large for that.
template <std::integral Count>
int64_t population_of(std::string_view operation, Count count) {
  if (!fits<int64_t>(count)) {
    fail<value_error>(operation, ": a population of ", +count, " is out of range for int64");
  }
  return static_cast<int64_t>(count);
}

template <class Index>
device_array<Index> chosen_indices(random_sequence& sequence, Index population, const dims& shape,
                                   const probabilities& p, bool replace) {
  const Index count = checked_size(shape);
  if (population < 0 || (count > 0 && population < (replace ? 1 : count))) {
    fail<value_error>("choice: cannot take ", count, " from a population of ", population,
                      replace ? "" : " without replacement");
  }
  if (p.values) return weighted_indices(sequence, population, shape, p, replace);
  if (replace) return random_integers<Index>(sequence, shape, 0, population, false);
  return distinct_indices(sequence, population, count).reshape(shape);
}

/// `take`, for indices that need no check and so no wait.
template <class T>
device_array<T> take_unchecked(const device_view<const T>& x, const device_array<int64_t>& indices,
                               int axis) {
  layout others{x.shape(), x.strides()};
  others.shape.erase(axis);
  others.strides.erase(axis);
  dims spread = dims::filled(others.rank(), 1);
  for (int k = 0; k < indices.ndim(); ++k) {
    others.shape.insert(axis + k, indices.shape(k));
    others.strides.insert(axis + k, 0);
    spread.insert(axis + k, indices.shape(k));
  }
  return fuse(gather_op<T>{read_pointer(x), x.strides()[axis]}, positions(others),
              indices.reshape(spread));
}

}  // namespace devarray::detail
