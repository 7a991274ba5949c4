// From an array of any type to the passes of its transform.
#pragma once

#include <devarray/fft/steps.hpp>

#include <string_view>
#include <type_traits>

namespace devarray::detail {

/// The precision in which arrays are transformed: single unless one holds doubles or integers.
template <class... Xs>
using fft_real_t =
    std::conditional_t<(one_of<real_t<value_type_t<Xs>>, float, float16, bfloat16> && ...), float,
                       double>;

/// Every transform from elements of `In` to elements of `Out` comes through here, so all of its
/// code and kernels can be compiled once. Each precision has three such pairs.
template <class In, class Out>
[[gnu::noinline]] region run_fft(const fft_job& job, const fft_input& input) {
  using real = real_t<In>;
  fft_routines routines{.real_size = sizeof(real),
                        .plan_complex = backend::fft_plan::make<complex<real>, complex<real>>,
                        .store_complex = store_scaled_region<complex<real>>};
  if constexpr (!std::is_same_v<In, Out>) {
    routines.plan_real = backend::fft_plan::make<In, Out>;
    routines.store_real = store_scaled_region<real>;
  }
  if constexpr (!complex_number<Out>) routines.make_hermitian = make_hermitian<real>;
  return run_fft_passes(routines, job, input);
}

/// Transforms any array, view or expression, and leaves it as it was.
template <class In, class Out, array_like X>
device_array<Out> transformed(const fft_job& job, const X& x) {
  if constexpr (stored<X> && std::is_same_v<value_type_t<X>, In>) {
    return adopt<Out>(run_fft<In, Out>(job, {x.shape(), &access::region_of(x)}));
  } else {
    return adopt<Out>(run_fft<In, Out>(
        job, {.shape = x.shape(), .source = &x, .store = store_scaled_array<In, X>}));
  }
}

/// Transforms an array of the job's input shape that nothing else sees, and may overwrite it.
template <class Out, class In>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it must own what it overwrites.
device_array<Out> transformed_in_place(const fft_job& job, device_array<In> x) {
  return adopt<Out>(run_fft<In, Out>(job, {x.shape(), &access::region_of(x), true}));
}

template <fft_kind Kind, array_like X>
auto typed_fft(const fft_job& job, const X& x) {
  using real = fft_real_t<X>;
  using in = std::conditional_t<Kind == fft_kind::from_real, real, complex<real>>;
  using out = std::conditional_t<Kind == fft_kind::to_real, real, complex<real>>;
  if constexpr (Kind == fft_kind::from_real && complex_number<value_type_t<X>>) {
    static_assert(never<X>, "this transform takes real input: use fft, or pass da::real(x)");
    return device_array<out>();
  } else {
    return transformed<in, out>(job, x);
  }
}

template <fft_kind Kind, array_like X, class... Options>
auto fourier_transform(std::string_view name, const X& x, const Options&... options) {
  return typed_fft<Kind>(make_fft_job(name, Kind, x.shape(), options...), x);
}

template <fft_kind Kind, array_like X>
auto hermitian_transform(std::string_view name, const X& x, const fft::options& options) {
  return typed_fft<Kind>(make_hermitian_job(name, Kind, x.shape(), options), x);
}

}  // namespace devarray::detail
