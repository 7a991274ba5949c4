// Launching a __global__ function.
#pragma once

#include <devarray/backend/launch.hpp>
#include <devarray/kernel/arguments.hpp>
#include <devarray/kernel/launch_config.hpp>
#include <devarray/runtime/stream.hpp>

#include <type_traits>
#include <utility>

namespace devarray::detail {

template <class... Parameters>
  requires(!std::is_reference_v<Parameters> && ...)
parameter_list<Parameters...> kernel_parameters(void (*)(Parameters...));

template <auto Kernel>
struct kernel_runner {
  launch_plan plan;

  template <class... Parameters>
  void operator()(const Parameters&... parameters) const {
    backend::launch<Kernel, Parameters...>(plan, parameters...);
  }
};

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// Runs a `__global__` function on the current stream. An array becomes the `T*` or `span` that
/// the kernel declares; one whose element type is not const there counts as written. A launch
/// past a limit throws `launch_error`, and an empty grid does nothing.
template <auto Kernel, class... Arguments>
void launch(const launch_config& config, Arguments&&... arguments) {
  if constexpr (!requires { detail::kernel_parameters(Kernel); }) {
    static_assert(detail::never<Arguments...>,
                  "a kernel is a __global__ void function with parameters by value: take arrays "
                  "as T* or da::span, and run lambdas with da::for_each");
  } else {
    using parameters = decltype(detail::kernel_parameters(Kernel));
    if constexpr (parameters::template accepts<Arguments...>()) {
      const detail::launch_plan plan =
          detail::plan_launch(config, detail::backend::limits_of<Kernel>(), current_device());
      const bool has_work = plan.grid[0] > 0 && plan.grid[1] > 0 && plan.grid[2] > 0;
      parameters::call("launch", has_work, detail::kernel_runner<Kernel>{plan},
                       std::forward<Arguments>(arguments)...);
    }
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
