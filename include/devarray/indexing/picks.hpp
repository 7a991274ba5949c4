// The one gather and the one scatter: flat indices, or a mask, over neighbouring axes of an array.
#pragma once

#include <devarray/array/compound.hpp>
#include <devarray/backend/picks.hpp>
#include <devarray/indexing/coordinates.hpp>
#include <devarray/scalar/ops/comparison.hpp>

#include <algorithm>

namespace devarray::detail {

/// The axes from `first` up to `last`, taken as one.
struct picked_axes {
  int first = 0;
  int last = 0;

  int64_t extent(const dims& shape) const { return grouped_shape(shape, first, last)[1]; }

  /// `shape` with other axes in place of these.
  dims replaced(const dims& shape, const dims& by) const {
    dims result;
    for (int axis = 0; axis < first; ++axis) result.push_back(shape[axis]);
    for (const int64_t extent : by) result.push_back(extent);
    for (int axis = last; axis < shape.rank(); ++axis) result.push_back(shape[axis]);
    return result;
  }
};

/// Elements picked by index. The result has the axes of the indices in place of the picked ones.
struct index_picks {
  picked_axes axes;
  operand indices;  // Contiguous integers of any size, in range.
  bool are_distinct = false;

  dims shape(const dims& array) const { return axes.replaced(array, indices->shape()); }

  template <class T>
  region gather(const region& array) const {
    region values = allocate_region(shape(array.shape()), sizeof(T));
    gather_into<T>(array, values);
    return values;
  }

  /// `values` are contiguous, and as many as are picked.
  template <class T>
  void gather_into(const region& array, const region& values) const {
    if (!require_kernels<T>() || !values.buffer) return;
    const reading places(indices);
    backend::gather_picks(walk(array, *places),
                          reinterpret_cast<const words_of<T>*>(array.order_read()),
                          reinterpret_cast<words_of<T>*>(values.order_write()));
  }

  /// `array(picks) = x`.
  template <class T, class X>
  void assign(const region& array, X&& x) const {
    scatter<T>(array, in_memory(lazy_to_write<T>(std::forward<X>(x))), repeats::any_values);
  }

  /// `array(picks) += x` and its kin, which change an element once however often it is picked.
  template <class T, class Combine, class X>
  void update(const region& array, const Combine& combine, X&& x) const {
    const region values = gather<T>(array);
    detail::update(view_of<T>(values), combine, std::forward<X>(x));
    scatter<T>(array, make_operand(values),
               array_like<X> ? repeats::any_values : repeats::same_values);
  }

  /// Combines an element with a value by Op, as often as it is picked.
  template <class Op, class T, class X>
  void combine(const region& array, X&& x) const {
    write_picks<T>(array, in_memory(lazy_to_write<T>(std::forward<X>(x))),
                   [](const pick_walk& walk, std::byte* to, const std::byte* from) {
                     backend::combine_picks<Op>(walk, reinterpret_cast<T*>(to),
                                                reinterpret_cast<const T*>(from));
                   });
  }

 private:
  dims grouped(const region& array) const {
    dims groups = grouped_shape(array.shape(), axes.first, axes.last);
    groups[1] = product(indices->shape());
    return groups;
  }

  pick_walk walk(const region& array, const region& places) const {
    return {array.elements,
            axes.first,
            axes.last,
            {places.order_read(), places.itemsize},
            places.elements.size()};
  }

  template <class T>
  void scatter(const region& array, operand values, repeats known) const {
    write_picks<T>(array, std::move(values),
                   [&](const pick_walk& walk, std::byte* to, const std::byte* from) {
                     backend::scatter_picks(walk, reinterpret_cast<words_of<T>*>(to),
                                            reinterpret_cast<const words_of<T>*>(from),
                                            are_distinct ? repeats::none : known);
                   });
  }

  template <class T, class Write>
  void write_picks(const region& array, operand values, const Write& write) const {
    const dims wanted = shape(array.shape());
    dims given = values->shape();
    drop_leading_ones({&values, 1}, given, wanted.rank());
    if (!broadcasts_to(given, wanted)) {
      fail<shape_error>("cannot write shape ", given, " into a selection of shape ", wanted);
    }
    if (!require_kernels<T>() || checked_size(wanted) == 0) return;

    // The indices and the values are readers too, so this also settles their overlap with the
    // array.
    preserve_readers(array);
    const reading places(indices);
    const reading held(values);
    const region& source = *held;
    const auto rows = view_of<const T>(source.with(broadcast_layout(source.elements, wanted)))
                          .reshape(grouped(array));
    const region& from = access::region_of(rows);
    pick_walk pairs = walk(array, *places);
    std::copy_n(from.elements.strides.begin(), 3, pairs.value_strides);
    write(pairs, array.order_write(), from.order_read());
  }
};

/// Elements picked by a mask, which has the shape of the picked axes and stays lazy.
template <class Formula>
struct mask_picks {
  picked_axes axes;
  lazy<Formula> mask;
  operand shared{};  // The values of a named expression, which every use that counts them shares.

  template <class T>
  region gather(const region& array) const {
    const axis_group picked(array.elements, axes.first, axes.last);
    if constexpr (backend::can_select<T>) {
      if (picked.rank == 1 && picked.size == array.elements.size() && picked.size > 0) {
        // Each flag picks one element, which can go straight to its place.
        using words = words_of<T>;
        const auto* const first = reinterpret_cast<const words*>(array.order_read());
        region values;
        if (!select_at_once(first, picked.strides[0], values)) {
          values = compact<words>(*reading(flags(mask)),
                                  [&](const bool* flags, int64_t size, words* out) {
                                    backend::select(flags, size, first, picked.strides[0], out);
                                  });
        }
        return values.with(contiguous_layout(axes.replaced(array.shape(), values.shape())));
      }
    }
    return as_indices(mask).template gather<T>(array);
  }

  template <class T, class X>
  void assign(const region& array, X&& x) {
    if constexpr (array_like<X>) {
      if (x.ndim() > 0) {
        return as_indices(std::move(mask)).template assign<T>(array, std::forward<X>(x));
      }
    }
    write_where<T>(array, lazy_to_write<T>(std::forward<X>(x)));
  }

  template <class T, class Combine, class X>
  void update(const region& array, const Combine& combine, X&& x) {
    if constexpr (array_like<X>) {
      if (x.ndim() > 0) {
        return as_indices(std::move(mask)).template update<T>(array, combine, std::forward<X>(x));
      }
    }
    auto value = lazy_to_write<T>(combine(view_of<T>(array), std::forward<X>(x)));
    write_where<T>(array, std::move(value));
  }

 private:
  /// Selects without storing the mask, if nothing else reads it and the back end can.
  template <class Words>
  bool select_at_once([[maybe_unused]] const Words* first, [[maybe_unused]] int64_t stride,
                      [[maybe_unused]] region& values) const {
    if constexpr (backend::selects_by_formula && !is_plain_input<Formula>) {
      if (shared) return false;
      const operation_scope named("nonzero");
      forbid_waiting("nonzero");
      const planned_formula planned(mask.formula);
      const erased_lazy inputs = planned.inputs_of(mask);
      bound_operands bound(mask.shape, {nullptr, 0, contiguous_layout(mask.shape)}, inputs,
                           storing::all);
      merge_axes(bound.nest());
      const region total = allocate_region({}, sizeof(int64_t));
      const auto allocate = [&] {
        int64_t count = 0;
        download(&count, total);
        values = allocate_region({count}, sizeof(Words));
        return values.buffer ? reinterpret_cast<Words*>(values.order_write()) : nullptr;
      };
      return backend::select_where<decltype(planned.formula), Words>(
          planned.formula, bound.nest(), first, stride,
          reinterpret_cast<int64_t*>(total.order_write()), allocate);
    }
    return false;
  }

  operand flags(lazy<Formula> value) const {
    if constexpr (!is_plain_input<Formula>) {
      if (shared) return shared->shared()->stored();
    }
    return in_order(std::move(value));
  }

  index_picks as_indices(lazy<Formula> value) const {
    return {axes, make_operand(indices_of_nonzero(lazy_record<bool>(flags(std::move(value))))),
            true};
  }

  /// With one value for all, the count does not matter: one fused pass, and no wait.
  template <class T, class Value>
  void write_where(const region& array, lazy<Value> value) {
    shared = nullptr;
    rearrange(mask.operands, mask.shape, [&](layout of) {
      for (int axis = axes.last; axis < array.shape().rank(); ++axis) of.add_axis(1, 0);
      return of;
    });
    auto chosen =
        apply_lazily(ops::where{}, std::move(mask), std::move(value), lazy_input<T>(array));
    write(array, std::move(chosen));
  }
};

template <class Mask>
auto picks_by_mask(picked_axes axes, Mask&& mask) {
  operand shared;
  if constexpr (!std::is_void_v<typename named_formula<Mask>::type>) {
    shared = std::move(access::to_shared(mask).operands[0]);
  }
  auto flags = to_lazy(std::forward<Mask>(mask));
  return mask_picks<decltype(flags.formula)>{axes, std::move(flags), std::move(shared)};
}

}  // namespace devarray::detail
