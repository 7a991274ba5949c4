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

template <class... Arguments>
std::uint64_t find_walked(const launch_plan& plan, const Arguments&... arguments) {
  constexpr int64_t beyond_the_cache = int64_t{1} << 16;
  const int64_t threads = int64_t{plan.grid[0]} * plan.block[0];
  const bool is_row =
      plan.grid[1] == 1 && plan.grid[2] == 1 && plan.block[1] == 1 && plan.block[2] == 1;
  if (!is_row || threads < beyond_the_cache) return 0;
  std::uint64_t walked = 0;
  std::uint64_t bit = 1;
  [[maybe_unused]] const auto note = [&]<class X>(const X& argument) {
    if constexpr (array_like<X>) {
      if (std::abs(argument.size() - threads) <= 2 * int64_t{plan.block[0]}) walked |= bit;
    }
    bit *= 2;
  };
  (note(arguments), ...);
  return walked;
}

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
      detail::launch_plan plan =
          detail::plan_launch(config, detail::backend::limits_of<Kernel>(), current_device());
      plan.walked_arguments = detail::find_walked(plan, arguments...);
      const bool has_work = plan.grid[0] > 0 && plan.grid[1] > 0 && plan.grid[2] > 0;
      parameters::call("launch", has_work, detail::kernel_runner<Kernel>{plan},
                       std::forward<Arguments>(arguments)...);
    }
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
