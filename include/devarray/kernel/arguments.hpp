// Turns the arguments of launch and for_each into the parameters that the kernel declares.
#pragma once

#include <devarray/array.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/kernel/fused_span.hpp>
#include <devarray/kernel/host_argument.hpp>
#include <devarray/kernel/span.hpp>
#include <devarray/scalar/dtype.hpp>

#include <concepts>
#include <cstdint>
#include <ostream>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace devarray::detail {

/// The element type of a parameter that receives an array.
template <class Parameter>
struct array_parameter {};
template <class T>
struct array_parameter<T*> {
  using element = T;
};
template <class T, int Rank>
struct array_parameter<span<T, Rank>> {
  using element = T;
};

template <class Parameter>
concept takes_array = requires { typename array_parameter<Parameter>::element; };

template <class Argument>
inline constexpr bool is_host_argument = false;
template <class Range, bool CopyIn, bool CopyOut>
inline constexpr bool is_host_argument<host_argument<Range, CopyIn, CopyOut>> = true;

/// `void*` takes any element type.
template <class Declared, class Held>
concept takes_element = std::is_void_v<Declared> || same_element<std::remove_cv_t<Declared>, Held>;

template <class X>
concept mutable_array = stored<X> && !std::is_const_v<element_t<X>>;

enum class argument_fault : std::uint8_t {
  none,
  element_type,
  read_only,
  never_written,
  bare_container,
  array_for_scalar,
  other_expression,
  no_conversion
};

template <class Element, class Range, bool CopyIn, bool CopyOut>
constexpr argument_fault host_argument_fault(
    const host_argument<Range, CopyIn, CopyOut>* /*type*/) {
  if (!takes_element<Element, uploaded_t<Range>>) {
    return argument_fault::element_type;
  }
  return std::is_const_v<Element> && !CopyIn ? argument_fault::never_written : argument_fault::none;
}

template <class Parameter, class Argument>
constexpr argument_fault find_argument_fault() {
  using plain = std::remove_cvref_t<Argument>;
  if constexpr (is_fused_span<Parameter> && array_like<plain>) {
    return bound_fused<Parameter>::template takes<plain> ? argument_fault::none
                                                         : argument_fault::other_expression;
  } else if constexpr (array_like<plain> || is_host_argument<plain>) {
    if constexpr (takes_array<Parameter>) {
      using element = typename array_parameter<Parameter>::element;
      if constexpr (is_host_argument<plain>) {
        return host_argument_fault<element>(static_cast<const plain*>(nullptr));
      } else if constexpr (!takes_element<element, value_type_t<plain>>) {
        return argument_fault::element_type;
      } else {
        return std::is_const_v<element> || mutable_array<Argument> ? argument_fault::none
                                                                   : argument_fault::read_only;
      }
    } else {
      return argument_fault::array_for_scalar;
    }
  } else if constexpr (takes_array<Parameter> && host_range<plain> && !takes_array<plain>) {
    return argument_fault::bare_container;
  } else {
    return std::is_convertible_v<Argument, Parameter> ? argument_fault::none
                                                      : argument_fault::no_conversion;
  }
}

/// One message for each mistake. The instantiation's name shows which argument it concerns.
template <class Parameter, class Argument>
struct argument_check {
  static constexpr argument_fault fault = find_argument_fault<Parameter, Argument>();
  static_assert(fault != argument_fault::element_type,
                "the array's element type is not the kernel's: convert it with .astype<T>()");
  static_assert(fault != argument_fault::read_only,
                "a const array or an expression cannot be written: declare the parameter with a "
                "const element type, or pass a mutable array (.eval() makes one)");
  static_assert(fault != argument_fault::never_written,
                "da::out cannot go to a const parameter: pass it as da::in(v)");
  static_assert(fault != argument_fault::bare_container,
                "a kernel cannot see host memory: pass da::in(v), da::out(v) or da::inout(v), or "
                "copy it with da::to_device");
  static_assert(fault != argument_fault::array_for_scalar,
                "an array needs a pointer or da::span parameter: for its one value, pass .item()");
  static_assert(fault != argument_fault::other_expression,
                "the parameter is for another expression: declare da::fused_span<decltype(e)>");
  static_assert(fault != argument_fault::no_conversion,
                "an argument does not convert to the kernel's parameter: check their order");
  static constexpr bool passed = fault == argument_fault::none;
};

/// Names an argument in a message.
struct argument_place {
  std::string_view operation;
  int number;

  friend std::ostream& operator<<(std::ostream& out, const argument_place& place) {
    return out << place.operation << ": argument " << place.number;
  }
};

template <class Place>
void require_span_rank(const Place& place, const dims& shape, int rank) {
  if (shape.rank() != rank) {
    fail<launch_error>(place, " has shape ", shape, ", but its span has rank ", rank);
  }
}

template <class Parameter>
struct bound_value {
  Parameter value;

  void prepare() const {}
  const Parameter& parameter() const { return value; }
  void finish() const {}
};

/// An array that has passed its checks. Nothing counts as written before `prepare()`.
template <class Parameter, class T>
class bound_array {
 public:
  bound_array(argument_place place, device_view<T> view) : view_(std::move(view)) {
    if constexpr (std::is_pointer_v<Parameter>) {
      if (!view_.is_contiguous()) {
        fail<launch_error>(place, ", of shape ", view_.shape(), " and strides ", view_.strides(),
                           ", is not contiguous: declare a da::span, or pass a .copy()");
      }
    } else {
      require_span_rank(place, view_.shape(), Parameter::ndim());
    }
  }

  /// Comes before any `parameter()`, since a write moves the 0-d values that it would change.
  void prepare() {
    if constexpr (!std::is_const_v<T>) written_ = write_pointer(view_);
  }

  Parameter parameter() const {
    T* first = written_;
    if constexpr (std::is_const_v<T>) first = read_pointer(view_);
    auto* const data = reinterpret_cast<typename array_parameter<Parameter>::element*>(first);
    if constexpr (std::is_pointer_v<Parameter>) {
      return data;
    } else {
      return Parameter(data, view_.shape().data(), view_.strides().data());
    }
  }
  void finish() const {}
  const device_view<T>& view() const { return view_; }

 private:
  device_view<T> view_;
  T* written_ = nullptr;
};

template <class Parameter, class T, class Range>
struct bound_result {
  bound_array<Parameter, T> array;
  Range* destination;

  void prepare() { array.prepare(); }
  Parameter parameter() const { return array.parameter(); }
  void finish() const { array.view().copy_to_host(*destination); }
};

template <class Parameter, class Range, bool CopyIn, bool CopyOut>
auto bind_host_argument(argument_place place, host_argument<Range, CopyIn, CopyOut> argument) {
  using T = uploaded_t<Range>;
  device_array<T> copy = CopyIn ? to_device(*argument.range) : device_array_like(*argument.range);
  bound_array<Parameter, T> array(place, writable(copy));
  if constexpr (CopyOut) {
    return bound_result<Parameter, T, Range>{std::move(array), argument.range};
  } else {
    return array;
  }
}

template <class Parameter, class Argument>
auto bind_argument(argument_place place, Argument&& argument) {
  using plain = std::remove_cvref_t<Argument>;
  if constexpr (is_host_argument<plain>) {
    return bind_host_argument<Parameter>(place, argument);
  } else if constexpr (!array_like<plain>) {
    if constexpr (std::integral<Parameter> && !std::same_as<Parameter, bool> &&
                  std::is_arithmetic_v<plain>) {
      if (!fits<Parameter>(argument)) {
        fail<launch_error>(place, ", ", +argument, ", is out of range for its ",
                           dtype_name<Parameter>(), " parameter");
      }
    }
    return bound_value<Parameter>{static_cast<Parameter>(argument)};
  } else if constexpr (is_fused_span<Parameter>) {
    require_span_rank(place, argument.shape(), Parameter::ndim());
    return bound_fused<Parameter>(to_lazy(std::forward<Argument>(argument)));
  } else if constexpr (std::is_const_v<typename array_parameter<Parameter>::element>) {
    return bound_array<Parameter, const value_type_t<plain>>(place, readable(argument));
  } else {
    return bound_array<Parameter, value_type_t<plain>>(place,
                                                       writable(std::forward<Argument>(argument)));
  }
}

/// The parameters that a kernel declares.
template <class... Parameters>
struct parameter_list {
  template <class... Arguments>
  static constexpr bool accepts() {
    if constexpr (sizeof...(Arguments) != sizeof...(Parameters)) {
      static_assert(never<Arguments...>, "pass one argument for each of the kernel's parameters");
      return false;
    } else {
      return (argument_check<Parameters, Arguments>::passed && ...);
    }
  }

  /// Checks every argument, and then, if there is work, calls `run(parameters...)`.
  template <class Run, class... Arguments>
  static void call(std::string_view operation, bool has_work, const Run& run,
                   Arguments&&... arguments) {
    const operation_scope named(operation);
    [[maybe_unused]] int number = 0;
    std::tuple bound{
        bind_argument<Parameters>({operation, ++number}, std::forward<Arguments>(arguments))...};
    if (!has_work) return;
    std::apply(
        [&run](auto&... each) {
          (each.prepare(), ...);
          run(each.parameter()...);
          count_launch();
          (each.finish(), ...);
        },
        bound);
  }
};

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// A span of an array or a view, for a struct of parameters. It is what `data()` is: unless the
/// array is const it counts as a write, and it does not keep the memory alive.
template <int Rank = 1, array_like X>
auto as_span(X&& x) {
  constexpr bool has_memory =
      detail::stored<X> && (std::is_lvalue_reference_v<X> || detail::is_view<std::remove_cv_t<X>>);
  static_assert(has_memory, "a span needs memory that outlives it: name a da::device_array first");
  if constexpr (has_memory) {
    detail::require_span_rank("as_span: the array", x.shape(), Rank);
    auto* const first = x.data();
    return span<std::remove_pointer_t<decltype(x.data())>, Rank>(first, x.shape().data(),
                                                                 x.strides().data());
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
