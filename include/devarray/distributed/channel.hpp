// Our own copy of a communicator, on which the ranks agree before each collective operation.
//
// Agreeing is what turns a failure on one rank, or ranks that do different things, into the same
// exception on all of them, where MPI alone would hang.
#pragma once

#include <devarray/runtime/operation.hpp>

#include <mpi.h>

#include <cstdio>
#include <exception>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>

namespace devarray::detail {

/// An exception as it travels between ranks.
struct told_failure {
  using kinds = std::tuple<shape_error, index_error, value_error, launch_error, out_of_memory,
                           device_error, linalg_error, io_error, error>;

  /// A byte for the kind, and then the message.
  static std::string encode(const std::exception_ptr& failure) {
    try {
      std::rethrow_exception(failure);
    } catch (const std::exception& thrown) {
      return kind_of(thrown) + std::string(thrown.what());
    } catch (...) {
      return static_cast<char>(std::tuple_size_v<kinds> - 1) + std::string("unknown exception");
    }
  }

  template <std::size_t Kind = 0>
  [[noreturn]] static void raise(const std::string& encoded, const std::string& prefix) {
    if constexpr (Kind + 1 < std::tuple_size_v<kinds>) {
      if (encoded[0] != Kind) raise<Kind + 1>(encoded, prefix);
    }
    fail<std::tuple_element_t<Kind, kinds>>(prefix, encoded.substr(1));
  }

 private:
  template <std::size_t Kind = 0>
  static char kind_of(const std::exception& thrown) {
    if constexpr (Kind + 1 < std::tuple_size_v<kinds>) {
      if (!dynamic_cast<const std::tuple_element_t<Kind, kinds>*>(&thrown)) {
        return kind_of<Kind + 1>(thrown);
      }
    }
    return Kind;
  }
};

/// MPI itself ends the job if a call on a channel fails, so their statuses need no checks.
class channel {
 public:
  explicit channel(MPI_Comm given) {
    MPI_Comm_dup(given, &native_);
    MPI_Comm_set_errhandler(native_, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(native_, &rank_);
    MPI_Comm_size(native_, &size_);
  }
  channel(const channel&) = delete;
  channel& operator=(const channel&) = delete;
  ~channel() = default;

  MPI_Comm native() const { return native_; }
  int rank() const { return rank_; }
  int size() const { return size_; }

  /// Runs this rank's `work`, which must not communicate. Returns on all ranks or throws on all:
  /// if it failed on any, or if their `call`, a description, differs.
  template <class Work>
  void together(const std::string& call, const Work& work) {
    if (!is_open_) fail<error>(call, ": the communicator has ended");
    std::exception_ptr failure;
    try {
      forbid_waiting("a collective operation");
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    agree(call, failure);
  }

  /// Runs `work` in the middle of an exchange, when the other ranks can no longer be told.
  template <class Work>
  void or_abort(const std::string& call, const Work& work) const {
    try {
      work();
    } catch (const std::exception& thrown) {
      static_cast<void>(
          std::fprintf(stderr, "devarray: %s: rank %d: %s\n", call.c_str(), rank_, thrown.what()));
      MPI_Abort(native_, 1);
    }
  }

  /// The `text` of rank `from`.
  std::string broadcast(std::string text, int from) const {
    auto length = static_cast<int>(text.size());
    MPI_Bcast(&length, 1, MPI_INT, from, native_);
    text.resize(static_cast<std::size_t>(length));
    MPI_Bcast(text.data(), length, MPI_CHAR, from, native_);
    return text;
  }

  /// Casts a last ballot, without waiting, which frees any rank that expects more of this one.
  void leave() noexcept {
    if (std::exchange(is_open_, false)) start_vote({0, 0, size_, rank_});
  }

  /// Frees the communicator if all ranks have seen its end, and says whether they have.
  bool finish(bool waits) noexcept {
    int is_over = 1;
    if (waits) MPI_Wait(&vote_, MPI_STATUS_IGNORE);
    MPI_Test(&vote_, &is_over, MPI_STATUS_IGNORE);
    if (is_over != 0 && native_ != MPI_COMM_NULL) MPI_Comm_free(&native_);
    return is_over != 0;
  }

 private:
  /// The least of each field over the ranks. The number of ranks stands for none.
  struct ballot {
    int64_t digest;
    int64_t inverted_digest;
    int64_t failed_rank;
    int64_t leaving_rank;
  };

  void start_vote(const ballot& own) {
    ballot_ = own;
    MPI_Iallreduce(MPI_IN_PLACE, &ballot_, sizeof(ballot) / sizeof(int64_t), MPI_INT64_T, MPI_MIN,
                   native_, &vote_);
  }

  void agree(const std::string& call, const std::exception_ptr& failure) {
    const auto digest = static_cast<int64_t>(std::hash<std::string>{}(call));
    start_vote({digest, ~digest, failure ? rank_ : size_, size_});
    MPI_Wait(&vote_, MPI_STATUS_IGNORE);
    if (ballot_.leaving_rank < size_) {
      is_open_ = false;
      fail<error>(call, ": rank ", ballot_.leaving_rank,
                  " has ended its use of the communicator, perhaps after an error of its own");
    }
    if (ballot_.failed_rank < size_) {
      const auto first = static_cast<int>(ballot_.failed_rank);
      told_failure::raise(broadcast(rank_ == first ? told_failure::encode(failure) : "", first),
                          call + ": rank " + std::to_string(first) + ": ");
    }
    if (ballot_.digest != ~ballot_.inverted_digest) report_disagreement(call);
  }

  [[noreturn]] void report_disagreement(const std::string& call) const {
    const std::string first = broadcast(call, 0);
    int other = call != first ? rank_ : size_ - 1;
    MPI_Allreduce(MPI_IN_PLACE, &other, 1, MPI_INT, MPI_MIN, native_);
    fail<shape_error>("the ranks disagree: rank 0 calls ", first, ", but rank ", other, " calls ",
                      broadcast(call, other));
  }

  MPI_Comm native_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  bool is_open_ = true;
  ballot ballot_{};
  MPI_Request vote_ = MPI_REQUEST_NULL;
};

/// Keeps each channel until its last vote is over, at the latest until `MPI_Finalize` begins. So no
/// destructor waits for another rank, and arrays may outlive MPI.
class channel_registry {
 public:
  DEVARRAY_PER_PROCESS static channel_registry& instance() {
    static auto& registry = *new channel_registry;
    return registry;
  }

  std::shared_ptr<channel> open(MPI_Comm given) {
    std::list<channel> fresh;
    channel& opened = fresh.emplace_back(given);
    const std::scoped_lock lock(guard_);
    ended_.remove_if([](channel& each) { return each.finish(false); });
    const auto place = fresh.begin();
    open_.splice(open_.end(), fresh);
    return {&opened, [this, place](channel* /*opened*/) {
              const std::scoped_lock ending(guard_);
              place->leave();
              ended_.splice(ended_.end(), open_, place);
            }};
  }

 private:
  /// `MPI_Finalize` deletes the attributes of MPI_COMM_SELF while MPI still works.
  channel_registry() {
    const auto at_finalize = [](MPI_Comm /*self*/, int /*key*/, void* registry, void* /*extra*/) {
      static_cast<channel_registry*>(registry)->end_all();
      return MPI_SUCCESS;
    };
    int key = 0;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, at_finalize, &key, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, this);
    MPI_Comm_free_keyval(&key);
  }

  void end_all() {
    const std::scoped_lock lock(guard_);
    for (channel& each : open_) each.leave();
    for (channel& each : open_) each.finish(true);
    for (channel& each : ended_) each.finish(true);
  }

  std::mutex guard_;
  std::list<channel> open_;
  std::list<channel> ended_;
};

/// The parts, streamed one after another, as the description of a collective call.
template <class... Parts>
std::string describe(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

}  // namespace devarray::detail
