// Recording a graph: the memory that its work uses, and what it needs to stay true.
#pragma once

#include <devarray/array/region.hpp>
#include <devarray/backend/capture.hpp>

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace devarray::detail {

/// A buffer that a graph reads or writes.
struct graph_buffer {
  std::shared_ptr<storage> memory;
  binding bound;
  dims shape;  // Of its first use, for errors.
  std::vector<region> written{};

  bool was_rebound() const {
    // An array may move to another address, and two swaps put both arrays back.
    return memory->bound.assignments != bound.assignments && memory->bound.holder != bound.holder;
  }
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
  explicit recording(recorded_graph& graph)
      : recorder(next_id()),
        graph_(graph),
        outer_(current_queue()),
        inner_(queue_of(graph.captured)),
        scope_(graph.captured),
        hook_(backend::require_captured) {
    graph.id = id;
    graph.device = outer_->device;
    graph.work.emplace(inner_->native);
    ++open_recordings;
    active_recorder = this;
  }

  ~recording() {
    active_recorder = nullptr;
    if (!is_complete_) graph_.work.reset();
    --open_recordings;
    for (allocation& each : spare_) {
      each.home = outer_;
      memory_pool::instance().give_back(std::move(each));
    }
    try {
      follow(*outer_, *inner_);  // Arrays that outlive the recording were allocated there.
    } catch (const error&) {     // NOLINT(bugprone-empty-catch): the device is lost.
    }
  }

  void finish() {
    graph_.work->end();  // NOLINT(*-optional-access): the constructor made it.
    for (auto& [address, each] : outside_) {
      if (each.is_used) graph_.buffers.push_back(std::move(each.buffer));
    }
    for (const auto& [address, each] : inside_) {
      if (const auto alive = each.memory.lock()) keep_whole(alive, each.shape);
    }
    for (; !spare_.empty(); spare_.pop_back()) {
      spare_.back().home = outer_;
      keep_whole(std::make_shared<storage>(spare_.back()), {});
    }
    is_complete_ = true;
  }

  const queue_ref& outer_queue() const override { return outer_; }

  allocation take(int64_t bytes) override {
    const auto fits = [&](const allocation& each) { return each.bytes == bytes; };
    allocation taken;
    if (const auto found = std::find_if(spare_.begin(), spare_.end(), fits);
        found != spare_.end()) {
      taken = *found;
      spare_.erase(found);
    } else {
      const recording_pause for_real;
      taken = memory_pool::instance().take(bytes);
      taken.home = inner_;
    }
    inside_[taken.memory] = {};
    return taken;
  }

  bool take_back(allocation& freed) noexcept override {
    if (freed.home != inner_) return false;
    spare_.push_back(std::move(freed));
    return true;
  }

  void note_use(const region& used, bool is_written) override {
    used.buffer->require_device(graph_.device);
    if (temporary* const own = find_inside(*used.buffer)) {
      if (own->memory.expired()) *own = {used.buffer, used.shape()};
      return;
    }
    outsider& found = find_outside(used.buffer);
    if (!std::exchange(found.is_used, true)) found.buffer.shape = used.shape();
    std::vector<region>& written = found.buffer.written;
    const auto is_same = [&](const region& each) {
      return each.itemsize == used.itemsize && each.elements == used.elements;
    };
    if (is_written && std::none_of(written.begin(), written.end(), is_same))
      written.push_back(used);
  }

  void note_move(const std::shared_ptr<storage>& buffer) noexcept override {
    if (find_inside(*buffer) == nullptr) find_outside(buffer);
  }

  const region& frozen(const operand_record& outside, const region& source) override {
    for (const auto& [record, copy] : frozen_) {
      if (record.get() == &outside) return copy;
    }
    const recording_pause for_real;
    return frozen_.emplace_back(outside.shared_from_this(), copy_extent(source)).second;
  }

  void add_step(graph_step* step) override {
    std::unique_ptr<graph_step> owned(step);
    graph_.steps.push_back(std::move(owned));
  }

  std::unique_ptr<graph_step>& before_launch() override { return graph_.before_launch; }

 private:
  struct outsider {
    graph_buffer buffer;
    bool is_used = false;
  };

  struct temporary {
    std::weak_ptr<storage> memory;
    dims shape;
  };

  static int64_t next_id() {
    static std::atomic<int64_t> last;
    forbid_recording("graph", "graphs do not nest");
    return ++last;
  }

  temporary* find_inside(const storage& buffer) {
    const auto found = inside_.find(buffer.memory());
    return found == inside_.end() || buffer.is_borrowed() ? nullptr : &found->second;
  }

  outsider& find_outside(const std::shared_ptr<storage>& buffer) {
    return outside_.try_emplace(buffer.get(), outsider{{buffer, buffer->bound, {}}}).first->second;
  }

  /// Any part of an allocation of the graph's own may have served an earlier temporary.
  void keep_whole(const std::shared_ptr<storage>& own, const dims& shape) {
    graph_.buffers.push_back(
        {own, own->bound, shape, {{own, 1, contiguous_layout({own->bytes()})}}});
  }

  recorded_graph& graph_;
  queue_ref outer_;
  queue_ref inner_;
  stream_scope scope_;
  launch_hook_scope hook_;
  std::map<const storage*, outsider> outside_;
  std::map<const std::byte*, temporary> inside_;
  std::vector<allocation> spare_;  // Of temporaries that have ended. Later ones use them again.
  std::list<std::pair<std::shared_ptr<const operand_record>, region>> frozen_;
  bool is_complete_ = false;
};

}  // namespace devarray::detail
