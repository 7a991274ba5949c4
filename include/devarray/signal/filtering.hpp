// Filtering with carried state, and forwards and backwards.
#pragma once

#include <devarray/signal/direct_convolution.hpp>
#include <devarray/signal/recursive_filter.hpp>

namespace devarray::detail {

/// A user's state as a new array of shape (sections × order, outer, inner). Only sections have an
/// axis for themselves, and only a transfer function's state broadcasts, as in SciPy.
template <class T>
device_array<T> state_from(std::string_view name, const numbers& zi, const line_shape& lines,
                           int64_t count, int64_t order, bool are_sections) {
  dims wanted = lines.unfolded(order);
  if (are_sections) wanted.insert(0, count);
  const dims& given = zi.shape();
  const bool broadcasts = !are_sections && given.rank() == wanted.rank() &&
                          given[lines.axis] == order && broadcasts_to(given, wanted);
  if (given != wanted && !broadcasts) {
    fail<shape_error>(name, ": zi has shape ", given, ", but along axis ", lines.axis, " of shape ",
                      lines.shape, " the filter needs ", wanted);
  }
  if (zi.is_complex() && !complex_number<T>)
    fail<value_error>(name, ": zi is complex, but the filter and the signal are real");
  const device_view<const T> parts =
      broadcast_to(zi.as<T>(), wanted).reshape({count, lines.outer, order, lines.inner});
  return parts.transpose({0, 2, 1, 3}).copy().reshape({count * order, lines.outer, lines.inner});
}

/// The reverse of `state_from`.
template <class T>
device_array<T> state_for_user(const device_array<T>& state, const line_shape& lines, int64_t count,
                               int64_t order, bool are_sections) {
  dims shape = lines.unfolded(order);
  if (are_sections) shape.insert(0, count);
  return state.reshape({count, order, lines.outer, lines.inner})
      .transpose({0, 2, 1, 3})
      .copy()
      .reshape(shape);
}

/// `count` outputs from `start` on, of the convolution of folded lines with a sequence.
template <class T>
device_array<T> convolved_along(const device_view<const T>& x, const device_view<const T>& taps,
                                int64_t start, int64_t count) {
  const convolution_plan plan({0, start, 0}, {x.shape(0), count, x.shape(2)});
  return convolved_directly<T>(plan, x, taps.reshape({1, taps.size(), 1}));
}

/// A filter with no feedback is a convolution, so a NaN reaches only as far as its taps. The state
/// is what earlier samples add to the coming outputs.
template <class T>
device_array<T> filtered_without_feedback(const device_view<const T>& taps,
                                          const device_view<const T>& x, device_array<T>* state) {
  const int64_t length = x.shape(1);
  const int64_t order = taps.size() - 1;
  auto y = convolved_along(x, taps, 0, length);
  if (state == nullptr || y.size() == 0 || order == 0) return y;
  auto next = convolved_along(x, taps, length, order);
  const device_view<const T> earlier = state->transpose({1, 0, 2});
  const int64_t used = std::min(order, length);
  y(_, slice(0, used)) += earlier(_, slice(0, used));
  next(_, slice(0, order - used)) += earlier(_, slice(used, order));
  *state = next.transpose({1, 0, 2}).copy();
  return y;
}

/// A filter whose coefficients have passed their checks.
template <class T, class Tap>
class checked_filter {
 public:
  checked_filter(std::string_view name, const numbers& b, const numbers& a)
      : name_(name),
        facts_((require_sequence(name, "b", b), check_denominators(name, a, false))),
        has_feedback_(a.size() > 1),
        engine_(b, a) {}
  checked_filter(std::string_view name, const numbers& sos)
      : name_(name), facts_(check_denominators(name, sos, true)), sections_(sos), engine_(sos) {}

  /// `zf` is empty if `zi` is null.
  signal::filtered<T> one_way(const device_view<const T>& x, integer axis, const numbers* zi) {
    const line_shape lines(name_, x.shape(), axis);
    const int64_t count = engine_.section_count();
    const bool are_sections = sections_.has_value();
    device_array<T> state;
    if (zi != nullptr) {
      state = state_from<T>(name_, *zi, lines, count, engine_.order(), are_sections);
    } else if (has_feedback_) {
      state = zeros<T>({engine_.states(), lines.outer, lines.inner});
    }
    signal::filtered<T> result;
    const auto samples = lines.fold<T>(x);
    if (has_feedback_) {
      result.y = empty<T>(samples.shape());
      engine_.apply(samples, result.y, state);
    } else {
      result.y = filtered_without_feedback<T>(taps(), samples, zi != nullptr ? &state : nullptr);
    }
    result.y = std::move(result.y).reshape(lines.shape);
    if (zi != nullptr)
      result.zf = state_for_user(state, lines, count, engine_.order(), are_sections);
    return result;
  }

  device_array<Tap> steady_state() const {
    require_steady_state();
    return engine_.steady_state();
  }

  device_array<T> both_ways(const device_view<const T>& x,
                            const signal::filtfilt_options& options) {
    using enum signal::padtype;
    const line_shape lines(name_, x.shape(), options.axis);
    if (options.padtype > constant)
      fail<value_error>(name_, ": padtype must be odd, even, constant or none, not ",
                        name_of(options.padtype));
    int64_t margin = 0;
    if (options.padtype != none) margin = options.padlen ? options.padlen->value : default_margin();
    if (margin < 0) fail<value_error>(name_, ": padlen, ", margin, ", is negative");
    if (lines.length <= margin) {
      fail<value_error>(name_, ": the signal's length, ", lines.length,
                        ", must be greater than padlen, which is ", margin);
    }
    require_steady_state();
    const signal::padtype mode = options.padtype == constant ? edge : options.padtype;
    const auto samples = lines.fold<T>(x);
    auto y = has_feedback_ ? recursively_both_ways(samples, margin, mode)
                           : convolved_both_ways(samples, margin, mode);
    return std::move(y).reshape(lines.shape);
  }

 private:
  device_view<const T> taps() const { return contiguous<T>(engine_.numerator()); }

  void require_steady_state() const {
    if (facts_.has_pole_at_one)
      fail<value_error>(name_, ": a denominator sums to 0, so the filter has no steady state");
  }

  int64_t default_margin() const {
    if (!sections_) return 3 * (engine_.order() + 1);
    // The margin is a shape, so a graph too takes it from the values that the sections have now.
    const recording_pause pause;
    return 3 * (engine_.states() + 1 - check_denominators(name_, *sections_, true).unused_orders);
  }

  /// The margins are arrays of their own, so the signal is never copied.
  device_array<T> recursively_both_ways(const device_view<const T>& x, int64_t margin,
                                        signal::padtype mode) {
    const device_array<Tap> steady = engine_.steady_state().reshape({engine_.states(), 1, 1});
    const auto settled_at = [&](const device_view<const T>& part, int64_t index) {
      return device_array<T>(steady * part(_, index));
    };
    auto y = empty<T>(x.shape());
    auto ends = empty<T>({x.shape(0), margin, x.shape(2)});
    fill_margin<T>(x, -margin, mode, {}, ends);
    auto state = margin > 0 ? settled_at(ends, 0) : settled_at(x, 0);
    engine_.template apply<T>(ends, ends, state);
    engine_.apply(x, y, state);
    fill_margin<T>(x, x.shape(1), mode, {}, ends);
    engine_.template apply<T>(ends, ends, state);
    state = settled_at(margin > 0 ? ends : y, -1);
    engine_.template apply<T>(ends, ends, state, true);
    engine_.template apply<T>(y, y, state, true);
    return y;
  }

  /// Beginning in the steady state is the same as repeating the first sample.
  device_array<T> convolved_both_ways(const device_view<const T>& x, int64_t margin,
                                      signal::padtype mode) const {
    const int64_t order = engine_.order();
    const int64_t used = std::min(margin, order);
    const auto forward_taps = taps();
    device_array<T> y = extended<T>(x, used, used, mode);
    if (used < order) y = extended<T>(y, order - used, 0, signal::padtype::edge);
    y = convolved_along<T>(y, forward_taps, order, x.shape(1) + used);
    if (used < order) y = extended<T>(y, 0, order - used, signal::padtype::edge);
    return convolved_along<T>(y, forward_taps(slice(_, _, -1)).copy(), order, x.shape(1));
  }

  std::string_view name_;
  filter_facts facts_;
  bool has_feedback_ = true;
  std::optional<numbers> sections_;
  recursive_filter<Tap> engine_;
};

/// For samples of type `X`.
template <class X, class... Coefficients>
using filter_for = checked_filter<filtered_t<X, Coefficients...>,
                                  tap_t<filtered_t<X, Coefficients...>, Coefficients...>>;

}  // namespace devarray::detail
