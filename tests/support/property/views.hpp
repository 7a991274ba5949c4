// Random chains of views. The reference knows no strides: it lists where each element is.
#pragma once

#include "shapes.hpp"

#include <devarray/shape/dimensions.hpp>

#include <complex>

namespace property {

/// A view or an expression, and for each of its elements a place in the reference's values.
template <class X>
struct tracked {
  X actual;
  dims shape;
  longs places;

  /// Takes a view whose elements are at `first + Σ index · steps` in the flattened old one.
  void become(X next, const dims& next_shape, const dims& steps, int64_t first = 0) {
    actual = std::move(next);
    shape = next_shape;
    places = picked(places, walk(shape, steps, first));
  }

  void transpose(trial& t, const dims& order) {
    t.tell(".transpose(", order, ")");
    become(actual.transpose(order), in_order(shape, order), in_order(flat_steps(shape), order));
  }

  /// Python's rules, by counting.
  void slice(trial& t, int axis, int64_t start, int64_t stop, int64_t step) {
    t.tell(".slice(axis ", axis, ", ", start, ":", stop, ":", step, ")");
    const int64_t extent = shape[axis];
    const int64_t before = step > 0 ? 0 : -1;
    const auto place = [&](int64_t bound) {
      return std::clamp(bound < 0 ? bound + extent : bound, before, before + extent);
    };
    const int64_t end = place(stop);
    dims next = shape;
    next[axis] = 0;
    for (int64_t i = place(start); step > 0 ? i < end : i > end; i += step) ++next[axis];
    dims steps = flat_steps(shape);
    const int64_t first = place(start) * steps[axis];
    steps[axis] *= step;
    become(da::swapaxes(da::swapaxes(actual, 0, axis)(da::slice(start, stop, step)), 0, axis), next,
           steps, first);
  }

  void index_last(trial& t, int64_t index) {
    t.tell("[..., ", index, "]");
    dims next = shape;
    next.erase(shape.rank() - 1);
    become(actual(da::ellipsis, index), next, flat_steps(shape),
           index < 0 ? index + shape.back() : index);
  }

  void expand(trial& t, int axis) {
    t.tell(".expand_dims(", axis, ")");
    shape.insert(axis, 1);
    actual = da::expand_dims(actual, axis);
  }

  void diagonal(trial& t, int64_t offset) {
    t.tell(".diagonal(", offset, ")");
    const int64_t row = std::max<int64_t>(-offset, 0);
    const int64_t column = std::max<int64_t>(offset, 0);
    dims next = shape;
    dims steps = flat_steps(shape);
    const int64_t first = (row * steps[0]) + (column * steps[1]);
    const int64_t step = steps[0] + steps[1];
    for (dims* list : {&next, &next, &steps, &steps}) list->erase(0);
    next.push_back(std::max<int64_t>(std::min(shape[0] - row, shape[1] - column), 0));
    steps.push_back(step);
    become(da::diagonal(actual, offset), next, steps, first);
  }

  void reshape(trial& t, const dims& next) {
    t.tell(".reshape(", next, ")");
    shape = next;
    actual = actual.reshape(next);
  }

  /// One of the changes that never copy or repeat an element.
  void change_at_random(trial& t) {
    const int rank = shape.rank();
    const int64_t kind = t.below(8);
    if (rank == 0 || (kind == 7 && rank < 7)) return expand(t, t.axis_below(rank + 1));
    if (kind == 6 && rank > 1) return diagonal(t, t.between(-2, 2));
    if (kind == 5 && shape.back() > 0) {
      return index_last(t, from_either_end(t, t.below(shape.back()), shape.back()));
    }
    if (kind < 2) return transpose(t, random_order(t, rank));
    const int axis = t.axis_below(rank);
    const int64_t extent = shape[axis];
    const int64_t step = t.between(1, 3);
    const int64_t low = t.one_in(6) ? t.between(-extent - 2, extent + 2) : t.below(2);
    const int64_t high = t.one_in(6) ? t.between(-extent - 2, extent + 2) : extent - t.below(2);
    if (t.one_in(2)) return slice(t, axis, high, low == 0 ? -extent - 1 : low, -step);
    slice(t, axis, low, high, step);
  }
};

/// Small whole numbers, so that arithmetic on them is exact.
template <class T>
T small_number(unsigned bits) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(static_cast<int>(bits >> 26U) - 32);
  } else {
    using real = typename T::value_type;
    return {small_number<real>(bits), small_number<real>(bits << 6U)};
  }
}

template <class T>
std::vector<T> random_numbers(trial& t, int64_t count) {
  auto bits = static_cast<unsigned>(t.below(1000));
  std::vector<T> numbers(static_cast<std::size_t>(count));
  for (T *to = numbers.data(), *end = to + count; to != end; ++to) {
    bits = (bits * 1664525U) + 1013904223U;
    *to = small_number<T>(bits);
  }
  return numbers;
}

/// A flat array, and what it should hold.
template <class T>
struct buffer {
  using view = tracked<da::device_view<da::detail::device_type_t<T>>>;

  std::vector<T> expected;
  da::device_array<da::detail::device_type_t<T>> actual;

  explicit buffer(std::vector<T> numbers)
      : expected(std::move(numbers)), actual(da::to_device(expected)) {}

  view part(trial& t, int64_t first, int64_t count) {
    t.tell("memory[", first, ":", first + count, "]");
    return {actual(da::slice(first, first + count)), count, walk(count, 1, first)};
  }

  void write(const longs& places, const std::vector<T>& numbers) {
    T* const memory = expected.data();
    const T* number = numbers.data();
    for (const int64_t place : places) memory[place] = *number++;
  }
};

/// A way for a shape to lie in memory: shifted, with its axes in any order, stepped and padded.
struct placement {
  dims shape;
  dims order;
  dims stored;
  dims steps;
  int64_t first = 0;

  placement(trial& t, const dims& wanted) : shape(wanted) {
    order = t.one_in(3) ? random_order(t, shape.rank()) : da::detail::all_axes(shape.rank());
    stored = steps = shape;
    const bool is_dense = !t.one_in(2);
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const int64_t step = !is_dense && t.one_in(4) ? t.between(2, 3) : 1;
      const int64_t padding = !is_dense && t.one_in(3) ? t.between(1, 4) : 0;
      steps[axis] = !is_dense && t.one_in(4) ? -step : step;
      stored[order[axis]] = (shape[axis] * step) + std::min(padding, shape[axis] / 2);
    }
    first = t.one_in(3) ? t.below(18) : 0;
  }

  int64_t end() const { return first + product(stored); }

  template <class T>
  typename buffer<T>::view in(trial& t, buffer<T>& memory, std::string_view name) const {
    t.tell("\n", name, " = ");
    auto view = memory.part(t, first, product(stored));
    view.reshape(t, stored);
    if (order != da::detail::all_axes(order.rank())) view.transpose(t, order);
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const int64_t step = steps[axis];
      const int64_t reach = shape[axis] * step;
      if (step < 0) view.slice(t, axis, -1, reach - 1, step);
      if (step > 0 && view.shape[axis] != shape[axis]) view.slice(t, axis, 0, reach, step);
    }
    return view;
  }
};

/// Random values of a given shape, placed at random in memory of their own.
template <class T>
struct operand {
  placement where;
  buffer<T> memory;
  typename buffer<T>::view view;

  operand(trial& t, const dims& shape, std::string_view name)
      : where(t, shape),
        memory(random_numbers<T>(t, where.end())),
        view(where.in(t, memory, name)) {}

  const auto& actual() const { return view.actual; }
  std::vector<T> expected() const { return picked(memory.expected, view.places); }
  std::vector<T> broadcast_to(const dims& shape) const {
    return shape == view.shape ? expected() : picked(expected(), broadcast_walk(shape, view.shape));
  }

  /// Sets one element, by its index in C order.
  void set(trial& t, int64_t index, T value) {
    t.tell("\nelement ", index, " = ", value);
    memory.expected[view.places[index]] = value;
    memory.actual(view.places[index]) = value;
  }
};

template <class T>
bool holds_nan(T value) {
  if constexpr (std::integral<T>) {
    return false;
  } else {
    return std::isnan(std::real(value)) || std::isnan(std::imag(value));
  }
}

/// NaN equals NaN here.
template <class T>
void expect(const dims& shape, std::span<const T> found, const dims& expected_shape,
            const std::vector<T>& expected, double tolerance) {
  if (shape != expected_shape) refute("the shape is ", shape, ", not ", expected_shape);
  const T* const actual = found.data();
  const T* const wanted = expected.data();
  for (std::size_t i = 0, count = found.size(); i < count; ++i) {
    if (actual[i] == wanted[i] || (holds_nan(actual[i]) && holds_nan(wanted[i]))) continue;
    if constexpr (!std::integral<T>) {
      if (std::abs(actual[i] - wanted[i]) <= tolerance) continue;
    }
    refute("element ", i, " of shape ", shape, " is ", +actual[i], ", not ", +wanted[i]);
  }
}

template <class X, class T>
void expect(const X& actual, const dims& shape, const std::vector<T>& expected,
            double tolerance = 0) {
  const auto found = values(actual);
  expect<T>(actual.shape(), found, shape, expected, tolerance);
}

/// The gaps between a view's elements included.
template <class T>
void expect_contents(const buffer<T>& memory) {
  expect(memory.actual, memory.expected.size(), memory.expected);
}

}  // namespace property
