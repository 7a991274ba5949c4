// Teams on the GPU: each is a block, with its tile in shared memory.
#pragma once

#include <devarray/device/counters.hpp>
#include <devarray/device/cuda.hpp>
#include <devarray/plan/team_work.hpp>
#include <devarray/runtime/stream.hpp>

#ifdef __CUDACC__
#include <devarray/backend/cuda/loads.hpp>
#endif

namespace devarray::detail::backend {

/// Kernels are compiled for the host too, but never run there. See host/teams.hpp for the members.
class team {
 public:
  static constexpr int size = 128;
  /// What every GPU gives a block without being asked for more.
  static constexpr int64_t memory_limit = int64_t{48} << 10;
  /// Odd, so that neighbouring threads read different banks.
  template <class T>
  static constexpr int sums = (64 / sizeof(T)) - 1;

  template <class T>
  DEVARRAY_FN T* memory() const {
#ifdef __CUDA_ARCH__
    return block_memory<T>();
#else
    return nullptr;
#endif
  }

  DEVARRAY_FN static void sync() {
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
  }

  DEVARRAY_FN static bool sync_any(bool is_true) {
#ifdef __CUDA_ARCH__
    return __syncthreads_or(is_true ? 1 : 0) != 0;
#else
    return is_true;
#endif
  }

  template <class T>
  DEVARRAY_FN static void prefetch(const T* /*values*/, int64_t /*distance*/, int /*count*/) {}

  template <class Function>
  DEVARRAY_FN static void visit(int count, const Function& function) {
    in_batches(rank(), count, size, function);
  }

  template <class Function>
  DEVARRAY_FN static void visit(int rows, int columns, const Function& function) {
    if (columns > size) {
      DEVARRAY_ROLLED
      for (int i = 0; i < rows; ++i) visit(columns, [&](int j) { function(i, j); });
      return;
    }
    // A thread keeps its column, so its addresses only step from row to row.
    const int bits = bits_for(columns);
    const int j = rank() & ((1 << bits) - 1);
    if (j < columns) in_batches(rank() >> bits, rows, size >> bits, [&](int i) { function(i, j); });
  }

  template <int Depth, class Element, class T, class Move>
  DEVARRAY_FN static void move_lines(Element* first, const int64_t* offsets, int64_t step,
                                     int lines, int times, int columns, T* tile, int pitch,
                                     const Move& move) {
    const auto move_one = [&](int line, int t, int j) {
      move(first[offsets[line] + (t * step) + j], tile[(t * pitch) + (line * columns) + j]);
    };
    if (times < Depth) {
      share(lines * times * columns, [&](int flat) {
        move_one(flat / columns / times, flat / columns % times, flat % columns);
      });
    } else if (columns == 1) {
      // A thread keeps its time, so only the line changes from one of its elements to the next.
      const int t = rank() % Depth;
      in_batches(rank() / Depth, lines, size / Depth, [&](int line) { move_one(line, t, 0); });
    } else if (lines == 1) {
      visit(Depth, columns, [&](int t, int j) { move_one(0, t, j); });
    } else {
      visit(lines * Depth, columns, [&](int row, int j) {
        move_one(static_cast<int>(static_cast<unsigned>(row) / Depth), row & (Depth - 1), j);
      });
    }
  }

  template <class Function>
  DEVARRAY_FN static void share(int count, const Function& function) {
    DEVARRAY_ROLLED
    for (int i = rank(); i < count; i += size) function(i);
  }

 private:
  /// With no test between the calls of a batch, their loads are all in flight at once.
  template <class Function>
  DEVARRAY_FN static void in_batches(int i, int end, int step, const Function& function) {
    constexpr int batch = 8;
    DEVARRAY_ROLLED
    for (; i + ((batch - 1) * step) < end; i += batch * step) {
      for (int k = 0; k < batch; ++k) function(i + (k * step));
    }
    for (; i < end; i += step) function(i);
  }

  /// The bits that the indices below `count` need.
  DEVARRAY_FN static int bits_for([[maybe_unused]] int count) {
#ifdef __CUDA_ARCH__
    return 32 - __clz(count - 1);
#else
    return 0;
#endif
  }

  DEVARRAY_FN static int rank() {
#ifdef __CUDA_ARCH__
    return static_cast<int>(threadIdx.x);
#else
    return 0;
#endif
  }
};

#ifdef __CUDACC__

/// Left to itself, ptxas would rather spill a little than take more registers.
template <class Kernel>
inline constexpr int fewest_resident_teams = requires { Kernel::needs_registers; } ? 4 : 0;

template <class Kernel>
__global__ void __launch_bounds__(team::size, fewest_resident_teams<Kernel>)
    team_kernel(const __grid_constant__ Kernel kernel) {
  kernel(team{}, blockIdx.x);
}

template <class Kernel>
void run_teams(const team_work& work, const Kernel& kernel) {
  if (work.checked_count() == 0) return;
  start_kernel(
      "tiles", team_kernel<Kernel>,
      {work.checked_count(), team::size, current_native(), static_cast<std::size_t>(work.bytes)},
      kernel);
  count_launch();
}

#else

template <class Kernel>
void run_teams(const team_work& /*work*/, const Kernel& /*kernel*/) {
  static_assert(never<Kernel>, "this needs nvcc: compile this file as CUDA (devarray_target)");
}

#endif

}  // namespace devarray::detail::backend
