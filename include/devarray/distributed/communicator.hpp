// The ranks that share distributed arrays, and the device that each of them uses.
#pragma once

#include <devarray/distributed/channel.hpp>
#include <devarray/distributed/device_staging.hpp>
#include <devarray/runtime/stream.hpp>

#include <memory>
#include <optional>
#include <string>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace devarray::detail {

struct distributed_access;

inline bool mpi_takes_device_memory() {
#if defined(OMPI_HAVE_MPI_EXT_CUDA) || (defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 40000000)
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

inline std::shared_ptr<channel> open_channel(MPI_Comm given) {
  int has_begun = 0;
  int has_ended = 0;
  MPI_Initialized(&has_begun);
  MPI_Finalized(&has_ended);
  if (has_begun == 0 || has_ended != 0) {
    fail<value_error>("communicator: make it between MPI_Init and MPI_Finalize");
  }
  if (given == MPI_COMM_NULL) fail<value_error>("communicator: this rank has MPI_COMM_NULL");
  int joins_two_groups = 0;
  MPI_Comm_test_inter(given, &joins_two_groups);
  if (joins_two_groups != 0) fail<value_error>("communicator: merge an intercommunicator first");
  return channel_registry::instance().open(given);
}

inline int rank_on_node(const channel& link) {
  MPI_Comm node = MPI_COMM_NULL;
  int rank = 0;
  MPI_Comm_split_type(link.native(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank);
  MPI_Comm_free(&node);
  return rank;
}

}  // namespace devarray::detail

namespace devarray::distributed {

/// The options of `communicator`.
struct communicator_options {
  /// By default, the rank's place on its node, modulo the number of devices.
  std::optional<int> device{};
  /// Whether MPI can be given device memory. By default Open MPI and MPICH 4 are asked.
  std::optional<bool> cuda_aware{};
};

/// The ranks of an MPI communicator of yours, whose own messages never meet devarray's. Copies name
/// the same ranks. Use it from one thread at a time.
class communicator {
 public:
  /// Collective. Makes this rank's device the current one of the calling thread.
  explicit communicator(MPI_Comm ranks, const communicator_options& options = {})
      : link_(detail::open_channel(ranks)),
        is_direct_(detail::device::host_reaches_device_memory ||
                   options.cuda_aware.value_or(detail::mpi_takes_device_memory())) {
    const int place = detail::rank_on_node(*link_);
    link_->together("communicator", [&] {
      device_ = options.device ? detail::checked_device("communicator", *options.device)
                               : place % device_count();
      detail::device::activate_device(device_);
    });
  }

  communicator(const communicator&) = default;
  communicator& operator=(const communicator&) = default;
  ~communicator() = default;

  /// This process's rank.
  int rank() const { return link_->rank(); }
  /// The number of ranks.
  int size() const { return link_->size(); }
  /// The index of this rank's device.
  int device() const { return device_; }
  /// Whether messages pass through pinned host memory, for an MPI that is not CUDA-aware.
  bool stages() const { return !is_direct_; }

  friend bool operator==(const communicator& a, const communicator& b) {
    return a.link_ == b.link_;
  }

 private:
  friend struct detail::distributed_access;

  std::shared_ptr<detail::channel> link_;
  std::shared_ptr<detail::staging_pair> staging_ = std::make_shared<detail::staging_pair>();
  bool is_direct_;
  int device_ = 0;
};

}  // namespace devarray::distributed

namespace devarray::detail {

/// The library's way into the distributed classes.
struct distributed_access {
  static channel& link_of(const distributed::communicator& comm) { return *comm.link_; }
  static staging_pair& staging_of(const distributed::communicator& comm) { return *comm.staging_; }

  template <class X>
  static const auto& split_of(const X& x) {
    return x.split_;
  }
  template <class Class, class... Args>
  static Class make(Args&&... args) {
    return Class(distributed_access{}, std::forward<Args>(args)...);
  }
};

/// `channel::together`.
template <class Work>
void together(const distributed::communicator& comm, const std::string& call, const Work& work) {
  distributed_access::link_of(comm).together(call, work);
}

}  // namespace devarray::detail
