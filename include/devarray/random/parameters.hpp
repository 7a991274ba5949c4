// The parameters of a distribution, scalars or arrays: their shape, and the rules that they obey.
#pragma once

#include <devarray/array/format.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/random/discrete.hpp>
#include <devarray/reduce.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace devarray::detail {

template <class X>
concept random_parameter = array_like<X> || scalar<X>;

/// NumPy's `size`: a shape, or nothing for the shape that the parameters broadcast to.
class draw_size {
 public:
  draw_size() = default;
  template <std::integral I>
  draw_size(I count) : shape_(dims{count}) {}
  draw_size(std::initializer_list<integer> shape) : shape_(dims(shape)) {}
  draw_size(const dims& shape) : shape_(shape) {}
  template <host_range Extents>
    requires std::convertible_to<Extents, dims>
  draw_size(const Extents& shape) : shape_(dims(shape)) {}
  draw_size(all_t /*none*/) {}

  template <class... Parameters>
  dims resolve(std::string_view name, const Parameters&... parameters) const {
    dims common;
    ((common = broadcast(common, to_lazy(parameters).shape)), ...);
    if (shape_ && !broadcasts_to(common, *shape_)) {
      fail<shape_error>(name, ": parameters of shape ", common, " do not broadcast to ", *shape_);
    }
    checked_size(shape_.value_or(common));
    return shape_.value_or(common);
  }

 private:
  std::optional<dims> shape_;
};

/// A parameter in the type that the distribution computes in. Integers wrap.
template <class T, class X>
auto parameter_as(const X& x) {
  static_assert(kind_of<typename decltype(to_lazy(x))::value_type> != kind::complex,
                "a distribution's parameters are real: pass da::real(x)");
  if constexpr (array_like<X>) {
    return cast_to<T>(x);
  } else {
    return convert<T>(x);
  }
}

/// The same as a `double` or a view of them, so that what takes it is compiled only for those two.
template <class X>
auto wide_parameter(const X& x) {
  if constexpr (array_like<X> && !complex_number<typename decltype(to_lazy(x))::value_type>) {
    return readable_as<double>(x);
  } else {
    return parameter_as<double>(x);
  }
}

/// The index where the rule is broken, and otherwise the largest integer.
template <class Rule>
struct breach_index {
  Rule rule;

  template <class... Values>
  DEVARRAY_FN int64_t operator()(int64_t index, Values... values) const {
    return rule(values...) ? std::numeric_limits<int64_t>::max() : index;
  }
};

/// A parameter's value at an index, with all its digits.
template <class X>
std::string parameter_text(const X& x, const dims& shape, int64_t index) {
  if constexpr (array_like<X>) {
    return parameter_text(broadcast_to(readable(x), shape).reshape({-1})(index).item(), {}, 0);
  } else if constexpr (std::integral<X>) {
    return std::to_string(+x);
  } else {
    return format_scalar(convert<double>(x), float_kind_of<default_type_t<X>>(), false, false);
  }
}

/// Throws `value_error` with the first values that break the rule. Arrays make it wait.
template <class Rule, class First, class... Rest>
void require_parameters(std::string_view message, const Rule& rule, const First& first,
                        const Rest&... rest) {
  const dims shape = draw_size().resolve(message, first, rest...);
  int64_t index = 0;
  if constexpr ((array_like<First> || ... || array_like<Rest>)) {
    if (product(shape) == 0) return;
    const operation_scope named(message.substr(0, message.find(':')));
    index =
        devarray::min(fuse(breach_index<Rule>{rule}, flat_indices(shape), first, rest...)).item();
    if (index >= product(shape)) return;
  } else if (rule(first, rest...)) {
    return;
  }
  std::string values = parameter_text(first, shape, index);
  ((values += " and " + parameter_text(rest, shape, index)), ...);
  if (!shape.empty()) values += " (element " + std::to_string(index) + ")";
  fail<value_error>(message, ", not ", values);
}

/// A finite parameter must stay finite as a `Real`.
template <class Real>
struct range_rule {
  template <class Given>
  DEVARRAY_FN bool operator()(Given given) const {
    return std::isfinite(convert<compute_t<Real>>(given)) || !std::isfinite(convert<double>(given));
  }
};

/// As in NumPy, NaN passes and −0 does not.
template <class Real>
struct scale_rule {
  template <class Given>
  DEVARRAY_FN bool operator()(Given given) const {
    const auto scale = convert<double>(given);
    return std::isnan(scale) || (!std::signbit(scale) && range_rule<Real>{}(given));
  }
};

/// Bounds that differ must still differ as `Real`s, or no value would lie between them.
template <class Real>
struct interval_rule {
  template <class Low, class High>
  DEVARRAY_FN bool operator()(Low low, High high) const {
    const auto from = convert<compute_t<Real>>(low);
    const auto to = convert<compute_t<Real>>(high);
    if (!std::isfinite(to - from)) return false;
    if constexpr (std::integral<Low> && std::integral<High>) {
      return from < to || static_cast<__int128_t>(low) == static_cast<__int128_t>(high);
    } else {
      return from < to || convert<double>(low) == convert<double>(high);
    }
  }
};

/// As in NumPy, NaN passes.
struct positive_rule {
  DEVARRAY_FN bool operator()(double value) const { return value > 0 || std::isnan(value); }
};

struct chance_rule {
  DEVARRAY_FN bool operator()(double p) const { return p >= 0 && p <= 1; }
};

struct trials_rule {
  template <class Count>
  DEVARRAY_FN bool operator()(Count n) const {
    static_assert(std::integral<Count>, "the number of trials is an integer");
    return !integer_less(n, 0) && fits<int64_t>(n);
  }
};

struct poisson_rule {
  DEVARRAY_FN bool operator()(double mean) const {
    return mean >= 0 && mean <= poisson_op::largest_mean;
  }
};

template <class T>
struct bounds_rule {
  bool endpoint;

  template <class Low, class High>
  DEVARRAY_FN bool operator()(Low low, High high) const {
    const __int128_t last = static_cast<__int128_t>(high) - (endpoint ? 0 : 1);
    return fits<T>(low) && low <= last && last <= std::numeric_limits<T>::max();
  }
};

template <class Real, class Scale>
void require_scale(const std::string& operation, const Scale& scale) {
  require_parameters(operation + ": the scale must be 0 or more, and fit the result's type",
                     scale_rule<Real>{}, scale);
}

/// An array of means is not checked, which would cost a wait.
template <class Real, class Loc, class Scale>
void require_loc_and_scale(const std::string& operation, const Loc& loc, const Scale& scale) {
  if constexpr (scalar<Loc>) {
    require_parameters(operation + ": the mean must fit the result's type", range_rule<Real>{},
                       loc);
  }
  require_scale<Real>(operation, scale);
}

}  // namespace devarray::detail
