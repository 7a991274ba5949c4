// A filter's coefficients or state as an argument, whether the numbers are on the device or not.
#pragma once

#include <devarray/array/options.hpp>
#include <devarray/kernel/for_each.hpp>

#include <vector>

namespace devarray::detail {

/// Values that reach the device among a kernel's arguments.
template <class T>
struct carried_values {
  static constexpr int64_t most = 2048 / sizeof(T);

  T values[most];

  DEVARRAY_FN void operator()(int64_t i, T* to) const { to[i] = values[i]; }
};

/// An array of a few host values. Unlike `to_device` it does not wait, so a graph can record it.
template <class T, class From>
device_array<T> sent_to_device(const From* values, const dims& shape) {
  auto result = empty<T>({product(shape)});
  carried_values<T> part{};
  for (int64_t first = 0; first < result.size(); first += part.most) {
    const int64_t count = std::min(part.most, result.size() - first);
    for (int64_t i = 0; i < count; ++i) part.values[i] = convert<T>(values[first + i]);
    devarray::for_each({count}, part, result(slice(first, first + count)));
  }
  return std::move(result).reshape(shape);
}

/// Reads any of the four types that `numbers` holds.
template <class T>
struct number_reader {
  const std::byte* first;
  int64_t real_size;
  bool is_complex;

  DEVARRAY_FN double part(int64_t index) const {
    return real_size == sizeof(float) ? reinterpret_cast<const float*>(first)[index]
                                      : reinterpret_cast<const double*>(first)[index];
  }

  DEVARRAY_FN T operator()(int64_t offset) const {
    if constexpr (complex_number<T>) {
      if (is_complex) return {part(2 * offset), part((2 * offset) + 1)};
    }
    return static_cast<real_t<T>>(part(offset));
  }
};

/// Numbers in braces, a scalar, a host range or a range of them, or any array. Host values stay
/// here until they are used, so that they can be checked with no wait.
class numbers {
 public:
  numbers(std::initializer_list<any_real> list) : shape_{list.size()} { add_row(list); }
  numbers(std::initializer_list<std::initializer_list<any_real>> rows) { add_rows(rows); }

  template <scalar S>
  numbers(S value) {
    add(value);
  }

  template <host_range Range>
  numbers(const Range& values) {
    if constexpr (host_range<host_element_t<const Range>>) {
      add_rows(values);
    } else {
      shape_ = shape_of_range(values);
      add_row(values);
    }
  }

  template <array_like X>
  numbers(const X& x) : shape_(x.shape()), is_complex_(complex_number<value_type_t<X>>) {
    using held =
        std::conditional_t<std::integral<value_type_t<X>>, double, compute_t<value_type_t<X>>>;
    on_device_ = access::region_of(contiguous<held>(x)(ellipsis));
  }

  /// Values in C order.
  numbers(const std::vector<double>& values, const dims& shape) : shape_(shape) { add_row(values); }

  const dims& shape() const { return shape_; }
  int64_t size() const { return product(shape_); }
  bool is_complex() const { return is_complex_; }
  /// The elements, if they are on the device. Otherwise it has no buffer.
  const region& device_values() const { return on_device_; }

  /// Waits for values that are on the device.
  std::vector<complex<double>> host_values() const;

  /// Contiguous. `T` is complex if the values are.
  template <class T>
  device_view<const T> as() const {
    if (!on_device_.buffer) return sent_to_device<T>(on_host_.data(), shape_);
    if (on_device_.itemsize == sizeof(T) && is_complex_ == complex_number<T>)
      return view_of<const T>(on_device_);
    const number_reader<T> reader{on_device_.order_read(),
                                  on_device_.itemsize / (is_complex_ ? 2 : 1), is_complex_};
    return fuse(reader, flat_indices(shape_)).eval();
  }

 private:
  template <class S>
  void add(const S& value) {
    if constexpr (std::same_as<S, any_real> || real_scalar<S>) {
      on_host_.emplace_back(static_cast<double>(value));
    } else {
      is_complex_ = true;
      on_host_.emplace_back(value.real(), value.imag());
    }
  }

  template <class Row>
  void add_row(const Row& row) {
    for (const auto& value : row) add(value);
  }

  template <class Rows>
  void add_rows(const Rows& rows) {
    shape_ = {std::size(rows), std::size(rows) == 0 ? 0 : std::size(*std::begin(rows))};
    for (const auto& row : rows) {
      if (integer(std::size(row)) != shape_[1]) {
        fail<shape_error>("a filter's rows are ragged: they have ", shape_[1], " and ",
                          std::size(row), " numbers");
      }
      add_row(row);
    }
  }

  dims shape_;
  bool is_complex_ = false;
  std::vector<complex<double>> on_host_;
  region on_device_;
};

template <class Given>
constexpr auto coefficient_type() {
  if constexpr (array_like<Given>) {
    return std::type_identity<value_type_t<Given>>{};
  } else if constexpr (host_range<Given>) {
    using element = std::remove_const_t<host_element_t<const Given>>;
    if constexpr (host_range<element>) {
      return coefficient_type<element>();
    } else {
      return std::type_identity<device_type_t<element>>{};
    }
  } else if constexpr (scalar<Given>) {
    // As in arithmetic, a scalar takes the precision of the arrays.
    return std::type_identity<std::conditional_t<real_scalar<Given>, float, complex<float>>>{};
  } else {
    static_assert(std::same_as<Given, numbers>,
                  "coefficients are an array, a std::vector or numbers in braces: for sections, "
                  "design the filter with <signal::output::sos>");
    return std::type_identity<double>{};
  }
}

/// The type that filtering gives for these coefficients and samples.
template <class... Given>
using filtered_t = promote_t<float, typename decltype(coefficient_type<Given>())::type...>;

/// The type of the coefficients while they filter `T`. Real ones stay real, which saves work.
template <class T, class... Given>
using tap_t = std::conditional_t<complex_number<filtered_t<Given...>>, T, real_t<T>>;

/// What a check of a filter's denominators has found.
struct filter_facts {
  bool has_pole_at_one = false;  ///< Then a constant input has no steady state.
  int64_t unused_orders = 0;     ///< How far the order of sections is below twice their number.
};

/// Checks `a` of a transfer function, or the rows of second-order sections. Values on the device
/// cost a wait the first time after each write, and are not checked while a graph is recorded.
filter_facts check_denominators(std::string_view name, const numbers& given, bool are_sections);

/// Notes that `on_device` holds `values`, so that checking it costs no wait.
void remember_denominators(const region& on_device, const numbers& values, bool are_sections);

/// Refuses anything but a scalar or one axis of numbers.
void require_sequence(std::string_view name, std::string_view what, const numbers& given);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/signal/numbers.ipp>
#endif
