// Recording a graph: the memory that its work uses, and what it needs to stay true.
#pragma once

#include <devarray/array/record.hpp>
#include <devarray/backend/capture.hpp>

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

namespace devarray::detail {

/// A buffer that a graph reads or writes.
struct graph_buffer {
  storage_ref memory;
  binding bound;
  dims shape;  // Of its first use, for errors.
  std::vector<region> written{};
  bool is_read = false;  // Whether the graph reads values that it has not written itself.

  bool was_rebound() const;
};

struct recorded_graph {
  int64_t id = 0;
  int device = 0;
  std::vector<graph_buffer> buffers;
  std::vector<std::unique_ptr<graph_step>> steps;
  std::unique_ptr<graph_step> before_launch;
  stream captured;
  std::optional<backend::capture> work;
};

/// For its lifetime, the calling thread's work goes into a graph.
class recording final : public recorder {
 public:
  explicit recording(recorded_graph& graph);

  ~recording();

  void finish();

  const queue_ref& outer_queue() const override { return outer_; }

  allocation take(int64_t bytes) override;

  bool take_back(allocation& freed) noexcept override;

  void note_use(const region& used, bool is_written) override;

  void note_buffer(const storage_ref& buffer) noexcept override;

  operand_record* frozen(operand_record& outside) override;

  void add_step(graph_step* step) override;

  std::unique_ptr<graph_step>& before_launch() override { return graph_.before_launch; }

 private:
  struct outsider {
    graph_buffer buffer;
    bool is_used = false;
  };

  struct temporary {
    storage_ref memory;
    dims shape;
  };

  struct frozen_record {
    operand original;  // Held so that no other record gets its address.
    operand copy;
  };

  DEVARRAY_PER_PROCESS static int64_t next_id() {
    static std::atomic<int64_t> last;
    forbid_recording("graph", "graphs do not nest");
    return ++last;
  }

  bool is_inside(const storage& buffer) const;

  /// Ends the temporaries that only the recording still holds, whose memory comes to `take_back`.
  void recycle_temporaries();

  outsider& find_outside(const storage_ref& buffer);

  /// Any part of an allocation of the graph's own may have served an earlier temporary.
  void keep_whole(const storage_ref& own, const dims& shape);

  recorded_graph& graph_;
  queue_ref outer_;
  queue_ref inner_;
  stream_scope scope_;
  launch_hook_scope hook_;
  std::map<const storage*, outsider> outside_;
  std::set<const std::byte*> taken_;
  std::map<const storage*, temporary> inside_;
  std::vector<allocation> spare_;  // Of temporaries that have ended. Later ones use them again.
  std::map<const operand_record*, frozen_record> frozen_;
  bool is_complete_ = false;
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/graph/recording.ipp>
#endif
