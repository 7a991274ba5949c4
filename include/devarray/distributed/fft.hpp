// Fourier transforms of distributed arrays, by slabs. Each is collective.
#pragma once

#include <devarray/distributed/movement.hpp>
#include <devarray/fft/functions.hpp>

#include <utility>

namespace devarray::detail {

/// Transforms each rank's rows along `axes`, which the rank holds whole.
template <fft_kind Kind, distributed_like X>
auto transform_own_rows(std::string_view name, const X& x, const dims& axes, const dims& lengths,
                        fft::norm norm) {
  const dims shape = make_fft_job(name, Kind, x.shape(), axes, lengths, norm).shape;
  const std::string call =
      call_on(name, x, " along ", axes, " to ", shape, ", norm ", static_cast<int>(norm));
  return make_together(call, split_of(x).with_shape(shape), [&] {
    const auto own = x.local();
    return typed_fft<Kind>(make_fft_job(name, Kind, own.shape(), axes, lengths, norm), own);
  });
}

/// The result is split as `x` is, or evenly if its rows differ. Each step frees the last one's.
template <fft_kind Kind, distributed_like X>
auto transform_by_slabs(std::string_view name, const X& x, const fft::nd_options& options,
                        int default_count = 0) {
  const fft_job job = make_fft_job(name, Kind, x.shape(), options, default_count);
  const bool crosses_ranks = x.is_split() && job.transforms(0);
  if (crosses_ranks && x.ndim() < 2) {
    fail<shape_error>(name, ": slabs need two axes or more, and the shape is ", x.shape());
  }
  dims own_axes = job.axes;
  if (crosses_ranks) own_axes.erase(0);
  auto result =
      transform_own_rows<Kind>(name, x, own_axes, at_axes(job.shape, own_axes), options.norm);
  if (!crosses_ranks) return result;

  // The longest axis keeps the most ranks busy.
  const auto other = static_cast<int>(std::max_element(job.shape.begin() + 1, job.shape.end()) -
                                      job.shape.begin());
  dims swapped = all_axes(x.ndim());
  std::swap(swapped[0], swapped[other]);
  result = transpose_blocks(result, swapped);
  result = transform_own_rows<Kind>(name, result, {other}, {job.shape[0]}, options.norm);
  return transpose_blocks(result, swapped, job.shape[0] == x.shape(0) ? &split_of(x) : nullptr);
}

}  // namespace devarray::detail

namespace devarray::fft {

/// `fft2` of a distributed array.
template <detail::distributed_like X>
auto fft2(const X& x, const nd_options& how = {}) {
  return detail::transform_by_slabs<detail::fft_kind::forward>("fft2", x, how, 2);
}

/// `ifft2` of a distributed array.
template <detail::distributed_like X>
auto ifft2(const X& x, const nd_options& how = {}) {
  return detail::transform_by_slabs<detail::fft_kind::backward>("ifft2", x, how, 2);
}

/// `fftn` of a distributed array.
template <detail::distributed_like X>
auto fftn(const X& x, const nd_options& how = {}) {
  return detail::transform_by_slabs<detail::fft_kind::forward>("fftn", x, how);
}

/// `ifftn` of a distributed array.
template <detail::distributed_like X>
auto ifftn(const X& x, const nd_options& how = {}) {
  return detail::transform_by_slabs<detail::fft_kind::backward>("ifftn", x, how);
}

}  // namespace devarray::fft
