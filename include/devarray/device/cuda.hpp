// Devices, streams, raw memory and copies on the CUDA runtime. Needs no nvcc.
#pragma once

#include <devarray/core/system.hpp>
#include <devarray/device/counters.hpp>
#include <devarray/device/cuda_versions.hpp>
#include <devarray/device/properties.hpp>
#include <devarray/device/recorder.hpp>

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace devarray::detail::device {

using native_stream = cudaStream_t;
using native_event = cudaEvent_t;

/// The legacy stream by name, so that a flag for per-thread default streams changes nothing.
inline native_stream default_stream() { return cudaStreamLegacy; }

void check(cudaError_t status, std::string_view operation);

struct kernel_grid {
  unsigned blocks;
  unsigned threads;
  native_stream stream;
  std::size_t shared_bytes = 0;
};

DEVARRAY_PER_BINARY inline void start_kernel_at(std::string_view operation, const void* kernel,
                                                const kernel_grid& grid, void** arguments) {
  check(cudaLaunchKernel(kernel, grid.blocks, grid.threads, arguments, grid.shared_bytes,
                         grid.stream),
        operation);
}

/// In place of `<<<>>>`, whose status is mixed with that of the user's last failed call. It is
/// always inlined, so that no other binary's copy of it can be the one that runs.
template <class... Parameters>
[[gnu::always_inline]] inline void start_kernel(std::string_view operation,
                                                void (*kernel)(Parameters...),
                                                const kernel_grid& grid,
                                                std::type_identity_t<Parameters>... arguments) {
  void* addresses[] = {static_cast<void*>(&arguments)...};
  start_kernel_at(operation, reinterpret_cast<const void*>(kernel), grid, addresses);
}

/// A kernel whose type is erased, and the function that starts it in the binary that holds it.
struct erased_kernel {
  const void* address = nullptr;
  decltype(&start_kernel_at) start_at = nullptr;

  erased_kernel() = default;
  template <class... Parameters>
  [[gnu::always_inline]] erased_kernel(void (*kernel)(Parameters...))
      : address(reinterpret_cast<const void*>(kernel)), start_at(start_kernel_at) {}

  /// Takes the address of each of the kernel's arguments.
  template <class... Arguments>
  void start(std::string_view operation, const kernel_grid& grid,
             const Arguments*... arguments) const {
    void* addresses[] = {const_cast<void*>(static_cast<const void*>(arguments))...};
    start_at(operation, address, grid, addresses);
  }
};

/// Checks the status of `call`, which uses CUB. CUB reads and clears the thread's last error, so
/// while a user has left one unread, the call is made on another thread.
DEVARRAY_PER_BINARY inline void check_cub(std::string_view operation,
                                          function_ref<cudaError_t()> call) {
  if (cudaPeekAtLastError() == cudaSuccess) return check(call(), operation);
  int device = 0;
  cudaError_t status = cudaGetDevice(&device);
  run_on_new_thread([&] {
    if (status == cudaSuccess) status = cudaSetDevice(device);
    if (status == cudaSuccess) status = call();
  });
  check(status, operation);
}

/// For clean-up, which may come after a fault or after the runtime has unloaded.
void ignore(cudaError_t status) noexcept;

int device_count();

int active_device();

inline void activate_device(int device) { check(cudaSetDevice(device), "choosing a GPU"); }
inline void restore_device(int device) noexcept { ignore(cudaSetDevice(device)); }

device_properties describe_device(int device);

int64_t free_memory();

native_stream create_stream();

inline void destroy_stream(native_stream stream) noexcept { ignore(cudaStreamDestroy(stream)); }

/// Of a user's stream.
int device_of(native_stream stream);

void wait_for(native_stream stream, std::string_view operation = "waiting for the device");

inline void wait_for_device() { check(cudaDeviceSynchronize(), "waiting for the device"); }

native_event create_event(bool is_timed);

inline void destroy_event(native_event event) noexcept { ignore(cudaEventDestroy(event)); }

void record_event(native_event event, native_stream stream);

void follow_event(native_stream follower, native_event event);

bool is_reached(native_event event);

void wait_for_event(native_event event);

double seconds_between(native_event start, native_event end);

/// Null if there is not enough memory.
void* allocate(std::size_t bytes, native_stream stream);

void deallocate(void* memory, native_stream stream);

/// Hands the active device's idle memory back to the driver.
void trim_memory();

/// Null if there is not enough memory. Every device can transfer it.
void* allocate_pinned(std::size_t bytes);

inline void deallocate_pinned(void* memory) noexcept { ignore(cudaFreeHost(memory)); }

inline constexpr bool host_reaches_device_memory = false;

/// The device whose kernels can use memory that we did not allocate, if there is one.
std::optional<int> device_of_memory(const void* memory);

/// DLPack's kDLCUDA, and whether we can use another: kDLCUDAHost and kDLCUDAManaged.
inline constexpr int dlpack_device_type = 2;
inline bool can_use_dlpack_device(int type) { return type == 2 || type == 3 || type == 13; }

void start_upload(void* to, const void* from, std::size_t bytes, native_stream stream);

void start_download(void* to, const void* from, std::size_t bytes, native_stream stream);

// Both transfers wait, since CUDA does not say when it is done with the host's buffer otherwise.
void upload(void* to, const void* from, std::size_t bytes, native_stream stream);

void download(void* to, const void* from, std::size_t bytes, native_stream stream);

void copy_bytes(void* to, const void* from, std::size_t bytes, native_stream stream);

void zero_bytes(void* to, std::size_t bytes, native_stream stream);

void copy_between_devices(void* to, int to_device, const void* from, int from_device,
                          std::size_t bytes, native_stream stream);

/// Does `work`, a library call that queues on the current stream. A graph keeps what it holds.
template <class Work>
void submit(const Work& work) {
  work();
  if (is_recording()) defer(work);
}

/// A range that profilers show.
void begin_range(std::string_view name);
void end_range();

}  // namespace devarray::detail::device

#if DEVARRAY_HOST_BODIES
#include <devarray/device/cuda.ipp>
#endif
