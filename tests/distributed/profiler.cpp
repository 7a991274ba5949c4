// Stands between the tests and MPI: to count the traffic, and to play a CUDA-aware MPI.
#include <devarray/runtime/stream.hpp>

#include "traffic.hpp"

#include <mpi.h>

#include <utility>
#include <vector>

namespace da = devarray;

namespace {

std::int64_t bytes_of(int count, MPI_Datatype type) {
  int size = 0;
  MPI_Type_size(type, &size);
  return std::int64_t{count} * size;
}

struct stand_in {
  void* device_target;
  std::vector<char> bytes;
};

std::vector<stand_in> stand_ins;

/// Host memory in place of device memory. Like a real MPI, it does not wait for the user's stream.
void* reachable(void* memory, [[maybe_unused]] int count, [[maybe_unused]] bool is_sent) {
#ifdef DEVARRAY_CUDA
  cudaPointerAttributes found{};
  cudaPointerGetAttributes(&found, memory);
  if (found.type != cudaMemoryTypeDevice) return memory;
  ++seen.device_messages;
  stand_ins.push_back(
      {is_sent ? nullptr : memory, std::vector<char>(static_cast<unsigned>(count))});
  std::vector<char>& bytes = stand_ins.back().bytes;
  if (is_sent)
    da::detail::device::download(bytes.data(), memory, bytes.size(), da::stream().native());
  return bytes.data();
#else
  return memory;
#endif
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

int MPI_Isend(const void* from, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  if (seen.breaks_next_send) throw da::device_error("the link is down");
  ++seen.messages;
  seen.last_sent = from;
  seen.bytes += bytes_of(count, type);
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
  return PMPI_Isend(reachable(const_cast<void*>(from), count, true), count, type, to, tag, comm,
                    request);
}

int MPI_Irecv(void* to, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
  return PMPI_Irecv(reachable(to, count, false), count, type, from, tag, comm, request);
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  const int status = PMPI_Waitall(count, requests, statuses);
  for (const stand_in& each : std::exchange(stand_ins, {})) {
    if (each.device_target == nullptr) continue;
    da::detail::device::upload(each.device_target, each.bytes.data(), each.bytes.size(),
                               da::stream().native());
  }
  return status;
}

int MPI_Iallreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op operation,
                   MPI_Comm comm, MPI_Request* request) {
  ++seen.votes;
  return PMPI_Iallreduce(from, to, count, type, operation, comm, request);
}

int MPI_Allreduce(const void* from, void* to, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm) {
  seen.reduced_bytes += bytes_of(count, type);
  return PMPI_Allreduce(from, to, count, type, operation, comm);
}
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
