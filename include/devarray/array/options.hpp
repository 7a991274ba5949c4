// Members for options structs, which cannot be templates if their braces are to name no type.
#pragma once

#include <devarray/array/braces.hpp>
#include <devarray/scalar/plain_arguments.hpp>

#include <concepts>
#include <string_view>

namespace devarray::detail {

/// Any array, but a worse match than a plain `const X&`. An overload that takes it is chosen only
/// when the braces name an option that the other lacks, so an option can change the result's type.
template <class X, class T>
using second_choice = array_base<X, T>;

/// Reads `float`s or `double`s. With neither, every element is 1.
struct real_reader {
  const float* floats = nullptr;
  const double* doubles = nullptr;

  DEVARRAY_FN double operator()(int64_t offset) const {
    if (floats != nullptr) return floats[offset];
    return doubles != nullptr ? doubles[offset] : 1;
  }
};

/// Nothing, or any array, view, expression or list of real numbers, held contiguous.
class real_array {
 public:
  real_array() = default;
  template <array_like X>
  real_array(const X& x) : is_given_(true) {
    using T = value_type_t<X>;
    static_assert(numeric<T> && !complex_number<T>, "weights are real numbers: use da::real");
    using held = std::conditional_t<std::same_as<compute_t<T>, float>, float, double>;
    const device_view<const held> packed = contiguous<held>(x);
    held_ = access::region_of(packed(ellipsis));
  }
  template <class Real = double>
  real_array(std::initializer_list<listed_real> list) : real_array(listed<Real>(list)) {}
  template <host_range Range>
  real_array(const Range& /*values*/) {
    static_assert(never<Range>, "host data must be moved first: use da::to_device(x)");
  }

  explicit operator bool() const { return is_given_; }
  const dims& shape() const { return held_.shape(); }

  /// For use at once, on the current stream.
  real_reader reader() const {
    const std::byte* const first = held_.order_read();
    if (held_.itemsize == sizeof(float)) return {reinterpret_cast<const float*>(first), nullptr};
    return {nullptr, reinterpret_cast<const double*>(first)};
  }

  void require_shape(std::string_view operation, const dims& wanted) const {
    if (is_given_ && shape() != wanted) {
      fail<shape_error>(operation, ": weights of shape ", shape(), " do not match shape ", wanted);
    }
  }

 private:
  region held_;
  bool is_given_ = false;
};

}  // namespace devarray::detail
