// Sorting along an axis: it is moved last, and the rows of keys go to the back end.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/backend/sort.hpp>
#include <devarray/scan/along.hpp>
#include <devarray/sort/keys.hpp>

namespace devarray::detail {

template <class T>
constexpr bool require_order() {
  constexpr bool is_number = numeric<T>;
  static_assert(is_number, "only numbers sort: make a numeric key with da::vectorize");
  return is_number && require_kernels<T>();
}

/// The same elements with the axis moved last.
inline region axis_to_back(const region& of, int axis) {
  dims axes = all_axes(of.shape().rank());
  axes.erase(axis);
  axes.push_back(axis);
  return of.with(transposed(of.elements, axes));
}

/// The same elements with the last axis moved to `axis`.
inline region back_to_axis(const region& of, int axis) {
  dims axes = all_axes(of.shape().rank() - 1);
  axes.insert(axis, axes.rank());
  return of.with(transposed(of.elements, axes));
}

/// The elements of `x` as rows along the axis, for reading at once.
template <array_like X>
region rows_along(const X& x, const along_axis& along) {
  const auto whole = readable(x);
  return axis_to_back(
      access::region_of(whole.ndim() == along.shape.rank() ? whole : whole.reshape(along.shape)),
      along.axis);
}

/// Contiguous rows as an array whose `axis` they run along.
template <class T>
device_array<T> from_rows(const region& rows, int axis) {
  const region turned = back_to_axis(rows, axis);
  if (is_contiguous(turned.shape(), turned.elements.strides)) {
    return adopt<T>(turned.with(contiguous_layout(turned.shape())));
  }
  return adopt<T>(evaluate(lazy_input<T>(turned)));
}

template <class Input, class Op>
region mapped(const Op& op, const region& of) {
  return evaluate(apply_lazily(op, lazy_input<Input>(of)));
}

template <class T>
struct read_in_row_op {
  const T* values;

  DEVARRAY_FN T operator()(int64_t row_start, int64_t index) const {
    return values[row_start + index];
  }
};

/// The elements of each contiguous row in the given order.
template <class T>
region reordered(const region& rows, const region& order) {
  layout starts = contiguous_layout(rows.shape());
  starts.shape = order.shape();
  starts.strides.back() = 0;
  const read_in_row_op<T> read{reinterpret_cast<const T*>(rows.order_read())};
  return evaluate(apply_lazily(read, to_lazy(positions(starts)), lazy_input<int64_t>(order)));
}

/// The indices that sort each contiguous row of keys stably. It overwrites the keys.
template <class Key>
region order_of_keys(const region& keys) {
  region order = allocate_region(keys.shape(), sizeof(int64_t));
  if (order.buffer) {
    const int64_t length = keys.shape().back();
    const operation_scope named("argsort");
    backend::order_rows(reinterpret_cast<Key*>(keys.order_write()),
                        reinterpret_cast<int64_t*>(order.order_write()),
                        keys.elements.size() / length, length);
  }
  return order;
}

/// The same, but with ties in the `earlier` order if there is one.
template <class Key>
region order_of_keys(const region& keys, const region* earlier) {
  if (earlier == nullptr) return order_of_keys<Key>(keys);
  using index = dependent_t<int64_t, Key>;
  return reordered<index>(*earlier, order_of_keys<Key>(reordered<Key>(keys, *earlier)));
}

/// The indices that sort each row stably. `earlier` is left out, or points to the order for ties.
template <class T, class... Earlier>
region order_of_rows(const region& rows, bool descending, Earlier... earlier) {
  using bits = element_bits_t<real_t<T>>;
  const auto code = key_code<real_t<T>>(descending, equal_values::share_a_key);
  if constexpr (complex_number<T>) {
    using key_op = complex_key_op<real_t<T>>;
    const region minor = order_of_keys<bits>(mapped<T>(key_op{code, false}, rows), earlier...);
    return order_of_keys<bits>(mapped<T>(key_op{code, true}, rows), &minor);
  } else {
    return order_of_keys<sort_key_t<bits>>(mapped<bits>(code, rows), earlier...);
  }
}

/// Contiguous rows, which are not empty, for the back end to read at once.
template <class Key>
coded_rows<Key> with_code(const region& rows, const to_key_op<Key>& code) {
  const int64_t length = rows.shape().back();
  return {reinterpret_cast<const Key*>(rows.order_read()), code, rows.elements.size() / length,
          length};
}

template <class Key>
void sort_into(const region& result, const region& rows, const to_key_op<Key>& code) {
  if (!result.buffer) return;
  const operation_scope named("sort");
  backend::sort_rows(with_code(rows, code), reinterpret_cast<Key*>(result.order_write()));
}

template <class T>
device_array<T> sorted_rows(const region& rows, int axis, bool descending) {
  if constexpr (complex_number<T>) {
    const region packed = access::region_of(contiguous<T>(view_of<const T>(rows)));
    return from_rows<T>(reordered<T>(packed, order_of_rows<T>(packed, descending)), axis);
  } else {
    using bits = element_bits_t<T>;
    using key = sort_key_t<bits>;
    const auto code = key_code<T>(descending, equal_values::stay_apart);
    if constexpr (sizeof(key) == sizeof(T)) {
      const bool is_last_axis = axis == rows.shape().rank() - 1;
      if (is_last_axis && is_contiguous(rows.shape(), rows.elements.strides)) {
        const region result = allocate_region(rows.shape(), sizeof(T));
        sort_into(result, rows, code);
        return adopt<T>(result);
      }
    }
    // The copies to and from contiguous rows also make the keys and the values.
    const region keys = mapped<bits>(code, rows);
    sort_into<key>(keys, keys, {});
    const region turned = back_to_axis(keys, axis);
    const bool fits_in_place =
        sizeof(key) == sizeof(T) && is_contiguous(turned.shape(), turned.elements.strides);
    const region result = fits_in_place ? keys.with(contiguous_layout(turned.shape()))
                                        : allocate_region(turned.shape(), sizeof(T));
    store(result, apply_lazily(from_key_op<bits>{code}, lazy_input<key>(turned)));
    return adopt<T>(result);
  }
}

}  // namespace devarray::detail
