// How far a generator has come in its sequence of bits, and how a graph moves it on at each launch.
#pragma once

#include <devarray/kernel/for_each.hpp>
#include <devarray/plan/draw.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace devarray::detail {

/// Asks for `count` words or half words, of which those from `first` on are used.
struct draw_request {
  bool takes_halves = false;
  int64_t count = 0;
  int64_t first = 0;
};

/// As in NumPy, the unused half of a word waits for the next 32-bit draw, whatever comes between.
struct sequence_state {
  philox source;
  uint64_t next_word = 0;
  uint64_t spare_half = 0;  ///< Its place, or 0 if there is none.

  draw_start take(const draw_request& request) {
    const auto count = static_cast<uint64_t>(request.count);
    uint64_t start = next_word;
    uint64_t first_place = start;
    if (request.takes_halves) {
      start = (2 * next_word) - (spare_half != 0 ? 1 : 0);
      first_place = spare_half != 0 ? spare_half : start;
      if (const uint64_t end = start + count; count > 0) {
        next_word = (end + 1) / 2;
        spare_half = end % 2 == 1 ? end : 0;
      }
    } else {
      next_word += count;
    }
    if (request.first > 0) first_place = start += static_cast<uint64_t>(request.first);
    return {source, start, first_place, request.takes_halves ? source.half_at(first_place) : 0};
  }
};

/// As many starts as one kernel takes in its arguments.
struct draw_batch {
  static constexpr int64_t capacity = 64;

  draw_start starts[capacity];
};

template <class Dependent>
struct copy_draw_batch {
  draw_batch batch;

  DEVARRAY_FN void operator()(int64_t i, draw_start* table) const { table[i] = batch.starts[i]; }

  static void into(const region& table, const draw_batch& batch, int64_t count) {
    devarray::for_each({count}, copy_draw_batch{batch},
                       reinterpret_cast<draw_start*>(table.order_write()));
  }
};

/// What a graph's function did to generators. Before each launch, the host does it to their states,
/// and writes where each draw starts into tables that the graph's kernels read.
class recorded_draws final : public graph_step {
 public:
  using table_writer = void (*)(const region& table, const draw_batch& batch, int64_t count);

  /// Those of the graph that is being recorded.
  static recorded_draws& current();

  void add_copy(std::shared_ptr<sequence_state> to, std::shared_ptr<const sequence_state> from);

  /// Returns where on the device each launch will find the draw's start.
  const draw_start* add_draw(std::shared_ptr<sequence_state> state, const draw_request& request,
                             table_writer writer);

  void run() override;

 private:
  /// A copy into `state`, or else a draw from it.
  struct change {
    std::shared_ptr<sequence_state> state;
    std::shared_ptr<const sequence_state> copied;
    draw_request request;
  };

  std::vector<change> changes_;
  std::vector<region> tables_;
  int64_t draws_ = 0;
  table_writer write_table_ = nullptr;
};

/// A generator's state. It is a value, which only the graphs that draw from it share. While a graph
/// is recorded, changes are put off until its launches.
class random_sequence {
 public:
  explicit random_sequence(uint64_t seed) : state_(own_copy({{seed}})) {
    if (is_recording()) recorded_draws::current().add_copy(state_, own_copy(*state_));
  }
  random_sequence(const random_sequence& other) : state_(own_copy(*other.state_)) { *this = other; }
  random_sequence(random_sequence&& other) noexcept : state_(own_copy(*other.state_)) {
    *this = std::move(other);
  }
  ~random_sequence() = default;

  random_sequence& operator=(const random_sequence& other) {
    if (this == &other) return *this;
    if (is_recording()) {
      recorded_draws::current().add_copy(state_, other.state_);
    } else {
      *state_ = *other.state_;
    }
    return *this;
  }
  /// The graphs that draw from `other` follow it here.
  random_sequence& operator=(random_sequence&& other) noexcept {
    if (is_recording() || other.state_.use_count() == 1) return *this = other;
    state_ = std::exchange(other.state_, own_copy(*other.state_));
    return *this;
  }

  uint64_t seed() const { return state_->source.key; }

  /// Makes each later draw the part, from element `first` on, of a draw of `whole` elements. A copy
  /// of the sequence has no window.
  void set_window(int64_t first, int64_t whole) {
    window_first_ = first;
    window_whole_ = whole;
  }

  template <class Bits>
  draw<Bits> take(int64_t count) {
    const draw_request request{sizeof(Bits) == 4, window_whole_ > 0 ? window_whole_ : count,
                               window_first_};
    if (!is_recording()) return {state_->take(request), nullptr};
    return {{},
            recorded_draws::current().add_draw(state_, request,
                                               copy_draw_batch<dependent_t<void, Bits>>::into)};
  }

  /// Returns `make()`. If that throws, the sequence goes back to where it was.
  template <class Make>
  auto undo_on_error(const Make& make) {
    const sequence_state before = *state_;
    try {
      return make();
    } catch (...) {
      *state_ = before;
      throw;
    }
  }

 private:
  static std::shared_ptr<sequence_state> own_copy(const sequence_state& state);

  std::shared_ptr<sequence_state> state_;
  int64_t window_first_ = 0;
  int64_t window_whole_ = 0;
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/random/sequence.ipp>
#endif
