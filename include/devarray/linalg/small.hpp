// The short way for small matrices, which a back end may factorise in one pass with no library.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/backend/lapack.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/matmul/product_plan.hpp>

namespace devarray::detail {

inline bool has_small_matrices(const dims& shape) {
  return backend::takes_small_matrices(checked_size(batch_of(shape)), shape[-2], shape[-1]);
}

template <class T>
device_view<const T> as_one_batch(const device_view<const T>& x) {
  return x.ndim() <= 3 ? x : x.reshape({-1, x.shape(-2), x.shape(-1)});
}

/// Of a matrix, or a stack with one axis of them. For use while the view lives.
template <class T>
strided_matrices<T> strided_matrices_of(const device_view<const T>& x) {
  const layout& of = layout_of(x);
  return {read_pointer(x),
          of.rank() == 3 ? of.shape[0] : 1,
          static_cast<int>(of.shape[-2]),
          static_cast<int>(of.shape[-1]),
          of.strides[0],
          of.strides[-2],
          of.strides[-1]};
}

/// `short_way(out)` stores the results of ordinary matrices, and says whether there are no others.
/// Those are left to `general_way()`, which has the errors and the care for extreme values. The
/// ordinary ones are then stored again, so that no result depends on the rest of its batch.
template <class T, class Short, class General>
device_array<T> small_or_general(const dims& shape, [[maybe_unused]] bool is_small,
                                 [[maybe_unused]] const Short& short_way,
                                 const General& general_way) {
  if constexpr (backend::factorises_small_matrices) {
    if (is_small) {
      region found = allocate_region(shape, sizeof(T));
      if (short_way(reinterpret_cast<T*>(found.order_write()))) return adopt<T>(std::move(found));
      found = {};
      device_array<T> all = general_way();
      short_way(all.data());
      return all;
    }
  }
  return general_way();
}

}  // namespace devarray::detail
