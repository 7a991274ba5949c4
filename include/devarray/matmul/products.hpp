// NumPy's other products: dot, inner, outer, tensordot, kron, cross, and the trace.
#pragma once

#include <devarray/matmul/multiply.hpp>
#include <devarray/shape/rearrange.hpp>

#include <vector>

namespace devarray::detail {

/// The axes below `rank` that are not among `taken`.
inline dims other_axes(int rank, const dims& taken) {
  dims others;
  for (const int64_t axis : all_axes(rank)) {
    if (!lists_axis(taken, axis)) others.push_back(axis);
  }
  return others;
}

/// The sum over `a_axes` paired with `b_axes`, as one matrix product.
template <class T>
device_array<T> contract_axes(std::string_view operation, const device_view<const T>& a,
                              const device_view<const T>& b, const dims& a_axes,
                              const dims& b_axes) {
  const dims a_summed = normalize_axes(operation, a_axes, a.ndim());
  const dims b_summed = normalize_axes(operation, b_axes, b.ndim());
  if (at_axes(a.shape(), a_summed) != at_axes(b.shape(), b_summed)) {
    fail<shape_error>(operation, ": the axes ", a_axes, " of ", a.shape(),
                      " do not match the axes ", b_axes, " of ", b.shape());
  }
  const dims a_kept = other_axes(a.ndim(), a_summed);
  const dims b_kept = other_axes(b.ndim(), b_summed);
  const dims rows = at_axes(a.shape(), a_kept);
  const dims columns = at_axes(b.shape(), b_kept);
  const dims shape = joined(rows, columns);
  const int64_t inner = product(at_axes(a.shape(), a_summed));
  return matrix_product(operation,
                        a.transpose(joined(a_kept, a_summed)).reshape({product(rows), inner}),
                        b.transpose(joined(b_summed, b_kept)).reshape({inner, product(columns)}))
      .reshape(shape);
}

/// The lazy product of two arrays as `T`.
template <class T, class A, class B>
auto elementwise_product(const A& a, const B& b) {
  return fuse_as<T>(ops::multiply{}, a, b);
}

/// The sum of `conj(a) * b` over some axes.
template <class T, class A, class B>
device_array<T> conjugate_dot(std::string_view operation, const A& a, const B& b,
                              const axis_list& axes) {
  const auto terms = fuse(term_op<T, complex_number<T>>{}, a, b);
  return reduction(operation, terms.shape(), axes).run(wide_sum_reducer<T>{}, terms);
}

/// `x` with one axis moved to the end.
template <array_like X>
auto with_axis_last(std::string_view operation, const X& x, int64_t axis) {
  return moveaxis(x, normalize_axis(operation, axis, x.ndim()), -1);
}

/// One axis of a Kronecker product: it moves through the result, and through one factor.
struct kron_axis {
  int64_t extent;
  std::array<int64_t, 3> strides;  // In the result, in a and in b.
};

struct kron_plan {
  dims shape;
  std::vector<kron_axis> axes;

  kron_plan(const layout& a_given, const layout& b_given) {
    const int rank = std::max(a_given.rank(), b_given.rank());
    const layout a = expanded(a_given, all_axes(rank - a_given.rank()));
    const layout b = expanded(b_given, all_axes(rank - b_given.rank()));
    for (int axis = 0; axis < rank; ++axis) {
      shape.push_back(checked_size({a.shape[axis], b.shape[axis]}));
    }
    checked_size(shape);
    const dims strides = contiguous_layout(shape).strides;
    for (int axis = 0; axis < rank; ++axis) {
      axes.push_back({a.shape[axis], {strides[axis] * b.shape[axis], a.strides[axis], 0}});
      axes.push_back({b.shape[axis], {strides[axis], 0, b.strides[axis]}});
    }
    std::erase_if(axes, [](const kron_axis& each) { return each.extent == 1; });
  }
};

/// There may be twice as many axes as an array can have: the first are then walked here.
template <class T>
void store_kron(std::span<const kron_axis> axes, std::array<region, 3> places) {
  if (axes.size() > std::size_t{max_rank}) {
    for (int64_t i = 0; i < axes[0].extent; ++i) {
      store_kron<T>(axes.subspan(1), places);
      for (std::size_t k = 0; k < 3; ++k) places[k].elements.offset += axes[0].strides[k];
    }
    return;
  }
  for (std::size_t k = 0; k < 3; ++k) {
    places[k].elements = {{}, {}, places[k].elements.offset};
    for (const kron_axis& each : axes) places[k].elements.add_axis(each.extent, each.strides[k]);
  }
  store(places[0],
        to_lazy(elementwise_product<T>(view_of<const T>(places[1]), view_of<const T>(places[2]))));
}

template <class T>
struct cross_op {
  DEVARRAY_FN T operator()(T a, T b, T c, T d) const {
    const auto plain = ops::subtract{}(term_op<T>{}(a, b), term_op<T>{}(c, d));
    if constexpr (std::same_as<real_t<T>, double>) {
      if (!is_finite(plain) && is_finite(a) && is_finite(b) && is_finite(c) && is_finite(d)) {
        // The products overflowed, but their difference may fit.
        constexpr double down = 0x1p-520;
        return times_power_of_two(
            ops::subtract{}(term_op<T>{}(a * down, b * down), term_op<T>{}(c * down, d * down)),
            1040);
      }
    }
    return convert<T>(plain);
  }
};

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The sum over the axes `a_axes` of `a`, paired with `b_axes` of `b`.
template <detail::array_like A, detail::array_like B>
auto tensordot(const A& a, const B& b, const dims& a_axes, const dims& b_axes) {
  using T = detail::factor_t<A, B>;
  return detail::contract_axes("tensordot", detail::readable_as<T>(a), detail::readable_as<T>(b),
                               a_axes, b_axes);
}

/// The sum over the last `count` axes of `a` and the first `count` of `b`.
template <detail::array_like A, detail::array_like B>
auto tensordot(const A& a, const B& b, integer count = 2) {
  if (count < 0 || count > std::min(a.ndim(), b.ndim())) {
    detail::fail<index_error>("tensordot: cannot sum over ", count.value, " axes of ", a.shape(),
                              " and ", b.shape());
  }
  const dims first = detail::all_axes(static_cast<int>(count));
  const dims last = detail::part_of(detail::all_axes(a.ndim()), a.ndim() - first.rank(), a.ndim());
  return tensordot(a, b, last, first);
}

/// The sum over the last axis of `a` and the last but one of `b`; a plain product if one is 0-d.
template <detail::array_like A, detail::array_like B>
auto dot(const A& a, const B& b) {
  using T = detail::factor_t<A, B>;
  const auto left = detail::readable_as<T>(a);
  const auto right = detail::readable_as<T>(b);
  if (a.ndim() == 0 || b.ndim() == 0) return detail::contract_axes("dot", left, right, {}, {});
  if (b.ndim() <= 2) return detail::matrix_product("dot", left, right);
  return detail::contract_axes("dot", left, right, -1, -2);
}

/// The sum over the last axis of each; a plain product if one is 0-d.
template <detail::array_like A, detail::array_like B>
auto inner(const A& a, const B& b) {
  using T = detail::factor_t<A, B>;
  const dims axes = a.ndim() == 0 || b.ndim() == 0 ? dims{} : dims{-1};
  return detail::contract_axes("inner", detail::readable_as<T>(a), detail::readable_as<T>(b), axes,
                               axes);
}

/// The sum of `conj(a) * b` over all elements, taken in C order.
template <detail::array_like A, detail::array_like B>
auto vdot(const A& a, const B& b) {
  if (a.size() != b.size()) {
    detail::fail<shape_error>("vdot: the sizes of ", a.shape(), " and ", b.shape(), " differ");
  }
  return detail::conjugate_dot<detail::factor_t<A, B>>("vdot", detail::readable(a),
                                                       detail::readable(b).reshape(a.shape()), _);
}

/// The sum of `conj(a) * b` along one axis of each. The other axes broadcast.
template <detail::array_like A, detail::array_like B>
auto vecdot(const A& a, const B& b, integer axis = -1) {
  const auto left = detail::with_axis_last("vecdot", a, axis);
  const auto right = detail::with_axis_last("vecdot", b, axis);
  if (left.shape(-1) != right.shape(-1)) {
    detail::fail<shape_error>("vecdot: ", a.shape(), " and ", b.shape(), " differ along axis ",
                              axis.value);
  }
  return detail::conjugate_dot<detail::factor_t<A, B>>("vecdot", left, right, -1);
}

/// The matrix of each element of `a` times each of `b`, both taken in C order.
template <detail::array_like A, detail::array_like B>
auto outer(const A& a, const B& b) {
  return detail::elementwise_product<detail::factor_t<A, B>>(
             detail::readable(a).reshape({a.size(), 1}), detail::readable(b).reshape({b.size()}))
      .eval();
}

/// The Kronecker product: a copy of `b` in the place of each element of `a`, times that element.
template <detail::array_like A, detail::array_like B>
auto kron(const A& a, const B& b) {
  using T = detail::factor_t<A, B>;
  const auto left = detail::readable_as<T>(a);
  const auto right = detail::readable_as<T>(b);
  const detail::kron_plan plan(detail::layout_of(left), detail::layout_of(right));
  device_array<T> result = empty<T>(plan.shape);
  if (result.size() > 0) {
    using detail::access;
    detail::store_kron<T>(
        plan.axes, {access::region_of(result), access::region_of(left), access::region_of(right)});
  }
  return result;
}

/// The axes along which the vectors of `cross` lie.
struct cross_options {
  detail::named_only tag{};
  integer axisa = -1;  ///< In the first operand.
  integer axisb = -1;  ///< In the second.
  integer axisc = -1;  ///< In the result.
};

/// The cross product of vectors of three elements. The other axes broadcast.
template <detail::array_like A, detail::array_like B>
auto cross(const A& a, const B& b, cross_options options = {}) {
  using T = detail::factor_t<A, B>;
  static_assert(!std::same_as<T, bool>, "bools do not subtract: convert with .astype<int>() first");
  const auto u = detail::with_axis_last("cross", detail::readable_as<T>(a), options.axisa);
  const auto v = detail::with_axis_last("cross", detail::readable_as<T>(b), options.axisb);
  if (u.shape(-1) != 3 || v.shape(-1) != 3) {
    detail::fail<shape_error>("cross: needs vectors of 3 elements, but those of ", a.shape(),
                              " and ", b.shape(), " have ", u.shape(-1), " and ", v.shape(-1));
  }
  dims shape = detail::broadcast(u.shape(), v.shape());
  const int axis = detail::normalize_axis("cross", options.axisc, shape.rank());
  shape.erase(shape.rank() - 1);
  shape.insert(axis, 3);
  device_array<T> result = empty<T>(shape);
  const auto w = moveaxis(result, axis, -1);
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    w(ellipsis, i) = detail::fuse(detail::cross_op<T>{}, u(ellipsis, j), v(ellipsis, k),
                                  u(ellipsis, k), v(ellipsis, j));
  }
  return result;
}
template <detail::array_like A, detail::array_like B, std::integral I>
auto cross(const A& a, const B& b, I axis) {
  return cross(a, b, {.axisa = axis, .axisb = axis, .axisc = axis});
}

/// The sum along a diagonal. Integers widen to 64 bits unless a type is named.
template <class T = void, detail::array_like X>
auto trace(const X& x, integer offset = 0, integer axis1 = 0, integer axis2 = 1) {
  using U = detail::chosen_t<T, detail::sum_t<detail::value_type_t<X>>>;
  detail::require_axes("trace", x.shape(), 2);
  detail::normalize_axes("trace", {axis1, axis2}, x.ndim());
  const auto terms = diagonal(x, offset, axis1, axis2);
  return detail::reduction("trace", terms.shape(), -1).run(detail::sum_reducer<U>{}, terms);
}

}  // namespace devarray::inline DEVARRAY_ABI
