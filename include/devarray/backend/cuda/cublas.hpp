// cuBLAS's handles, statuses, types and arrays of pointers.
#pragma once

#include <devarray/backend/for_each.hpp>
#include <devarray/plan/blas_types.hpp>
#include <devarray/plan/gemm_plan.hpp>
#include <devarray/runtime/pool.hpp>

#include <cublas_v2.h>

#include <map>
#include <mutex>
#include <vector>

namespace devarray::detail::backend {

using device::check;

inline void check(cublasStatus_t status, std::string_view operation) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  cudaGetLastError();
  if (status == CUBLAS_STATUS_ALLOC_FAILED) {
    fail<out_of_memory>(operation, ": the device has no memory left for cuBLAS");
  }
  fail<device_error>(operation, ": cuBLAS reports ", cublasGetStatusName(status));
}

template <class T>
constexpr cudaDataType cuda_type() {
  if constexpr (is_16_bit_float<T>) {
    return std::same_as<T, float16> ? CUDA_R_16F : CUDA_R_16BF;
  } else {
    return version_for<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);
  }
}

/// The sole use of one of the active device's `Handles`, for a scope. They are kept for ever,
/// since making or destroying one waits for the device; there are as many as were ever in use at
/// once.
template <class Handles>
class lease {
 public:
  lease() : device_(active_device()), handles_(take(device_)) {}
  lease(const lease&) = delete;
  lease& operator=(const lease&) = delete;
  ~lease() {
    const std::scoped_lock lock(store().guard);
    store().idle[device_].push_back(handles_);
  }

  const Handles* operator->() const { return &handles_; }

 private:
  struct shelf {
    std::mutex guard;
    std::map<int, std::vector<Handles>> idle;
  };

  DEVARRAY_PER_PROCESS static shelf& store() {
    static auto& all = *new shelf;
    return all;
  }

  static Handles take(int device) {
    if (const std::scoped_lock lock(store().guard); !store().idle[device].empty()) {
      const Handles found = store().idle[device].back();
      store().idle[device].pop_back();
      return found;
    }
    try {
      return Handles::create();
    } catch (const error&) {  // The memory that it lacks may lie idle in our pool.
      memory_pool::instance().release();
      return Handles::create();
    }
  }

  int device_;
  Handles handles_;
};

/// A handle on the current stream, with a workspace that no other stream shares.
class cublas_session {
 public:
  static constexpr int64_t small_workspace = int64_t{4} << 20;
  static constexpr int64_t large_workspace = int64_t{32} << 20;  // NVIDIA's advice for Hopper.

  explicit cublas_session(int64_t workspace_bytes = small_workspace) : workspace_(workspace_bytes) {
    check(cublasSetStream(*this, current_native()), "preparing cuBLAS");
    check(cublasSetWorkspace(*this, workspace_.data(), static_cast<std::size_t>(workspace_bytes)),
          "preparing cuBLAS");
  }

  operator cublasHandle_t() const { return leased_->handle; }

 private:
  struct handles {
    cublasHandle_t handle;

    static handles create() {
      handles made{};
      check(cublasCreate(&made.handle), "starting cuBLAS");
      check(cublasSetMathMode(made.handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION),
            "starting cuBLAS");
      return made;
    }
  };

  lease<handles> leased_;
  scratch workspace_;
};

struct fill_pointers {
  void** table;
  std::byte* first;
  int64_t itemsize;
  batch_offsets offsets;

  DEVARRAY_FN void operator()(int64_t i) const { table[i] = first + (offsets(i) * itemsize); }
};

/// The address of each matrix of a batch. A kernel fills it, since an upload would wait.
template <class T>
class pointer_table {
 public:
  pointer_table(const T* first, const dims& batch, const dims& strides)
      : memory_(product(batch) * int64_t{sizeof(void*)}) {
    using filler = dependent_t<fill_pointers, T>;
    auto* const bytes = reinterpret_cast<std::byte*>(const_cast<T*>(first));  // NOLINT(*-cast)
    backend::for_each<int64_t>({product(batch)},
                               filler{get(), bytes, int64_t{sizeof(T)}, {batch, strides}});
    count_launch();
  }

  foreign<void*> get(int64_t first = 0) const {
    return foreign(reinterpret_cast<void**>(memory_.data()) + first);
  }

 private:
  scratch memory_;
};

}  // namespace devarray::detail::backend
