// Contractions over axes, and the Kronecker and cross products.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/array/elementwise.hpp>
#include <devarray/math/operands.hpp>
#include <devarray/matmul/dot.hpp>
#include <devarray/matmul/multiply.hpp>
#include <devarray/matmul/product_plan.hpp>
#include <devarray/plan/picks.hpp>
#include <devarray/reduce/reducers.hpp>
#include <devarray/scalar/exact.hpp>
#include <devarray/shape/dimensions.hpp>

#include <array>
#include <concepts>
#include <span>
#include <string_view>

namespace devarray::detail {

template <class T>
device_array<T> contract_axes(std::string_view operation, const device_view<const T>& a,
                              const device_view<const T>& b, const dims& a_axes,
                              const dims& b_axes) {
  const contraction_plan plan(operation, a.shape(), b.shape(), a_axes, b_axes);
  return matrix_product(operation, a.transpose(plan.a_order).reshape(plan.a_matrix),
                        b.transpose(plan.b_order).reshape(plan.b_matrix))
      .reshape(plan.result);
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
  return sum_of_products<T, complex_number<T>>(operation, a, b, axes);
}

/// `x` with one axis moved to the end.
template <array_like X>
auto with_axis_last(std::string_view operation, const X& x, int64_t axis) {
  return moveaxis(x, normalize_axis(operation, axis, x.ndim()), -1);
}

/// A plan may have up to twice as many axes as an array can. The extra ones become host loops.
template <class T>
void store_kron(std::span<const dependent_t<kron_axis, T>> axes, std::array<region, 3> places) {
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

/// Vectors of three elements along the last axis, as if there were one at each index of `shape`.
template <class T>
struct vectors_in {
  const T* first;
  axis_group others;
  int64_t step;

  vectors_in(const device_view<const T>& x, const dims& shape)
      : first(read_pointer(x)),
        others(broadcast_layout(layout_of(x), shape), 0, shape.rank() - 1),
        step(layout_of(x).strides.back()) {}

  bool is_packed() const { return step == 1 && others.rank == 1 && others.strides[0] == 3; }
};

/// All three components at once, so that each vector is read only once.
template <class T>
struct cross_vectors_op {
  static constexpr int cost = 12;
  static constexpr bool is_real = std::is_floating_point_v<T>;

  struct vector {
    T x, y, z;
  };

  vectors_in<T> a;
  vectors_in<T> b;

  DEVARRAY_FN static vector of(const T* u, int64_t u_step, const T* v, int64_t v_step) {
    return {cross_op<T>{}(u[u_step], v[2 * v_step], u[2 * u_step], v[v_step]),
            cross_op<T>{}(u[2 * u_step], v[0], u[0], v[2 * v_step]),
            cross_op<T>{}(u[0], v[v_step], u[u_step], v[0])};
  }

  DEVARRAY_FN vector operator()(int64_t index) const {
    return of(a.first + a.others.offset(index), a.step, b.first + b.others.offset(index), b.step);
  }

  /// The indices are consecutive. With constant strides, the loop vectorises.
  template <int Count>
  void on_batch(vector* results, const int64_t* indices) const {
    if (a.is_packed() && b.is_packed()) {
      const T* const u = a.first + (3 * indices[0]);
      const T* const v = b.first + (3 * indices[0]);
      for (int k = 0; k < Count; ++k) results[k] = of(u + (3 * k), 1, v + (3 * k), 1);
    } else {
      for (int k = 0; k < Count; ++k) results[k] = (*this)(indices[k]);
    }
  }
};

template <class T>
device_array<T> kronecker_product(const device_view<const T>& left,
                                  const device_view<const T>& right) {
  const kron_plan plan(layout_of(left), layout_of(right));
  device_array<T> result = empty<T>(plan.shape);
  if (result.size() > 0) {
    store_kron<T>(plan.axes,
                  {access::region_of(result), access::region_of(left), access::region_of(right)});
  }
  return result;
}

/// The vectors lie along `axes`: one each for `a`, `b` and the result.
template <class T>
device_array<T> cross_products(const device_view<const T>& a, const device_view<const T>& b,
                               const dims& axes) {
  static_assert(!std::same_as<T, bool>, "bools do not subtract: convert with .astype<int>() first");
  const auto u = with_axis_last("cross", a, axes[0]);
  const auto v = with_axis_last("cross", b, axes[1]);
  if (u.shape(-1) != 3 || v.shape(-1) != 3) {
    fail<shape_error>("cross: needs vectors of 3 elements, but those of ", a.shape(), " and ",
                      b.shape(), " have ", u.shape(-1), " and ", v.shape(-1));
  }
  const dims shape = broadcast(u.shape(), v.shape());
  const int axis = normalize_axis("cross", axes[2], shape.rank());
  const cross_vectors_op<T> op{{u, shape}, {v, shape}};
  region vectors = evaluate(to_lazy(fuse(op, flat_indices({checked_size(shape) / 3}))));
  device_array<T> result =
      adopt<T>({std::move(vectors.buffer), sizeof(T), contiguous_layout(shape)});
  if (axis == shape.rank() - 1) return result;
  return moveaxis(result, -1, axis).copy();
}

}  // namespace devarray::detail
