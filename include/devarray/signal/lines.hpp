// The lines of an array along one axis, and how they go on past their ends.
#pragma once

#include <devarray/kernel/for_each.hpp>
#include <devarray/signal/filter_options.hpp>

namespace devarray::detail {

/// A contiguous array seen with three axes, of which the signal's is the middle one.
struct line_shape {
  dims shape;
  int axis;
  int64_t outer = 1;
  int64_t length;
  int64_t inner = 1;

  [[gnu::noinline]] line_shape(std::string_view name, const dims& of, integer given)
      : shape(of), axis(normalize_axis(name, given, of.rank())), length(of[axis]) {
    for (int i = 0; i < of.rank(); ++i) {
      if (i != axis) (i < axis ? outer : inner) *= of[i];
    }
  }

  int64_t channels() const { return outer * inner; }
  dims folded(int64_t samples) const { return {outer, samples, inner}; }
  dims unfolded(int64_t samples) const {
    dims result = shape;
    result[axis] = samples;
    return result;
  }

  /// `x` as contiguous elements of type `T`, with the three axes.
  template <class T, class X>
  device_view<const T> fold(const X& x) const {
    return contiguous<T>(x).reshape(folded(length));
  }
};

/// The value at any place of a line that is not empty. The modes are those of SciPy's `upfirdn`.
template <class T>
struct extended_line {
  const T* samples;
  int64_t length;
  int64_t inner;
  signal::padtype mode;
  T fill;

  DEVARRAY_FN static int64_t wrapped(int64_t place, int64_t period) {
    const int64_t rest = place % period;
    return rest < 0 ? rest + period : rest;
  }

  /// For the modes that do arithmetic.
  DEVARRAY_FN T continued(const T* values, int64_t place) const {
    using enum signal::padtype;
    using real = real_t<T>;
    const int64_t last = length - 1;
    if (mode == antisymmetric) {
      const int64_t at = wrapped(place, 2 * length);
      return at < length ? values[at * inner] : -values[((2 * length) - 1 - at) * inner];
    }
    if (last == 0) return values[0];
    const int64_t end = place < 0 ? 0 : last;
    const int64_t inwards = place < 0 ? 1 : -1;
    const int64_t distance = (end - place) * inwards;
    const T at_end = values[end * inner];
    if (mode == smooth)
      return at_end + ((at_end - values[(end + inwards) * inner]) * static_cast<real>(distance));
    const auto rise = [&] { return at_end - values[(last - end) * inner]; };
    if (mode == line)
      return at_end + (rise() / static_cast<real>(last) * static_cast<real>(distance));
    // Turned about the end point, and then about each new end.
    const int64_t turns = (distance + last - 1) / (2 * last);
    const int64_t rest = distance - (turns * 2 * last);
    const T value = rest >= 0 ? at_end + at_end - values[(end + (inwards * rest)) * inner]
                              : values[(end - (inwards * rest)) * inner];
    return turns == 0 ? value : value + (rise() * static_cast<real>(2 * turns));
  }

  DEVARRAY_FN T at(const T* values, int64_t place) const {
    using enum signal::padtype;
    if (mode == constant) return fill;
    if (mode == edge) return values[place < 0 ? 0 : (length - 1) * inner];
    if (mode == wrap) return values[wrapped(place, length) * inner];
    if (mode == symmetric) {
      const int64_t index = wrapped(place, 2 * length);
      return values[(index < length ? index : (2 * length) - 1 - index) * inner];
    }
    if (mode == reflect || mode == even) {
      const int64_t period = length > 1 ? 2 * (length - 1) : 1;
      const int64_t index = wrapped(place, period);
      return values[(index < length ? index : period - index) * inner];
    }
    if constexpr (std::integral<T> || is_16_bit_float<T>) {
      return fill;
    } else {
      return continued(values, place);
    }
  }

  DEVARRAY_FN void operator()(int64_t outer, int64_t k, int64_t i, int64_t first,
                              span<T, 3> to) const {
    to(outer, k, i) = at(samples + (outer * length * inner) + i, first + k);
  }
};

/// Fills `to` with the places from `first` on, which all lie past one end of the folded lines `x`.
template <class T>
void fill_margin(const device_view<const T>& x, int64_t first, signal::padtype mode, T fill,
                 const device_view<T>& to) {
  devarray::for_each(
      to.shape(), extended_line<T>{read_pointer(x), x.shape(1), x.shape(2), mode, fill}, first, to);
}

/// Folded lines with more samples at each end.
template <class T>
device_array<T> extended(const device_view<const T>& x, int64_t before, int64_t after,
                         signal::padtype mode, T fill = {}) {
  const int64_t end = before + x.shape(1);
  auto result = empty<T>({x.shape(0), end + after, x.shape(2)});
  result(_, slice(before, end)) = x;
  fill_margin(x, -before, mode, fill, result(_, slice(0, before)));
  fill_margin(x, x.shape(1), mode, fill, result(_, slice(end, end + after)));
  return result;
}

}  // namespace devarray::detail
