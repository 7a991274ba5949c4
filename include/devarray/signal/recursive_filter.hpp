// A recursive filter along an axis. If the channels are too few to fill the device, each is cut
// into chunks: a first pass filters them from rest, a prefix sum gives their true first states, and
// a second pass filters them from those.
#pragma once

#include <devarray/signal/lines.hpp>
#include <devarray/signal/recursion_carry.hpp>

namespace devarray::detail {

/// The exponent of the largest power of two that is not above `value`.
constexpr int floor_log2(int64_t value) {
  return 63 - __builtin_clzll(static_cast<std::uint64_t>(value));
}

/// Nothing if chunks do not pay. It does not depend on the number of threads, so neither do the
/// results.
inline std::optional<chunk_size> choose_chunks(int64_t channels, int64_t length, int64_t states,
                                               int width) {
  constexpr bool has_many_threads = backend::team::size > 1;
  const int64_t enough_lines = has_many_threads ? 16384 : 4 * width;
  const int64_t matrix = states * states;
  // Squaring the matrix takes as long as filtering so many samples on one thread.
  const bool repays =
      has_many_threads ? length >= 1024 + (4 * matrix) : channels * length >= 8192 + (512 * matrix);
  if (channels >= enough_lines || !repays) return std::nullopt;
  const int64_t shortest = has_many_threads ? std::max<int64_t>(64, 16 * states) : 128 * states;
  const int64_t wanted = std::min<int64_t>(channels * length / (4 * enough_lines), 16384);
  const int level = floor_log2(std::max(wanted, shortest));
  const chunk_size chunk{level, std::clamp(level - 2, 5, 7)};
  return length >= 4 * chunk.samples() ? std::optional(chunk) : std::nullopt;
}

/// Pads `b` and `a` to one length, and divides them by `a[0]`.
template <class T>
struct normalize_sections {
  int64_t b_size;
  int64_t a_size;
  int64_t size;
  int64_t a_offset;

  DEVARRAY_FN void operator()(int64_t section, int64_t k, const T* b, const T* a, T* table) const {
    const int64_t first = section * 2 * size;
    const T scale = a[first + a_offset];
    table[first + k] = k < b_size ? b[first + k] / scale : T{};
    table[first + size + k] = k < a_size ? a[first + a_offset + k] / scale : T{};
  }
};

/// The state in which a constant input of 1 leaves the filter.
template <class T>
struct find_steady_state {
  section_table<T> sections;

  DEVARRAY_FN void operator()(T* state) const {
    const int order = sections.order;
    T level = 1;
    for (int s = 0; s < sections.count; ++s) {
      const T* const b = sections.section(s);
      const T* const a = b + order + 1;
      T b_sum{};
      T a_sum{};
      for (int k = 0; k <= order; ++k) {
        b_sum += b[k];
        a_sum += a[k];
      }
      const T gain = b_sum / a_sum;
      T total{};
      for (int k = order; k > 0; --k) {
        total += b[k] - (gain * a[k]);
        state[(s * order) + k - 1] = level * total;
      }
      level *= gain;
    }
  }
};

/// `T` is the type of the coefficients. Real ones filter complex samples as two channels.
template <class T>
class recursive_filter {
 public:
  /// From coefficients that have passed their checks.
  recursive_filter(const numbers& b, const numbers& a) {
    set_table(1, b.as<T>(), a.as<T>(), {b.size(), a.size(), std::max(b.size(), a.size()), 0});
  }
  explicit recursive_filter(const numbers& sos) {
    const auto values = sos.as<T>();
    set_table(sos.size() / 6, values, values, {3, 3, 3, 3});
  }

  int64_t section_count() const { return table_.shape(0); }
  int64_t order() const { return table_.shape(2) - 1; }
  int64_t states() const { return section_count() * order(); }
  /// The first section's `b`, divided by `a[0]`.
  device_view<const T> numerator() const { return table_(0, 0); }

  /// Of shape (sections, order).
  device_array<T> steady_state() const {
    auto state = empty<T>({section_count(), order()});
    if (states() > 0) devarray::for_each({}, find_steady_state<T>{sections()}, state);
    return state;
  }

  /// Filters the folded lines `x` into `y`, which may be the same. `state` has the shape (states,
  /// outer, inner), and moves on.
  template <class Sample>
  void apply(const device_view<const Sample>& x, device_array<Sample>& y,
             device_array<Sample>& state, bool is_backwards = false) {
    if (states() > (1 << 20))
      fail<value_error>("a recursive filter of order ", states(), " is too long");
    if (x.size() == 0) return;
    if (states() == 0) {
      if (section_count() == 0) {
        y(_) = x;
      } else {
        y(_) = x * numerator();
      }
      return;
    }
    const int64_t inner = x.shape(2) * (real_parts<Sample> / real_parts<T>);
    const int64_t length = x.shape(1);
    const int64_t first = is_backwards ? (length - 1) * inner : 0;
    T* const output = reinterpret_cast<T*>(write_pointer<Sample>(y));
    run({x.shape(0), 1, inner, length, length * inner, is_backwards ? -inner : inner},
        reinterpret_cast<const T*>(read_pointer(x)) + first, output + first,
        reinterpret_cast<T*>(write_pointer<Sample>(state)));
  }

 private:
  void set_table(int64_t count, const device_view<const T>& b, const device_view<const T>& a,
                 normalize_sections<T> op) {
    table_ = empty<T>({count, 2, op.size});
    devarray::for_each({count, op.size}, op, b, a, table_);
  }

  section_table<T> sections() const {
    return {read_pointer(table_), static_cast<int>(section_count()), static_cast<int>(order())};
  }

  void run(chunked_lines whole, const T* input, T* output, T* state) {
    const int64_t length = whole.length;
    const auto chunk =
        choose_chunks(whole.channels(), length, states() * real_parts<T>, recursion_pass<T>::width);
    int64_t done = 0;
    if (chunk) {
      chunked_lines lines = whole;
      lines.length = chunk->samples();
      lines.chunks = length / lines.length;
      run_chunks(lines, *chunk, input, output, state);
      done = lines.chunks * lines.length;
    }
    if (done == length) return;
    whole.length -= done;
    const int64_t offset = done * whole.step;
    recursion_pass<T>{sections(), whole, input + offset, output + offset, state, state}.launch();
  }

  void run_chunks(const chunked_lines& lines, chunk_size chunk, const T* input, T* output,
                  T* state) {
    const int size = static_cast<int>(states()) * real_parts<T>;
    const int chunk_level = chunk.high + 1;
    const int levels = floor_log2(lines.chunks - 1) + 1;
    if (std::exchange(powers_chunk_, lines.length) != lines.length ||
        powers_.shape(0) < chunk_level + levels) {
      powers_ = empty<triple>({chunk_level + levels, size, size});
      verdict_ = empty<growth_verdict>({});
      backend::run_teams({1, 0, 0}, transition_powers<T>{sections(), chunk, chunk_level + levels,
                                                         write_pointer<triple>(powers_),
                                                         write_pointer<growth_verdict>(verdict_)});
    }
    const growth_verdict* const verdict = read_pointer(verdict_);
    const bool has_remainders = sections().has_remainders();
    const scratch room(sections().carried() * lines.count() * int64_t{sizeof(T)});
    T* const starts = reinterpret_cast<T*>(room.data());
    recursion_pass<T>{sections(),
                      lines,
                      input,
                      nullptr,
                      starts,
                      state,
                      has_remainders ? &verdict->is_delicate : nullptr}
        .launch();
    carry_states<T>{lines, size, read_pointer(powers_) + (int64_t{chunk_level} * size * size),
                    starts, has_remainders}
        .launch(0, levels);
    devarray::for_each({lines.outer, lines.inner},
                       repair_states<T>{sections(), lines, input, &verdict->is_trusted, starts});
    recursion_pass<T>{sections(), lines, input, output, starts, state}.launch();
  }

  device_array<T> table_;
  device_array<triple> powers_;  // Kept for the way back of `filtfilt`.
  int64_t powers_chunk_ = 0;
  device_array<growth_verdict> verdict_;
};

}  // namespace devarray::detail
