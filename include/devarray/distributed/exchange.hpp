// Moving parts of arrays between ranks: packing, staging and the messages themselves.
#pragma once

#include <devarray/array.hpp>
#include <devarray/array/async_transfer.hpp>
#include <devarray/distributed/partition.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace devarray::detail {

/// The most bytes in one MPI call, whose counts are `int`. Tests lower it.
DEVARRAY_PER_PROCESS inline int64_t message_limit = int64_t{1} << 30;

template <class T>
void copy_region(const region& to, const region& from) {
  store(to, lazy_input<T>(from));
}

/// The messages of one collective operation. Those between two ranks match in the order of adding.
class exchange {
 public:
  using copy_function = void (*)(const region& to, const region& from);

  /// With several `rounds`, each serves some of the peers, and they share smaller buffers.
  exchange(const distributed::communicator& comm, copy_function copy, int rounds = 1)
      : comm_(comm), copy_(copy), rounds_(static_cast<std::size_t>(rounds)) {}

  void send(int to, const region& part) { add(&round::out, to, to - comm_.rank(), part); }

  /// No live expression may read `part`.
  void receive(int from, const region& part) { add(&round::in, from, comm_.rank() - from, part); }

  /// Collective. Calls `plan`, which adds the messages, and then moves them.
  template <class Plan>
  void run(const std::string& call, const Plan& plan) {
    const operation_scope named("exchange");
    together(comm_, call, [&] {
      plan();
      staging_pair& staging = distributed_access::staging_of(comm_);
      allocate(out_, &round::out, staging.out);
      allocate(in_, &round::in, staging.in);
      for (std::size_t k = 0; k < own_.in.size(); ++k) copy_(own_.in[k].part, own_.out[k].part);
      pack(rounds_.front());
    });
    link().or_abort(call, [&] {
      for (const round& each : rounds_) {
        if (&each != &rounds_.front()) pack(each);
        transmit(each);
        unpack(each);
      }
    });
  }

 private:
  struct message {
    int peer;
    region part;
    int64_t packed_at = 0;  // In elements.
    int64_t staged_at = 0;  // In bytes.

    bool needs_packing() const { return !is_contiguous(part.shape(), part.elements.strides); }
  };

  struct round {
    std::vector<message> out;
    std::vector<message> in;
  };

  /// Room for the largest round in one direction.
  struct buffers {
    region packed;
    std::optional<pinned_memory> staged;
    backend::plain_memory staged_on_device;  // In place of `staged`, for a CUDA-aware MPI.

    region on_device(const message& each) const {
      if (!each.needs_packing()) return each.part;
      layout place = contiguous_layout(each.part.shape());
      place.offset = each.packed_at;
      return packed.with(place);
    }
    std::byte* for_mpi(const message& each) const {
      if (staged_on_device) return staged_on_device.get() + each.staged_at;
      return staged ? static_cast<std::byte*>(staged->data()) + each.staged_at
                    : on_device(each).first();
    }
  };

  using direction = std::vector<message> round::*;

  channel& link() const { return distributed_access::link_of(comm_); }

  /// Both ends find the same round, from how many ranks the receiver is past the sender.
  void add(direction way, int peer, int distance, const region& part) {
    if (part.elements.size() == 0) return;
    const auto steps = static_cast<std::size_t>((distance + comm_.size() - 1) % comm_.size());
    round& chosen = distance == 0 ? own_ : rounds_[steps % rounds_.size()];
    (chosen.*way).push_back({peer, part});
  }

  void allocate(buffers& room, direction way, device_staging& staging) {
    int64_t most_packed = 0;
    int64_t most_staged = 0;
    int64_t itemsize = 0;
    for (round& each : rounds_) {
      int64_t packed = 0;
      int64_t staged = 0;
      for (message& one : each.*way) {
        itemsize = one.part.itemsize;
        const int64_t size = one.part.elements.size();
        one.packed_at = std::exchange(packed, packed + (one.needs_packing() ? size : 0));
        one.staged_at = std::exchange(staged, staged + (size * itemsize));
      }
      most_packed = std::max(most_packed, packed);
      most_staged = std::max(most_staged, staged);
    }
    if (most_packed > 0) room.packed = allocate_region({most_packed}, itemsize);
    if (most_staged == 0 || device::host_reaches_device_memory) return;
    if (comm_.stages()) {
      room.staged.emplace(most_staged);
    } else {
      room.staged_on_device = staging.take(most_staged);
    }
  }

  /// MPI knows no streams, so the device must be done with all the memory that it gets.
  void pack(const round& now) {
    if (now.out.empty() && now.in.empty()) return;
    for (const message& each : now.out) {
      const region packed = out_.on_device(each);
      if (each.needs_packing()) copy_(packed, each.part);
      packed.order_read();
      if (out_.staged_on_device) {
        device::copy_bytes(out_.for_mpi(each), packed.first(), packed.bytes(), current_native());
      }
      if (!out_.staged) continue;
      device::start_download(out_.for_mpi(each), packed.first(), packed.bytes(), current_native());
      count_transfer(packed, counted.bytes_to_host);
    }
    for (const message& each : now.in) in_.on_device(each).order_write();
    device::wait_for(current_native());
  }

  void transmit(const round& now) const {
    std::vector<MPI_Request> requests;
    const auto post = [&](const buffers& room, const message& each, auto call) {
      const auto bytes = static_cast<int64_t>(each.part.bytes());
      for (int64_t done = 0; done < bytes; done += message_limit) {
        call(room.for_mpi(each) + done, static_cast<int>(std::min(message_limit, bytes - done)),
             MPI_BYTE, each.peer, 0, link().native(), &requests.emplace_back());
      }
    };
    for (const message& each : now.in) post(in_, each, MPI_Irecv);
    for (const message& each : now.out) post(out_, each, MPI_Isend);
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  }

  void unpack(const round& now) {
    for (const message& each : now.in) {
      const region packed = in_.on_device(each);
      if (in_.staged) {
        device::start_upload(packed.first(), in_.for_mpi(each), packed.bytes(), current_native());
        count_transfer(packed, counted.bytes_to_device);
      } else if (in_.staged_on_device) {
        device::copy_bytes(packed.first(), in_.for_mpi(each), packed.bytes(), current_native());
      }
      if (each.needs_packing()) copy_(each.part, packed);
    }
    if (in_.staged) in_.staged->busy_until = std::make_shared<const mark>(*current_queue());
    // The next exchange takes the same memory, perhaps on another stream.
    if (in_.staged_on_device) device::wait_for(current_native());
  }

  distributed::communicator comm_;
  copy_function copy_;
  std::vector<round> rounds_;
  round own_;
  buffers out_;
  buffers in_;
};

/// Rows of an array that one rank has in memory.
struct held_rows {
  region memory;
  int64_t start;

  region part(row_range rows) const {
    return memory.with(part_along(memory.elements, {rows.start - start, rows.stop - start}));
  }
};

/// Plans the filling of each rank's rows `wanted(rank)` from the blocks of `split`. Row i of the
/// source is row `i + shift` of the target.
template <class Wanted>
void plan_rows(exchange& messages, const row_partition& split, const held_rows& source,
               const Wanted& wanted, const held_rows& target, int64_t shift = 0) {
  const int own = split.comm().rank();
  const auto shifted = [](row_range rows, int64_t by) {
    return row_range{rows.start + by, rows.stop + by};
  };
  for (int peer = 0; peer < split.comm().size(); ++peer) {
    if (!split.is_split() && peer != own) continue;
    messages.send(peer, source.part(overlap(split.rows(), shifted(wanted(peer), -shift))));
    messages.receive(peer, target.part(overlap(shifted(split.rows(peer), shift), wanted(own))));
  }
}

}  // namespace devarray::detail
