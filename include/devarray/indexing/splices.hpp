// Copies of an array with parts of an axis left out or put in.
#pragma once

#include <devarray/array/braces.hpp>
#include <devarray/array/operators.hpp>
#include <devarray/indexing/functions.hpp>
#include <devarray/sort/sorting.hpp>

#include <algorithm>
#include <string_view>
#include <vector>

namespace devarray::detail {

/// The position of the `kept`-th part that remains when every `step`-th from `first` goes.
struct skip_deleted_op {
  slice_range gone;

  DEVARRAY_FN int64_t operator()(int64_t kept) const {
    if (kept < gone.first) return kept;
    const int64_t passed =
        gone.step == 1 ? gone.count : ((kept - gone.first) / (gone.step - 1)) + 1;
    return kept + (passed < gone.count ? passed : gone.count);
  }
};

/// The indices that remain along an axis. Those of an integer or a slice need no wait.
template <class I, class Obj>
device_array<I> remaining_indices(const Obj& obj, const indexed_axis& axis) {
  if constexpr (std::integral<Obj>) {
    axis.check(obj);
    const int64_t first = index_into_range{axis.extent, index_mode::raise}(obj);
    return remaining_indices<I>(slice(first, first + 1), axis);
  } else if constexpr (std::same_as<Obj, slice>) {
    slice_range gone = resolve_slice(obj, axis.extent);
    if (gone.count <= 1) gone.step = 1;
    if (gone.step < 0) gone = {gone.first + ((gone.count - 1) * gone.step), gone.count, -gone.step};
    return fuse(dependent_t<skip_deleted_op, I>{gone}, flat_indices({axis.extent - gone.count}));
  } else if constexpr (mask_like<Obj>) {
    if (obj.shape() != dims{axis.extent}) {
      fail<shape_error>("delete_: a mask of shape ", obj.shape(), " for an axis of size ",
                        axis.extent);
    }
    return flatnonzero(!obj);
  } else {
    auto stays = ones<dependent_t<bool, I>>({axis.extent});
    index_picks{{0, 1}, given_indices(obj, axis)}.template assign<dependent_t<bool, I>>(
        access::region_of(stays), false);
    return flatnonzero(stays);
  }
}

struct from_either_end_op {
  int64_t extent;

  template <class I>
  DEVARRAY_FN int64_t operator()(I index) const {
    return static_cast<int64_t>(index) + (integer_less(index, 0) ? extent : 0);
  }
};

/// Inserts along one axis of `x`. An index may also be the extent, which is after the last part.
template <class T>
class inserter {
  using index = index_t<T>;

 public:
  inserter(const device_view<const T>& x, optional_axis axis)
      : x_(axis.axis ? x : x.reshape({-1})),
        axis_(normalize_axis("insert", axis.axis.value_or(0), x_.ndim())),
        extent_(x_.shape(axis_)) {}

  template <class Obj>
  device_array<T> at(const Obj& obj, const device_view<const T>& values) const {
    if constexpr (std::integral<Obj>) {
      return at_one_place(checked(obj), values, true);
    } else if constexpr (std::same_as<Obj, slice>) {
      const slice_range range = resolve_slice(obj, extent_);
      return at(dependent_t<expression<input<position>>, T>(
                    positions({{range.count}, {range.step}, range.first})),
                values);
    } else if constexpr (mask_like<Obj>) {
      require_list(obj.shape());
      return at(flatnonzero(obj), values);
    } else if constexpr (require_index_arrays<Obj>()) {
      require_list(obj.shape());
      if (obj.size() == 1) return at_one_place(checked(obj.item()), values, obj.ndim() == 0);
      const auto given = readable(obj);
      if (given.size() > 0) {
        const auto [lowest, highest] = known_bounds<value_type_t<Obj>>(access::region_of(given));
        checked(lowest);
        checked(highest);
      }
      return at_places(fuse(from_either_end_op{extent_}, given), values);
    } else {
      return {};
    }
  }

 private:
  static void require_list(const dims& shape) {
    if (shape.rank() > 1) fail<shape_error>("insert: indices of shape ", shape, " are not a list");
  }

  template <class I>
  int64_t checked(I given) const {
    if (integer_less(extent_, given) || integer_less(given, -extent_)) {
      fail<index_error>("insert: index ", +given, " is out of range for axis ", axis_,
                        " with size ", extent_);
    }
    return from_either_end_op{extent_}(given);
  }

  region longer_by(int64_t count) const {
    dims shape = x_.shape();
    shape[axis_] += count;
    return allocate_region(shape, sizeof(T));
  }

  /// As in NumPy, for an index that is no list the first axis of the values counts the new parts.
  device_array<T> at_one_place(int64_t place, const device_view<const T>& values,
                               bool is_scalar) const {
    const region& given = access::region_of(values);
    layout turned = given.elements;
    while (turned.rank() < x_.ndim()) turned = expanded(turned, 0);
    if (is_scalar) turned = with_axes_moved(turned, 0, axis_);
    const int64_t count = turned.shape[axis_];
    const region result = longer_by(count);
    const region& source = access::region_of(x_);
    const auto part = [&](const region& of, int64_t first, int64_t length) {
      return of.with(narrowed(of.elements, axis_, first, length));
    };
    assign<T>(part(result, place, count), view_of<const T>(given.with(turned)));
    store(part(result, 0, place), lazy_input<T>(part(source, 0, place)));
    store(part(result, place + count, extent_ - place),
          lazy_input<T>(part(source, place, extent_ - place)));
    return adopt<T>(result);
  }

  /// A new part moves on by the number of those that go before it, and so does an old one.
  device_array<T> at_places(const device_array<index>& places,
                            const device_view<const T>& values) const {
    const auto scatter = [](const region& to, int axis, const device_array<index>& indices,
                            const auto& from) {
      index_picks{{axis, axis + 1}, make_operand(access::region_of(indices)), true}
          .template assign<value_type_t<decltype(from)>>(to, from);
    };
    const device_array<index> order = argsort(places);
    const auto ranks = empty<index>(places.shape());
    scatter(access::region_of(ranks), 0, order, arange<index>(places.size()));
    const device_array<index> moved = places + ranks;
    const region result = longer_by(places.size());
    scatter(result, axis_, moved, values);
    const auto is_old = ones<dependent_t<bool, T>>({extent_ + places.size()});
    scatter(access::region_of(is_old), 0, moved, zeros<dependent_t<bool, T>>({}));
    scatter(result, axis_, flatnonzero(is_old), x_);
    return adopt<T>(result);
  }

  device_view<const T> x_;
  int axis_;
  int64_t extent_;
};

}  // namespace devarray::detail
