// What the rest of the library tells a graph while it is being recorded. <devarray/graph.hpp>
// listens.
#pragma once

#include <devarray/core/error.hpp>

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace devarray::detail {

struct allocation;
struct queue;
struct region;
class operand_record;
class storage_ref;

/// A closure that a graph keeps: to run at each replay on the host, and for what it holds on CUDA.
class graph_step {
 public:
  graph_step() = default;
  graph_step(const graph_step&) = delete;
  graph_step& operator=(const graph_step&) = delete;
  virtual ~graph_step() = default;

  virtual void run() = 0;
};

class recorder {
 public:
  recorder(const recorder&) = delete;
  recorder& operator=(const recorder&) = delete;

  /// The queue that was current before the recording.
  virtual const std::shared_ptr<const queue>& outer_queue() const = 0;
  /// Memory for a temporary, which stays the graph's.
  virtual allocation take(int64_t bytes) = 0;
  /// False if the allocation is not the graph's.
  virtual bool take_back(allocation& freed) noexcept = 0;
  virtual void note_use(const region& used, bool is_written) = 0;
  /// Comes before a buffer passes from one `device_array` to another or to none, or gets a record.
  virtual void note_buffer(const storage_ref& buffer) noexcept = 0;
  /// A record of a copy of the values that an expression from outside the graph has now.
  virtual operand_record* frozen(operand_record& outside) = 0;
  /// Takes ownership.
  virtual void add_step(graph_step* step) = 0;
  /// A step that the host runs before each launch, or null. Random draws keep theirs here.
  virtual std::unique_ptr<graph_step>& before_launch() = 0;

  const int64_t id;  // Above 0, and never used twice.
  /// Whether the next `count_launch()` is for work that the host has put off as a step.
  bool launch_is_deferred = false;

 protected:
  explicit recorder(int64_t number) : id(number) {}
  ~recorder() = default;
};

DEVARRAY_PER_PROCESS inline constinit thread_local recorder* active_recorder = nullptr;

inline bool is_recording() { return active_recorder != nullptr; }

/// The outermost operation that this thread is in, for errors to name. See `operation_scope`.
DEVARRAY_PER_PROCESS inline constinit thread_local std::string_view current_operation;

/// Throws if this thread is recording a graph.
inline void forbid_recording(std::string_view operation, std::string_view reason) {
  if (!is_recording()) return;
  fail<launch_error>(current_operation.empty() ? operation : current_operation,
                     " cannot be recorded in a graph: ", reason);
}

inline void forbid_waiting(std::string_view operation) {
  forbid_recording(operation, "it waits for the device");
}

/// Hands a copy of `work` to the graph that is being recorded.
template <class Work>
[[gnu::cold]] void defer(const Work& work) {
  struct step final : graph_step {
    explicit step(Work given) : kept(std::move(given)) {}
    void run() override { kept(); }
    Work kept;
  };
  active_recorder->add_step(new step(work));
}

}  // namespace devarray::detail
