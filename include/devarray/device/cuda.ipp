// The bodies of cuda.hpp.
#pragma once

#include <devarray/device/cuda.hpp>

#include <map>
#include <mutex>
#include <optional>

#include <nvtx3/nvToolsExt.h>

namespace devarray::detail::device {

inline const char* advice_for(cudaError_t status) {
  switch (status) {
    case cudaErrorNoDevice:
      return ". No GPU was found: run on a machine with one, or build with DEVARRAY_BACKEND=host";
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCallRequiresNewerDriver:
      return ". There is no GPU, or its driver is older than this program's CUDA toolkit: install "
             "a current NVIDIA driver, or build with DEVARRAY_BACKEND=host";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorUnsupportedPtxVersion:
      return ". The program was not built for this GPU: add it to CMAKE_CUDA_ARCHITECTURES";
    default:
      return "";
  }
}

DEVARRAY_INLINE void check(cudaError_t status, std::string_view operation) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Once reported, it must not fail the user's next call too.
  if (status == cudaErrorMemoryAllocation) {
    fail<out_of_memory>(operation, ": the device is out of memory");
  }
  fail<device_error>(operation, ": ", cudaGetErrorString(status), " (", cudaGetErrorName(status),
                     ")", advice_for(status));
}

DEVARRAY_INLINE void ignore(cudaError_t status) noexcept {
  if (status != cudaSuccess) cudaGetLastError();
}

DEVARRAY_INLINE int device_count() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "looking for a GPU");
  return count;
}

DEVARRAY_INLINE int active_device() {
  int device = 0;
  check(cudaGetDevice(&device), "looking for a GPU");
  return device;
}

DEVARRAY_INLINE device_properties describe_device(int device) {
  cudaDeviceProp found{};
  check(cudaGetDeviceProperties(&found, device), "describing the GPU");
  return {device,
          static_cast<const char*>(found.name),
          found.multiProcessorCount,
          static_cast<int64_t>(found.totalGlobalMem),
          found.maxThreadsPerBlock,
          {found.maxThreadsDim[0], found.maxThreadsDim[1], found.maxThreadsDim[2]},
          {found.maxGridSize[0], found.maxGridSize[1], found.maxGridSize[2]},
          static_cast<int64_t>(found.sharedMemPerBlockOptin)};
}

DEVARRAY_INLINE int64_t free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return static_cast<int64_t>(free);
}

DEVARRAY_INLINE native_stream create_stream() {
  native_stream stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return stream;
}

DEVARRAY_INLINE int device_of(native_stream stream) {
  if (stream == cudaStreamPerThread) {
    fail<value_error>("stream: cannot adopt cudaStreamPerThread, which differs between threads");
  }
  int device = 0;
  check(get_stream_device(stream, &device), "adopting a stream");
  return device;
}

DEVARRAY_INLINE void wait_for(native_stream stream, std::string_view operation) {
  check(cudaStreamSynchronize(stream), operation);
}

DEVARRAY_INLINE native_event create_event(bool is_timed) {
  native_event event = nullptr;
  check(cudaEventCreateWithFlags(&event, is_timed ? cudaEventDefault : cudaEventDisableTiming),
        "creating an event");
  return event;
}

DEVARRAY_INLINE void record_event(native_event event, native_stream stream) {
  check(cudaEventRecord(event, stream), "recording an event");
}

DEVARRAY_INLINE void follow_event(native_stream follower, native_event event) {
  check(cudaStreamWaitEvent(follower, event, 0), "ordering two streams");
}

DEVARRAY_INLINE bool is_reached(native_event event) {
  const cudaError_t status = cudaEventQuery(event);
  if (status != cudaErrorNotReady) check(status, "asking after an event");
  if (cudaPeekAtLastError() == cudaErrorNotReady) cudaGetLastError();
  return status == cudaSuccess;
}

DEVARRAY_INLINE void wait_for_event(native_event event) {
  check(cudaEventSynchronize(event), "waiting for the device");
}

DEVARRAY_INLINE double seconds_between(native_event start, native_event end) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, end), "seconds_since");
  return static_cast<double>(milliseconds) / 1000;
}

/// Our own pool on a device, so that its settings do not touch the user's.
/// Null where the device has no pools.
DEVARRAY_PER_PROCESS inline cudaMemPool_t driver_pool(int device = active_device()) {
  static auto& guard = *new std::mutex;
  static auto& pools = *new std::map<int, cudaMemPool_t>;
  const std::scoped_lock lock(guard);
  if (const auto known = pools.find(device); known != pools.end()) return known->second;

  constexpr std::string_view operation = "creating the memory pool";
  int supported = 0;
  check(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, device), operation);
  cudaMemPool_t pool = nullptr;
  if (supported != 0) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    check(cudaMemPoolCreate(&pool, &properties), operation);
    std::uint64_t keep_all = UINT64_MAX;  // Otherwise each wait hands the idle memory back.
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all), operation);
  }
  return pools[device] = pool;
}

DEVARRAY_INLINE void* allocate(std::size_t bytes, native_stream stream) {
  void* memory = nullptr;
  cudaMemPool_t pool = driver_pool();
  const cudaError_t status = pool != nullptr ? cudaMallocFromPoolAsync(&memory, bytes, pool, stream)
                                             : cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    ignore(status);
    return nullptr;
  }
  check(status, "allocating");
  return memory;
}

DEVARRAY_INLINE void deallocate(void* memory, native_stream stream) {
  check(driver_pool() != nullptr ? cudaFreeAsync(memory, stream) : cudaFree(memory), "freeing");
}

DEVARRAY_INLINE void trim_memory() {
  if (cudaMemPool_t pool = driver_pool()) check(cudaMemPoolTrimTo(pool, 0), "releasing memory");
}

DEVARRAY_INLINE void* allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaHostAlloc(&memory, bytes, cudaHostAllocPortable);
  if (status == cudaErrorMemoryAllocation) {
    ignore(status);
    return nullptr;
  }
  check(status, "pinning memory");
  return memory;
}

DEVARRAY_INLINE std::optional<int> device_of_memory(const void* memory) {
  cudaPointerAttributes found{};
  check(cudaPointerGetAttributes(&found, memory), "borrowing memory");
  if (found.type == cudaMemoryTypeDevice) return found.device;
  if (found.type == cudaMemoryTypeUnregistered || found.devicePointer != memory) return {};
  return active_device();  // Managed or pinned.
}

DEVARRAY_INLINE void start_upload(void* to, const void* from, std::size_t bytes,
                                  native_stream stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream), "to_device");
}

DEVARRAY_INLINE void start_download(void* to, const void* from, std::size_t bytes,
                                    native_stream stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream), "copy_to_host");
}

DEVARRAY_INLINE void upload(void* to, const void* from, std::size_t bytes, native_stream stream) {
  start_upload(to, from, bytes, stream);
  wait_for(stream);
}

DEVARRAY_INLINE void download(void* to, const void* from, std::size_t bytes, native_stream stream) {
  start_download(to, from, bytes, stream);
  wait_for(stream);
}

DEVARRAY_INLINE void copy_bytes(void* to, const void* from, std::size_t bytes,
                                native_stream stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream), "copying an array");
  count_launch();
}

DEVARRAY_INLINE void zero_bytes(void* to, std::size_t bytes, native_stream stream) {
  check(cudaMemsetAsync(to, 0, bytes, stream), "zeros");
  count_launch();
}

/// Lets `visitor` reach the memory of `owner`, where the hardware can. Without that, CUDA passes
/// copies between them through the host.
DEVARRAY_PER_PROCESS inline void allow_peer(int visitor, int owner) {
  static auto& guard = *new std::mutex;
  static auto& tried = *new std::map<std::pair<int, int>, bool>;
  const std::scoped_lock lock(guard);
  if (std::exchange(tried[{visitor, owner}], true)) return;
  int is_possible = 0;
  check(cudaDeviceCanAccessPeer(&is_possible, visitor, owner), "copy_to_device");
  if (is_possible == 0) return;
  const int previous = active_device();
  activate_device(visitor);
  ignore(cudaDeviceEnablePeerAccess(owner, 0));  // The user may have done it.
  restore_device(previous);
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, visitor},
                                 cudaMemAccessFlagsProtReadWrite};
  if (cudaMemPool_t pool = driver_pool(owner)) ignore(cudaMemPoolSetAccess(pool, &access, 1));
}

DEVARRAY_INLINE void copy_between_devices(void* to, int to_device, const void* from,
                                          int from_device, std::size_t bytes,
                                          native_stream stream) {
  allow_peer(to_device, from_device);
  allow_peer(from_device, to_device);
  check(cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, stream), "copy_to_device");
  count_launch();
}

/// With no profiler attached, NVTX's calls only test a pointer.
inline nvtxDomainHandle_t profiler_domain() {
  static auto* const domain = nvtxDomainCreateA("devarray");
  return domain;
}

DEVARRAY_INLINE void begin_range(std::string_view name) {
  char text[32] = {};
  name.copy(text, sizeof(text) - 1);
  nvtxEventAttributes_t range{};
  range.version = NVTX_VERSION;
  range.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  range.messageType = NVTX_MESSAGE_TYPE_ASCII;
  range.message.ascii = text;
  nvtxDomainRangePushEx(profiler_domain(), &range);
}

DEVARRAY_INLINE void end_range() { nvtxDomainRangePop(profiler_domain()); }

}  // namespace devarray::detail::device
