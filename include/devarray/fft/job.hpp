// Turns a call's options into checked shapes, and those into problems that the library accepts.
#pragma once

#include <devarray/backend/fft.hpp>
#include <devarray/core/layout.hpp>
#include <devarray/fft/options.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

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
  bool is_complex() const { return kind == fft_kind::forward || kind == fft_kind::backward; }
  bool transforms(int64_t axis) const {
    return std::find(axes.begin(), axes.end(), axis) != axes.end();
  }

 private:
  dims stored_shape(bool is_halved) const {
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
inline fft_job make_fft_job(std::string_view name, fft_kind kind, const dims& shape,
                            const dims& axes, const dims& lengths, fft::norm norm) {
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
  checked_size(job.shape, sizeof(complex<double>));
  job.scale = fft_scale(norm, kind == fft_kind::backward || kind == fft_kind::to_real,
                        static_cast<double>(product(at_axes(job.shape, job.axes))));
  // Only the halved axis has a place of its own. The others go in memory order.
  for (int64_t* next = job.axes.begin(); next < job.axes.end() - !job.is_complex(); ++next) {
    std::rotate(std::upper_bound(job.axes.begin(), next, *next), next, next + 1);
  }
  return job;
}

inline fft_job make_fft_job(std::string_view name, fft_kind kind, const dims& shape,
                            const fft::options& options) {
  return make_fft_job(name, kind, shape, {options.axis}, options.n ? dims{*options.n} : dims{},
                      options.norm);
}

/// With no axes given, it takes the last `default_count` if that is set.
inline fft_job make_fft_job(std::string_view name, fft_kind kind, const dims& shape,
                            fft::nd_options options, int default_count = 0) {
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

/// Takes from `rest` as many axes as one call can transform. A real signal's halved axis goes in
/// the first pass from real and in the last to real; the other passes are complex.
inline fft_job take_fft_pass(fft_job& rest) {
  const int count = std::min(rest.axes.rank(), backend::fft_max_rank);
  fft_job pass{rest.kind, rest.shape, {}};
  int first = rest.axes.rank() - count;
  int taken = count;
  if (rest.kind == fft_kind::to_real && first > 0) {
    pass = {fft_kind::backward, rest.input_shape(), {}};
    taken = std::min(first, count);
    first = 0;
  } else if (rest.kind == fft_kind::from_real) {
    rest.shape = rest.output_shape();
    rest.kind = fft_kind::forward;
  }
  for (int i = 0; i < taken; ++i) {
    pass.axes.push_back(rest.axes[first]);
    rest.axes.erase(first);
  }
  return pass;
}

inline fft_problem describe_fft(const fft_job& pass, const dims& input_strides,
                                const dims& output_strides) {
  fft_problem problem{.kind = pass.kind};
  for (const int64_t axis : pass.axes) {
    const bool is_needed =
        axis == pass.axes.back() && (!pass.is_complex() || problem.signal.rank() == 0);
    if (pass.shape[axis] == 1 && !is_needed) continue;
    problem.signal.add(pass.shape[axis], input_strides[axis], output_strides[axis]);
  }
  fft_axes& batch = problem.batch;
  for (int axis = 0; axis < pass.shape.rank(); ++axis) {
    const int64_t length = pass.shape[axis];
    if (length == 1 || pass.transforms(axis)) continue;
    if (batch.rank() > 0 && batch.input_strides.back() == length * input_strides[axis] &&
        batch.output_strides.back() == length * output_strides[axis]) {
      batch.lengths.back() *= length;
      batch.input_strides.back() = input_strides[axis];
      batch.output_strides.back() = output_strides[axis];
    } else {
      batch.add(length, input_strides[axis], output_strides[axis]);
    }
  }
  return problem;
}

/// A packed layout of `shape` in which the transformed axes vary fastest.
inline layout signal_last_layout(const fft_job& pass, const dims& shape) {
  dims order;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (!pass.transforms(axis)) order.push_back(axis);
  }
  for (const int64_t axis : pass.axes) order.push_back(axis);
  const dims strides = contiguous_layout(at_axes(shape, order)).strides;
  layout result{shape, shape};
  for (int i = 0; i < order.rank(); ++i) result.strides[order[i]] = strides[i];
  return result;
}

/// A problem that the library accepts, and the packed layout of its output.
struct fft_call {
  fft_problem problem;
  layout output;
};

/// How to transform `input` where it lies, if the library can. `is_ours` allows overwriting it.
inline std::optional<fft_call> find_fft_call(const fft_job& pass, const layout& input, bool is_ours,
                                             int misalignment, int real_size) {
  const bool in_place = is_ours && pass.is_complex();
  const auto call_into = [&](const layout& output) -> std::optional<fft_call> {
    fft_problem problem = describe_fft(pass, input.strides, output.strides);
    problem.in_place = in_place;
    problem.misalignment = misalignment;
    if (!backend::fft_accepts(problem, real_size)) return std::nullopt;
    return fft_call{problem, output};
  };
  if (in_place) return call_into(input);
  if (pass.kind == fft_kind::to_real && !is_ours) return std::nullopt;
  const dims shape = pass.output_shape();
  if (auto call = call_into(contiguous_layout(shape))) return call;
  return call_into(signal_last_layout(pass, shape));
}

/// The layout to copy an input into: C order if the library accepts that.
inline layout fft_buffer_layout(const fft_job& pass, int real_size) {
  const layout plain = contiguous_layout(pass.input_shape());
  const bool is_accepted = find_fft_call(pass, plain, true, 0, real_size).has_value();
  return is_accepted ? plain : signal_last_layout(pass, plain.shape);
}

}  // namespace devarray::detail
