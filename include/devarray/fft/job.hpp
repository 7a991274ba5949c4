// Turns the options of a transform into a job: checked shapes and axes, and a scale.
#pragma once

#include <devarray/core/layout.hpp>
#include <devarray/fft/options.hpp>
#include <devarray/plan/fft_problem.hpp>

#include <cmath>
#include <string_view>
#include <utility>

namespace devarray::detail {

/// A transform along some axes of an array that is already cut or padded.
struct fft_job {
  fft_kind kind;
  dims shape;  // Of the signal, with the batch. A real one's spectrum is shorter on the last axis.
  dims axes;
  double scale = 1;
  bool conjugates_spectrum = false;  // Of a real signal.

  dims input_shape() const { return stored_shape(kind == fft_kind::to_real); }
  dims output_shape() const { return stored_shape(kind == fft_kind::from_real); }
  bool is_complex() const { return is_complex_fft(kind); }
  bool transforms(int64_t axis) const {
    for (const int64_t each : axes) {
      if (each == axis) return true;
    }
    return false;
  }

 private:
  [[gnu::noinline]] dims stored_shape(bool is_halved) const {
    dims stored = shape;
    if (is_halved) stored[axes.back()] = (shape[axes.back()] / 2) + 1;
    return stored;
  }
};

inline double fft_scale(fft::norm norm, bool is_inverse, double length) {
  if (norm == fft::norm::ortho) return 1 / std::sqrt(length);
  return (norm == fft::norm::backward) == is_inverse ? 1 / length : 1;
}

/// The job for `axes` of an input of `shape`. `lengths` is empty, or has one for each axis.
[[gnu::noinline]] inline fft_job make_fft_job(std::string_view name, fft_kind kind,
                                              const dims& shape, const dims& axes,
                                              const dims& lengths, fft::norm norm) {
  fft_job job{kind, shape, normalize_axes(name, axes, shape.rank())};
  if (axes.empty() && !job.is_complex()) {
    fail<index_error>(name, ": an array of rank 0 has no axis to transform");
  }
  if (lengths.empty() && kind == fft_kind::to_real) {
    job.shape[job.axes.back()] = 2 * (shape[job.axes.back()] - 1);
  }
  for (int i = 0; i < lengths.rank(); ++i) job.shape[job.axes[i]] = lengths[i];
  for (const int64_t axis : job.axes) {
    if (job.shape[axis] < 1) {
      fail<value_error>(name, ": cannot transform ", job.shape[axis], " points along axis ", axis,
                        " of shape ", shape);
    }
  }
  checked_size(job.shape, 2 * sizeof(double));
  job.scale = fft_scale(norm, kind == fft_kind::backward || kind == fft_kind::to_real,
                        static_cast<double>(product(at_axes(job.shape, job.axes))));
  // The axes are sorted, except that a real signal's halved axis stays last.
  for (int next = 1; next < job.axes.rank() - (job.is_complex() ? 0 : 1); ++next) {
    for (int i = next; i > 0 && job.axes[i - 1] > job.axes[i]; --i)
      std::swap(job.axes[i - 1], job.axes[i]);
  }
  return job;
}

[[gnu::noinline]] inline fft_job make_fft_job(std::string_view name, fft_kind kind,
                                              const dims& shape, const fft::options& options) {
  return make_fft_job(name, kind, shape, {options.axis}, options.n ? dims{*options.n} : dims{},
                      options.norm);
}

/// With no axes given, it takes the last `default_count` if that is set.
[[gnu::noinline]] inline fft_job make_fft_job(std::string_view name, fft_kind kind,
                                              const dims& shape, fft::nd_options options,
                                              int default_count = 0) {
  if (options.axes.empty()) {
    const int implied = options.s.empty() ? shape.rank() : options.s.rank();
    for (int axis = default_count > 0 ? -default_count : -implied; axis < 0; ++axis) {
      options.axes.push_back(axis);
    }
  }
  if (!options.s.empty() && options.s.rank() != options.axes.rank()) {
    fail<value_error>(name, ": the lengths ", options.s, " do not match the axes ", options.axes);
  }
  for (int i = 0; i < options.s.rank(); ++i) {
    if (options.s[i] != -1) continue;
    options.s[i] = shape[normalize_axis(name, options.axes[i], shape.rank())];
  }
  return make_fft_job(name, kind, shape, options.axes, options.s, options.norm);
}

/// `hfft` and `ihfft` are real transforms with signal and spectrum, and so the directions,
/// exchanged.
inline fft_job make_hermitian_job(std::string_view name, fft_kind kind, const dims& shape,
                                  fft::options options) {
  if (options.norm != fft::norm::ortho) {
    options.norm = options.norm == fft::norm::forward ? fft::norm::backward : fft::norm::forward;
  }
  fft_job job = make_fft_job(name, kind, shape, options);
  job.conjugates_spectrum = true;
  return job;
}

}  // namespace devarray::detail
