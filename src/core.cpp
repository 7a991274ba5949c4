// The precompiled library: arrays, the runtime, and the plain code of the back end's loops.
#include <devarray/array/array_text.ipp>
#include <devarray/array/async_transfer.ipp>
#include <devarray/array/erased.ipp>
#include <devarray/array/planner.ipp>
#include <devarray/array/print.ipp>
#include <devarray/array/record.ipp>
#include <devarray/array/region.ipp>
#include <devarray/array/storage.ipp>
#include <devarray/array/transfer.ipp>
#include <devarray/array/view_state.ipp>
#include <devarray/array/write.ipp>
#include <devarray/core/atomics.ipp>
#include <devarray/core/dims.ipp>
#include <devarray/core/error.ipp>
#include <devarray/core/interval_index.ipp>
#include <devarray/core/layout.ipp>
#include <devarray/core/overlap.ipp>
#include <devarray/core/subscript.ipp>
#include <devarray/core/system.ipp>
#include <devarray/graph/recording.ipp>
#include <devarray/plan/gemm_plan.ipp>
#include <devarray/plan/loop.ipp>
#include <devarray/runtime/event.ipp>
#include <devarray/runtime/memory.ipp>
#include <devarray/runtime/ordered_memory.ipp>
#include <devarray/runtime/pinned_pool.ipp>
#include <devarray/runtime/pool.ipp>
#include <devarray/runtime/queue.ipp>
#include <devarray/runtime/stream.ipp>
#include <devarray/runtime/timeit.ipp>
#include <devarray/scalar/dtype.ipp>

#ifdef DEVARRAY_CUDA
#include <devarray/backend/cuda/evaluator.ipp>
#include <devarray/backend/cuda/pieces.ipp>
#include <devarray/backend/cuda/reduce_plan.ipp>
#include <devarray/device/cuda.ipp>
#else
#include <devarray/backend/host/capture.ipp>
#include <devarray/backend/host/map.ipp>
#include <devarray/backend/host/philox_blocks.ipp>
#include <devarray/backend/host/reduce.ipp>
#include <devarray/backend/host/scan.ipp>
#include <devarray/device/host.ipp>
#include <devarray/device/threads.ipp>
#endif
