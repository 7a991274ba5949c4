// Carries out a job as a series of calls to the library, with a copy wherever it refuses a layout.
// Nothing here depends on an element type.
#pragma once

#include <devarray/array/region.hpp>
#include <devarray/backend/fft.hpp>
#include <devarray/fft/job.hpp>
#include <devarray/fft/plan_cache.hpp>
#include <devarray/runtime/operation.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace devarray::detail {

/// Stores the leading part of `source` that fits `target`, times a scale, and conjugated if asked.
using fft_store = void (*)(const void* source, const region& target, double scale, bool conjugates);

/// What is to be transformed: elements of the transform's input type in memory, or else a `source`
/// that `store` evaluates.
struct fft_input {
  dims shape;
  const region* stored = nullptr;
  bool may_overwrite = false;
  const void* source = nullptr;
  fft_store store = nullptr;
};

/// All that the passes need of the element types. Those that a kind of job never uses are null.
struct fft_routines {
  int real_size = 0;
  fft_planner plan_complex = nullptr;
  fft_planner plan_real = nullptr;
  fft_store store_complex = nullptr;  ///< Its source is a region, as for the next.
  fft_store store_real = nullptr;
  void (*make_hermitian)(const fft_job& pass, const region& spectrum) = nullptr;
};

/// The leading part of a layout that fits in `shape`.
[[gnu::noinline]] inline layout cut_to(layout of, const dims& shape) {
  for (int axis = 0; axis < of.rank(); ++axis) {
    of.shape[axis] = std::min(of.shape[axis], shape[axis]);
  }
  return of;
}

/// Fills a new, packed buffer with an input, cut or padded with zeros.
[[gnu::noinline]] inline void fill_padded(const region& buffer, const fft_input& input,
                                          double scale, bool conjugates) {
  const region part = buffer.with(cut_to(buffer.elements, input.shape));
  if (part.bytes() != buffer.bytes()) {
    device::zero_bytes(buffer.order_write(), buffer.bytes(), current_native());
  }
  input.store(input.source, part, scale, conjugates);
}

/// Takes from `rest` as many axes as one call can transform. A real signal's halved axis goes in
/// the first pass from real and in the last to real; the other passes are complex.
[[gnu::noinline]] inline fft_job take_fft_pass(fft_job& rest) {
  const int count = std::min(rest.axes.rank(), backend::fft_plan::max_axes);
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

[[gnu::noinline]] inline fft_problem describe_fft(const fft_job& pass, const dims& input_strides,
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
[[gnu::noinline]] inline layout signal_last_layout(const fft_job& pass, const dims& shape) {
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

class fft_passes {
 public:
  fft_passes(const fft_routines& routines, const fft_job& job, const fft_input& input)
      : routines_(routines),
        input_(input),
        scale_(job.scale),
        conjugates_(job.conjugates_spectrum) {
    if (input.stored == nullptr) return;
    input_.source = input.stored;
    input_.store = job.kind == fft_kind::from_real ? routines.store_real : routines.store_complex;
    const dims wanted = job.input_shape();
    const layout part = cut_to(input.stored->elements, wanted);
    if (part.shape == wanted) data_ = input.stored->with(part);
  }

  /// The result is contiguous.
  [[gnu::noinline]] region run(fft_job job) {
    const operation_scope named("fft");
    const dims shape = job.output_shape();
    const bool ends_real = job.kind == fft_kind::to_real;
    const int64_t size = fft_output_size(job.kind, routines_.real_size);
    if (checked_size(shape) == 0) return allocate_region(shape, size);
    if (job.axes.empty()) copy_input(job, contiguous_layout(shape));
    while (!job.axes.empty()) run_pass(take_fft_pass(job));

    const bool is_in_order = is_contiguous(shape, data_.elements.strides);
    region result =
        is_in_order ? data_.with(contiguous_layout(shape)) : allocate_region(shape, size);
    if (!is_in_order || scale_ != 1 || conjugates_) {
      (ends_real ? routines_.store_real : routines_.store_complex)(&data_, result, scale_,
                                                                   conjugates_);
    }
    return result;
  }

 private:
  /// Sets `problem_` and `output_` to transform data of this layout, if the library can.
  [[gnu::noinline]] bool choose_output(const fft_job& pass, const layout& data, bool may_overwrite,
                                       std::uintptr_t address) {
    if (pass.kind == fft_kind::to_real && !may_overwrite) return false;
    const bool in_place = may_overwrite && pass.is_complex();
    const dims shape = pass.output_shape();
    for (int attempt = 0; attempt < (in_place ? 1 : 2); ++attempt) {
      output_ = in_place       ? data
                : attempt == 0 ? contiguous_layout(shape)
                               : signal_last_layout(pass, shape);
      problem_ = describe_fft(pass, data.strides, output_.strides);
      problem_.real_size = routines_.real_size;
      problem_.in_place = in_place;
      problem_.misalignment = static_cast<int>(address % fft_problem::alignment);
      if (backend::fft_plan::accepts(problem_)) return true;
    }
    return false;
  }

  /// Copies the input of a pass to a buffer that we may overwrite, and scales it on the way.
  [[gnu::noinline]] void copy_input(const fft_job& pass, const layout& packed) {
    region buffer = allocate_region(packed.shape, fft_input_size(pass.kind, routines_.real_size));
    buffer.elements = packed;
    fill_padded(buffer, input_, std::exchange(scale_, 1),
                pass.kind != fft_kind::from_real && std::exchange(conjugates_, false));
    continue_from(std::move(buffer));
  }

  [[gnu::noinline]] void continue_from(region&& ours) {
    data_ = std::move(ours);
    input_ = {data_.shape(), &data_, true, &data_, routines_.store_complex};
  }

  [[gnu::noinline]] void run_pass(const fft_job& pass) {
    if (!data_.buffer || !choose_output(pass, data_.elements, input_.may_overwrite,
                                        reinterpret_cast<std::uintptr_t>(data_.first()))) {
      layout packed = contiguous_layout(pass.input_shape());
      if (!choose_output(pass, packed, true, 0)) {
        packed = signal_last_layout(pass, packed.shape);
        choose_output(pass, packed, true, 0);  // Every library accepts this one.
      }
      copy_input(pass, packed);
    }
    if (pass.kind == fft_kind::to_real) routines_.make_hermitian(pass, data_);
    region result =
        problem_.in_place ? data_ : allocate_region(output_.shape, problem_.output_size());
    result.elements = output_;
    std::byte* const to = result.order_write();
    std::byte* const from = data_.first();
    data_.order_read();
    const fft_planner planner = pass.is_complex() ? routines_.plan_complex : routines_.plan_real;
    device::submit([plan = fft_plan_cache::instance().plan_for(problem_, planner, from, to), from,
                    to] { plan->execute(from, to); });
    continue_from(std::move(result));
  }

  const fft_routines& routines_;
  fft_input input_;  // Of the next pass.
  region data_;      // The same in memory, if it has the type and the shape that the pass needs.
  double scale_;     // What is still to be applied.
  bool conjugates_;
  fft_problem problem_;
  layout output_;
};

/// The one entry point of this file.
[[gnu::noinline]] inline region run_fft_passes(const fft_routines& routines, const fft_job& job,
                                               const fft_input& input) {
  return fft_passes(routines, job, input).run(job);
}

}  // namespace devarray::detail
