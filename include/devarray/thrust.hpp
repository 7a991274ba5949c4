// Thrust's algorithms on arrays, views and expressions. CUDA only.
#pragma once

#include <devarray/array.hpp>
#include <devarray/interop/borrow.hpp>
#include <devarray/interop/thrust.hpp>

namespace devarray::inline DEVARRAY_ABI {

/// A device iterator over `x` in C order, valid while `x`'s memory is. It can write if `x` can, and
/// then counts as a write: live expressions keep their values. That of an expression computes each
/// value as it is read.
template <detail::array_like X>
auto thrust_begin(X&& x) {
  using T = detail::element_t<X>;
  if constexpr (!detail::stored<X>) {
    return detail::formula_iterator(detail::to_lazy(x));
  } else {
    T* first = nullptr;
    if constexpr (std::is_const_v<T>) {
      first = detail::read_pointer(x);
    } else {
      first = detail::write_pointer(detail::writable(x));
    }
    if (const auto& buffer = detail::access::region_of(x).buffer) buffer->expose();
    if constexpr (detail::is_owner<std::remove_cvref_t<X>>) {
      return thrust::device_ptr<T>(first);
    } else {
      return detail::strided_iterator(first, x.shape(), x.strides());
    }
  }
}

/// The iterator past the last element of `x`.
template <detail::array_like X>
auto thrust_end(X&& x) {
  return thrust_begin(x) + x.size();
}

/// A 1-d view of a `thrust::device_vector`, valid until the vector is resized or destroyed.
template <class Vector>
  requires requires(Vector& vector) { vector.data().get(); }
auto borrow(Vector& vector) {
  return borrow(vector.data().get(), {vector.size()});
}

/// The execution policy that runs an algorithm on the current stream, with temporaries from the
/// pool, and waits only where the algorithm returns a value.
inline auto thrust_policy() {
  return thrust::cuda::par_nosync(detail::pool_allocator{}).on(detail::current_native());
}

}  // namespace devarray::inline DEVARRAY_ABI
