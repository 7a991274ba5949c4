// Claims about Fourier transforms, against the sum that defines them.
#pragma once

#include "reductions.hpp"

#include <devarray/fft/functions.hpp>

#include <numbers>

namespace property {

using complex = std::complex<double>;

/// An array that is transformed along one axis after another.
struct naive_transform {
  dims shape;
  std::vector<complex> all;

  /// Cuts or pads `axis` to `n` points and keeps `kept` of the results. With `is_half`, the points
  /// past the middle mirror those before it.
  void along(int64_t axis, int64_t n, int64_t kept, double sign, bool is_half) {
    std::vector<complex> roots;
    roots.reserve(static_cast<std::size_t>(n));
    for (int64_t k = 0; k < n; ++k) {
      roots.push_back(std::polar(
          1., sign * 2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(n)));
    }
    const lines from(shape, axis);
    const int64_t given = std::min(shape[axis], is_half ? (n / 2) + 1 : n);
    shape[axis] = kept;
    const lines to(shape, axis);
    std::vector<complex> next(static_cast<std::size_t>(product(shape)));
    for (std::size_t line = 0; line < to.starts.size(); ++line) {
      for (int64_t k = 0; k < kept; ++k) {
        complex& sum = next[to.starts[line] + to.along[k]];
        for (int64_t j = 0; j < given; ++j) {
          const complex term = all[from.starts[line] + from.along[j]] * roots[j * k % n];
          sum += is_half && j > 0 && 2 * j != n ? term + std::conj(term) : term;
        }
      }
    }
    all = std::move(next);
  }
};

/// Some of the axes in any order, a few of them cut or padded.
inline da::fft::nd_options random_transform(trial& t, const dims& shape) {
  da::fft::nd_options how{.norm = static_cast<da::fft::norm>(t.below(3))};
  for (const int64_t axis : random_order(t, shape.rank())) {
    if (!how.axes.empty() && t.one_in(2)) break;
    how.axes.push_back(from_either_end(t, axis, shape.rank()));
    how.s.push_back(shape[axis] == 0 || t.one_in(4) ? t.between(1, shape[axis] + 2) : shape[axis]);
  }
  return how;
}

/// `fftn` or `ifftn` if both types are complex, and otherwise `rfftn` or `irfftn`. One axis goes to
/// the 1-D form.
template <class In, class Out>
void transforms_match_their_definition(trial& t) {
  namespace fft = da::fft;
  constexpr bool from_real = std::floating_point<In>;
  constexpr bool to_real = std::floating_point<Out>;
  const bool is_inverse = to_real || (!from_real && t.one_in(2));
  const dims shape = random_shape(t, t.one_in(20) ? 256 : 48, 1);
  const operand<In> a(t, shape, is_inverse ? "inverse transform of a" : "transform of a");

  fft::nd_options how = random_transform(t, shape);
  if (to_real && t.one_in(2)) how.s.back() = (2 * how.s.back()) - 1;
  t.tell("\naxes ", how.axes, ", lengths ", how.s, ", norm ", static_cast<int>(how.norm));

  const auto given = a.expected();
  naive_transform naive{shape, {given.begin(), given.end()}};
  for (int i = 0; i < how.axes.rank(); ++i) {
    const bool is_last = i == how.axes.rank() - 1;
    naive.along(how.axes[i], how.s[i], from_real && is_last ? (how.s[i] / 2) + 1 : how.s[i],
                is_inverse ? 1 : -1, to_real && is_last);
  }
  const auto points = static_cast<double>(product(how.s));
  const double whole = (how.norm == fft::norm::backward) == is_inverse ? points : 1;
  const double divisor = how.norm == fft::norm::ortho ? std::sqrt(points) : whole;
  std::vector<Out> expected;
  for (const complex z : naive.all) {
    if constexpr (to_real) {
      expected.push_back(static_cast<Out>(z.real() / divisor));
    } else {
      expected.emplace_back(z / divisor);
    }
  }

  const auto& x = a.actual();
  const bool is_1d = how.axes.rank() == 1;
  const fft::options one{.n = how.s[0], .axis = how.axes[0], .norm = how.norm};
  const auto found = [&] {
    if constexpr (from_real) {
      return is_1d ? fft::rfft(x, one) : fft::rfftn(x, how);
    } else if constexpr (to_real) {
      return is_1d ? fft::irfft(x, one) : fft::irfftn(x, how);
    } else {
      if (is_inverse) return is_1d ? fft::ifft(x, one) : fft::ifftn(x, how);
      return is_1d ? fft::fft(x, one) : fft::fftn(x, how);
    }
  }();
  const double epsilon = std::numeric_limits<decltype(std::abs(Out()))>::epsilon();
  expect(found, naive.shape, expected, 256 * epsilon * points / divisor);
  expect_contents(a.memory);
}

}  // namespace property
