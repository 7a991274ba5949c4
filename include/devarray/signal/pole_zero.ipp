// The bodies of pole_zero.hpp.
#pragma once

#include <devarray/signal/pole_zero.hpp>

#include <cmath>
#include <numbers>

namespace devarray::detail {

/// The analogue low-pass filter whose critical frequency is 1.
DEVARRAY_COLD pole_zero_filter prototype_filter(int64_t order, std::optional<double> ripple) {
  pole_zero_filter filter;
  const auto n = static_cast<double>(order);
  const double epsilon = ripple ? std::sqrt(std::expm1(*ripple * std::numbers::ln10 / 10)) : 0;
  std::complex<double> gain = 1;
  for (int64_t m = 1 - order; m < order; m += 2) {
    const double angle = std::numbers::pi * static_cast<double>(m) / (2 * n);
    filter.poles.push_back(
        ripple ? -std::sinh(std::complex<double>(std::asinh(1 / epsilon) / n, angle))
               : -std::polar(1.0, angle));
    gain *= -filter.poles.back();
  }
  if (ripple) filter.gain = gain.real() / (order % 2 == 0 ? std::hypot(1, epsilon) : 1);
  return filter;
}

/// Moves a prototype, which has no zeros, to a band. `low` and `high` are the same for one edge.
DEVARRAY_COLD void move_to_band(pole_zero_filter& filter, signal::btype kind, double low,
                                double high) {
  using signal::btype;
  const bool has_two_edges = kind == btype::bandpass || kind == btype::bandstop;
  const bool is_inverted = kind == btype::highpass || kind == btype::bandstop;
  const double scale = has_two_edges ? high - low : low;
  const double centre = std::sqrt(low * high);
  const std::size_t order = filter.poles.size();
  std::complex<double> gain = filter.gain;
  for (std::size_t i = 0; i < order; ++i) {
    std::complex<double> pole = filter.poles[i];
    gain = is_inverted ? gain / -pole : gain * scale;
    pole = is_inverted ? scale / pole : scale * pole;
    filter.poles[i] = pole;
    if (kind != btype::lowpass) filter.zeros.emplace_back(0, kind == btype::bandstop ? centre : 0);
    if (!has_two_edges) continue;
    pole /= 2;
    // The sign of this zero puts a real pole's pair in SciPy's order.
    if (pole.imag() == 0) pole.imag(is_inverted ? -0.0 : 0.0);
    const std::complex<double> spread = std::sqrt((pole * pole) - (centre * centre));
    filter.poles[i] = pole + spread;
    filter.poles.push_back(pole - spread);
  }
  for (std::size_t i = 0; kind == btype::bandstop && i < order; ++i)
    filter.zeros.emplace_back(0, -centre);
  filter.gain = gain.real();
}

/// The bilinear transform s = (z − 1) / (z + 1).
DEVARRAY_COLD void make_digital(pole_zero_filter& filter) {
  std::complex<double> gain = filter.gain;
  for (std::size_t i = 0; i < filter.poles.size(); ++i) {
    if (i < filter.zeros.size()) {
      gain *= 1.0 - filter.zeros[i];
      filter.zeros[i] = (1.0 + filter.zeros[i]) / (1.0 - filter.zeros[i]);
    } else {
      filter.zeros.emplace_back(-1, 0);
    }
    gain /= 1.0 - filter.poles[i];
    filter.poles[i] = (1.0 + filter.poles[i]) / (1.0 - filter.poles[i]);
  }
  filter.gain = gain.real();
}

DEVARRAY_COLD pole_zero_filter design_iir(std::string_view name, int64_t order,
                                          std::optional<double> ripple,
                                          const frequency_list& critical,
                                          const signal::iir_options& options) {
  constexpr int highest_order = 1000;
  if (order < 0 || order > highest_order)
    fail<value_error>(name, ": the order, ", order, ", must be from 0 to ", highest_order);
  if (ripple && !(*ripple > 0 && std::isfinite(*ripple)))
    fail<value_error>(name, ": the ripple, ", *ripple, " dB, is not positive and finite");
  if (options.analog && options.fs)
    fail<value_error>(name, ": an analog filter has no fs, but it is ", options.fs->value);
  const double fs = options.fs.value_or(2);
  std::vector<double> edges = critical.values;
  if (const std::size_t wanted = options.btype < signal::btype::bandpass ? 1 : 2;
      edges.size() != wanted) {
    fail<value_error>(name, ": a ", name_of(options.btype), " filter takes ", wanted,
                      " critical frequencies, not ", edges.size());
  }
  if (edges.size() == 2 && edges[0] >= edges[1])
    fail<value_error>(name, ": the frequency ", edges[0], " must be less than ", edges[1]);
  const double limit = options.analog ? std::numeric_limits<double>::infinity() : fs / 2;
  for (double& edge : edges) {
    if (!(edge > 0 && edge < limit))
      fail<value_error>(name, ": the frequency ", edge, " must be above 0 and below ", limit);
    if (!options.analog) edge = std::tan(std::numbers::pi * (edge / fs));
  }
  pole_zero_filter filter = prototype_filter(order, ripple);
  filter.is_analog = options.analog;
  move_to_band(filter, options.btype, edges.front(), edges.back());
  if (!options.analog) make_digital(filter);
  if (!std::isnormal(filter.gain))
    fail<value_error>(name, ": at order ", order, " the gain is out of range: it is ", filter.gain);
  return filter;
}

DEVARRAY_COLD std::vector<double> polynomial_of(const root_list& roots, double gain) {
  root_list terms;
  terms.emplace_back(1, 0);
  for (const std::complex<double> root : roots) {
    terms.emplace_back(0, 0);
    for (std::size_t k = terms.size() - 1; k > 0; --k) terms[k] -= root * terms[k - 1];
  }
  std::vector<double> result(terms.size());
  for (std::size_t k = 0; k < terms.size(); ++k) result[k] = gain * terms[k].real();
  return result;
}

/// The roots that no section has yet. One root stands for each conjugate pair.
class unpaired_roots {
 public:
  enum kind : std::uint8_t { any, real, paired };

  [[gnu::cold]] explicit unpaired_roots(const root_list& all) {
    for (const std::complex<double> root : all) {
      const bool is_real = std::abs(root.imag()) <= 0x1p-52 * 100 * std::abs(root);
      if (is_real || root.imag() > 0) roots_.emplace_back(root.real(), is_real ? 0 : root.imag());
    }
  }

  [[gnu::cold]] std::size_t count(kind wanted) const {
    std::size_t found = 0;
    for (const std::complex<double> root : roots_) found += is(root, wanted) ? 1U : 0U;
    return found;
  }

  /// Moves the root of that kind with the least `distance` to `taken`, with its conjugate. Of those
  /// that tie it takes a pair first, and then the leftmost.
  [[gnu::cold]] void take(kind wanted, function_ref<double(std::complex<double>)> distance,
                          root_list& taken) {
    const auto rank = [&](std::complex<double> root) {
      return std::array{distance(root), is(root, real) ? 1.0 : 0.0, root.real()};
    };
    std::complex<double>* best = nullptr;
    for (std::complex<double>& root : roots_) {
      if (is(root, wanted) && (best == nullptr || rank(root) < rank(*best))) best = &root;
    }
    if (best == nullptr) return;
    taken.push_back(*best);
    if (!is(*best, real)) taken.push_back(std::conj(*best));
    *best = roots_.back();
    roots_.pop_back();
  }

 private:
  static bool is(std::complex<double> root, kind wanted) {
    return wanted == any || (root.imag() == 0) == (wanted == real);
  }

  root_list roots_;
};

DEVARRAY_COLD numbers sections_of(const pole_zero_filter& filter) {
  using enum unpaired_roots::kind;
  pole_zero_filter even = filter;
  if (!filter.is_analog) {
    const std::size_t order = std::max<std::size_t>((filter.poles.size() + 1) / 2 * 2, 2);
    even.poles.resize(order);
    even.zeros.resize(order);
  }
  unpaired_roots poles(even.poles);
  unpaired_roots zeros(even.zeros);
  const auto margin = [&](std::complex<double> pole) {
    return std::abs(filter.is_analog ? pole.real() : 1 - std::abs(pole));
  };
  const std::size_t count = std::max<std::size_t>((even.poles.size() + 1) / 2, 1);
  std::vector<double> rows(6 * count);
  // The poles that are nearest to instability go last, with the zeros that are nearest to them.
  for (std::size_t row = count; row-- > 0;) {
    root_list p;
    root_list z;
    poles.take(any, margin, p);
    if (p.size() == 1) poles.take(real, margin, p);
    const auto nearness = [&](std::complex<double> zero) { return std::abs(zero - p[0]); };
    const bool needs_real_zero_later = !p.empty() && p[0].imag() != 0 && poles.count(real) == 1 &&
                                       zeros.count(real) == 1 &&
                                       poles.count(any) + 1 == zeros.count(any);
    zeros.take(p.size() == 1 ? real : needs_real_zero_later ? paired : any, nearness, z);
    if (z.size() < p.size()) zeros.take(real, nearness, z);
    const std::vector<double> b = polynomial_of(z, row == 0 ? filter.gain : 1);
    const std::vector<double> a = polynomial_of(p, 1);
    for (std::size_t k = 0; k < b.size(); ++k) rows[(6 * row) + 3 - b.size() + k] = b[k];
    for (std::size_t k = 0; k < a.size(); ++k) rows[(6 * row) + 6 - a.size() + k] = a[k];
  }
  return {rows, dims{count, 6}};
}

}  // namespace devarray::detail
