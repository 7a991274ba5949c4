// Runs a transform: loads the input if the library cannot read it where it is, calls, and scales.
#pragma once

#include <devarray/array/creation.hpp>
#include <devarray/backend/for_each.hpp>
#include <devarray/fft/job.hpp>
#include <devarray/fft/plan_cache.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

namespace devarray::detail {

/// Runs one of the library's own function objects at every index of `shape`.
template <class... Index, class Function>
void fft_for_each(const dims& shape, const Function& function) {
  if (product(shape) == 0) return;
  backend::for_each<Index...>(shape, function);
  count_launch();
}

/// Converts, scales and perhaps conjugates. Any copy on the way does this at no extra cost.
template <class T>
struct fft_scale_op {
  real_t<T> real_factor;
  real_t<T> imag_factor;

  template <class From>
  DEVARRAY_FN T operator()(From given) const {
    const T value = convert<T>(given);
    if constexpr (complex_number<T>) {
      return {value.real() * real_factor, value.imag() * imag_factor};
    } else {
      return value * real_factor;
    }
  }
};

template <class T, class Formula>
void store_scaled(const region& target, lazy<Formula>&& value, double scale, bool conjugates) {
  const auto factor = static_cast<real_t<T>>(scale);
  store(target,
        apply_lazily(fft_scale_op<T>{factor, conjugates ? -factor : factor}, std::move(value)));
}

/// The leading part of a layout that fits in `shape`.
inline layout cut_to(layout of, const dims& shape) {
  for (int axis = 0; axis < of.rank(); ++axis) {
    of.shape[axis] = std::min(of.shape[axis], shape[axis]);
  }
  return of;
}

/// Fills a new, packed buffer with `x`, cut or padded with zeros.
template <class T, array_like X>
void load_padded(const region& buffer, const X& x, double scale, bool conjugates) {
  auto value = to_lazy(x);
  rearrange(value.operands, value.shape,
            [&](const layout& of) { return cut_to(of, buffer.shape()); });
  if (value.shape != buffer.shape()) {
    device::zero_bytes(buffer.order_write(), buffer.bytes(), current_native());
  }
  store_scaled<T>(buffer.with(cut_to(buffer.elements, value.shape)), std::move(value), scale,
                  conjugates);
}

/// A half spectrum holds both X[k] and X[−k] in its planes at zero and Nyquist frequency. cuFFT's
/// result is undefined unless they are conjugate. Averaging each pair gives NumPy's result, which
/// drops the imaginary parts there after transforming the other axes.
template <class Real>
struct make_hermitian {
  complex<Real>* spectrum;
  int64_t nyquist_offset;
  int rank;
  int64_t extents[max_rank];
  int64_t strides[max_rank];
  unsigned transformed;  // A bit for each axis.

  DEVARRAY_FN void operator()(int64_t plane, int64_t position) const {
    int64_t here = plane * nyquist_offset;
    int64_t opposite = here;
    for (int axis = rank - 1; axis >= 0; position /= extents[axis--]) {
      const int64_t k = position % extents[axis];
      const bool is_mirrored = k > 0 && ((transformed >> axis) & 1U) != 0;
      here += k * strides[axis];
      opposite += (is_mirrored ? extents[axis] - k : k) * strides[axis];
    }
    if (here == opposite) spectrum[here].imag(0);
    if (here >= opposite) return;
    const complex<Real> a = spectrum[here] / 2;
    const complex<Real> b = spectrum[opposite] / 2;
    spectrum[here] = {a.real() + b.real(), a.imag() - b.imag()};
    spectrum[opposite] = {a.real() + b.real(), b.imag() - a.imag()};
  }
};

template <class Real>
void enforce_symmetry(const fft_job& pass, const region& spectrum) {
  const int64_t halved = pass.axes.back();
  const int64_t length = pass.shape[halved];
  const dims& strides = spectrum.elements.strides;
  dims plane = pass.shape;
  plane[halved] = 1;
  make_hermitian<Real> op{reinterpret_cast<complex<Real>*>(spectrum.order_write()),
                          length / 2 * strides[halved],
                          plane.rank(),
                          {},
                          {},
                          0};
  std::copy(plane.begin(), plane.end(), op.extents);
  std::copy(strides.begin(), strides.end(), op.strides);
  for (const int64_t axis : pass.axes) op.transformed |= 1U << axis;
  fft_for_each<int64_t, int64_t>({length % 2 == 0 ? 2 : 1, product(plane)}, op);
}

/// Carries the data through the passes of a job from elements of `In` to elements of `Out`.
template <class In, class Out>
class fft_runner {
  using real = real_t<In>;

 public:
  /// Fills a buffer with the input, times a scale, conjugated if asked.
  using loader = std::function<void(const region&, double, bool)>;

  /// `stored` is the input if it has memory of the right type, which `is_ours` lets us overwrite.
  static device_array<Out> run(fft_job job, std::optional<region> stored, bool is_ours,
                               const loader& load) {
    const operation_scope named("fft");
    const dims shape = job.output_shape();
    if (product(shape) == 0) return empty<Out>(shape);
    fft_runner runner(job, std::move(stored), is_ours);
    if (job.axes.empty()) runner.reload(contiguous_layout(shape), sizeof(In), load);
    for (bool is_first = true; !job.axes.empty(); is_first = false) {
      runner.run_pass(take_fft_pass(job), is_first ? load : loader());
    }
    return runner.finish();
  }

 private:
  fft_runner(const fft_job& job, std::optional<region> stored, bool is_ours)
      : is_ours_(is_ours), scale_(job.scale), conjugates_(job.conjugates_spectrum) {
    if (!stored) return;
    data_ = stored->with(cut_to(stored->elements, job.input_shape()));
    if (data_.shape() != job.input_shape()) data_ = {};
  }

  std::optional<fft_call> find_call(const fft_job& pass) const {
    if (!data_.buffer) return std::nullopt;
    const auto address = reinterpret_cast<std::uintptr_t>(data_.first());
    return find_fft_call(pass, data_.elements, is_ours_,
                         static_cast<int>(address % backend::fft_alignment), sizeof(real));
  }

  /// Moves the input, or with no loader what earlier passes left, to a buffer of our own.
  void reload(const layout& packed, int64_t itemsize, const loader& load) {
    const region buffer = allocate_region(packed.shape, itemsize).with(packed);
    const double scale = std::exchange(scale_, 1);
    if (load) {
      load(buffer, scale, complex_number<In> && std::exchange(conjugates_, false));
    } else {
      store_scaled<complex<real>>(buffer, lazy_input<complex<real>>(data_), scale, false);
    }
    data_ = buffer;
    is_ours_ = true;
  }

  void run_pass(const fft_job& pass, const loader& load) {
    constexpr int64_t real_size = sizeof(real);
    std::optional<fft_call> call = find_call(pass);
    if (!call) {
      reload(fft_buffer_layout(pass, real_size),
             pass.kind == fft_kind::from_real ? real_size : 2 * real_size, load);
      call = find_call(pass);
    }
    const auto& [problem, packed] = call.value();  // NOLINT(*-optional-access): a reload fits.
    if constexpr (!complex_number<Out>) {
      if (pass.kind == fft_kind::to_real) enforce_symmetry<real>(pass, data_);
    }
    const int64_t itemsize = pass.kind == fft_kind::to_real ? real_size : 2 * real_size;
    region output = problem.in_place ? data_ : allocate_region(packed.shape, itemsize).with(packed);
    std::byte* const to = output.order_write();
    data_.order_read();
    if constexpr (backend::require_fft_library<real>()) {
      device::submit([plan = fft_plan_for<real>(problem, data_.first(), to), from = data_.first(),
                      to] { plan->execute(from, to); });
    }
    data_ = std::move(output);
    is_ours_ = true;
  }

  device_array<Out> finish() {
    const bool is_in_order = is_contiguous(data_.shape(), data_.elements.strides);
    const region result = is_in_order ? data_.with(contiguous_layout(data_.shape()))
                                      : allocate_region(data_.shape(), sizeof(Out));
    if (!is_in_order || scale_ != 1 || conjugates_) {
      store_scaled<Out>(result, lazy_input<Out>(data_), scale_, conjugates_);
    }
    return adopt<Out>(result);
  }

  region data_;
  bool is_ours_;
  double scale_;  // What is still to be applied.
  bool conjugates_;
};

/// Transforms any array, view or expression, and leaves it as it was.
template <class In, class Out, array_like X>
device_array<Out> run_fft(const fft_job& job, const X& x) {
  std::optional<region> memory;
  if constexpr (stored<X> && std::is_same_v<value_type_t<X>, In>) memory = access::region_of(x);
  return fft_runner<In, Out>::run(job, std::move(memory), false,
                                  [&](const region& buffer, double scale, bool conjugates) {
                                    load_padded<In>(buffer, x, scale, conjugates);
                                  });
}

/// Transforms an array of the job's input shape that nothing else sees, and uses it up.
template <class Out, class In>
device_array<Out> run_fft_over(const fft_job& job, device_array<In> x) {
  return fft_runner<In, Out>::run(job, access::region_of(x), true,
                                  [&](const region& buffer, double scale, bool conjugates) {
                                    load_padded<In>(buffer, x, scale, conjugates);
                                  });
}

}  // namespace devarray::detail
