// A recursive filter run along many lines at once. A team copies a tile of samples from its lines
// into its own memory, takes the tile through each section of the filter, and copies it out.
#pragma once

#include <devarray/backend/teams.hpp>
#include <devarray/runtime/pool.hpp>
#include <devarray/scalar/dtype.hpp>
#include <devarray/signal/triple.hpp>

namespace devarray::detail {

/// Sections in transposed direct form II. Each has `order + 1` numbers of `b` and as many of `a`,
/// of which the first is 1, and `order` numbers of state.
template <class T>
struct section_table {
  const T* values;
  int count;
  int order;

  DEVARRAY_FN int states() const { return count * order; }
  /// A section of a high order can amplify its rounding errors hugely. So the states between chunks
  /// are followed by as many remainders, which double their precision.
  DEVARRAY_FN bool has_remainders() const { return order > 2 && !complex_number<T>; }
  DEVARRAY_FN int carried() const { return has_remainders() ? 2 * states() : states(); }
  DEVARRAY_FN const T* section(int index) const { return values + (index * 2 * (order + 1)); }
};

/// One sample through one section, whose numbers of state are `pitch` apart.
template <class T, class Pitch>
DEVARRAY_FN T filter_sample(const T* section, int order, T x, T* state, Pitch pitch) {
  const T* const a = section + order + 1;
  const T y = state[0] + (section[0] * x);
  DEVARRAY_UNROLLED
  for (int k = 1; k < order; ++k)
    state[(k - 1) * pitch] = state[k * pitch] + (x * section[k]) - (y * a[k]);
  state[(order - 1) * pitch] = (x * section[order]) - (y * a[order]);
  return y;
}

/// The lines of a pass. Each channel is cut into `chunks` lines of `length` samples, and they are
/// numbered in C order of (outer, chunk, inner).
struct chunked_lines {
  int64_t outer;
  int64_t chunks;
  int64_t inner;
  int64_t length;
  int64_t outer_stride;
  int64_t step;  ///< From one sample to the next: `inner`, or its negative.

  DEVARRAY_FN int64_t count() const { return outer * chunks * inner; }
  DEVARRAY_FN int64_t channels() const { return outer * inner; }
};

/// A state is stored with its first number for all lines, then its second, and so on.
template <class T>
struct recursion_pass {
  using team = backend::team;
  static constexpr bool needs_registers = true;
  /// The lines that a thread takes side by side. Four vectors hide the latency of a section.
  static constexpr int width = team::size > 1 ? 1 : complex_number<T> ? 4 : 128 / sizeof(T);
  /// The samples of each line in a tile.
  static constexpr int depth = (team::size > 1 ? 128 : 512) / sizeof(T);

  section_table<T> sections;
  chunked_lines lines;
  const T* input;
  /// If null, each line begins at rest, and its last state goes to the next chunk's place in
  /// `starts`. The first chunk's place gets `state`.
  T* output;
  T* starts;  ///< The state of each line.
  T* state;   ///< That of each channel: before the first pass, and after the last.
  const bool* is_delicate = nullptr;  ///< Whether a pass from rest must compute its remainders.
  T* spare = nullptr;  ///< Room for the lines' states, if they do not fit in a team's memory.

  int lanes = 0;              ///< The most lines that a team takes.
  int group = 0;              ///< Those of them that are neighbours along the inner axis.
  int pitch = 0;              ///< Between the times of a tile.
  unsigned teams_across = 0;  ///< The inner axis.

  /// A line's place in a team's tile and state.
  struct lane {
    T* samples;
    T* state;
    int64_t state_pitch;
  };

  /// `Count` sections with their states in registers, for `Width` neighbouring lanes.
  template <int Order, int Count, int Width>
  DEVARRAY_FN void run_fixed(int first, lane at, int times) const {
    constexpr int size = 2 * (Order + 1);
    T table[Count * size];
    T z[Count * Order * Width];
    T* const kept = at.state + (first * Order * at.state_pitch);
    DEVARRAY_UNROLLED
    for (int k = 0; k < Count * size; ++k) table[k] = sections.values[(first * size) + k];
    DEVARRAY_UNROLLED
    for (int k = 0; k < Count * Order; ++k) {
      for (int w = 0; w < Width; ++w) z[(k * Width) + w] = kept[(k * at.state_pitch) + w];
    }
    for (int t = 0; t < times; ++t) {
      T* const now = at.samples + (t * pitch);
      for (int w = 0; w < Width; ++w) {
        T value = now[w];
        DEVARRAY_UNROLLED
        for (int s = 0; s < Count; ++s)
          value =
              filter_sample(table + (s * size), Order, value, z + (s * Order * Width) + w, Width);
        now[w] = value;
      }
    }
    DEVARRAY_UNROLLED
    for (int k = 0; k < Count * Order; ++k) {
      for (int w = 0; w < Width; ++w) kept[(k * at.state_pitch) + w] = z[(k * Width) + w];
    }
  }

  /// One section of any order, with its state in memory.
  template <int Width>
  DEVARRAY_FN void run_general(lane at, int times) const {
    const int order = sections.order;
    const T* const b = sections.values;
    const T* const a = b + order + 1;
    for (int t = 0; t < times; ++t) {
      T* const now = at.samples + (t * pitch);
      T x[Width];
      T y[Width];
      T z[Width];
      for (int w = 0; w < Width; ++w) x[w] = now[w];
      for (int w = 0; w < Width; ++w) y[w] = at.state[w] + (b[0] * x[w]);
      T* to = at.state;
      for (int k = 1; k < order; ++k, to += at.state_pitch) {
        for (int w = 0; w < Width; ++w)
          z[w] = to[at.state_pitch + w] + (x[w] * b[k]) - (y[w] * a[k]);
        for (int w = 0; w < Width; ++w) to[w] = z[w];
      }
      for (int w = 0; w < Width; ++w) z[w] = (x[w] * b[order]) - (y[w] * a[order]);
      for (int w = 0; w < Width; ++w) to[w] = z[w];
      for (int w = 0; w < Width; ++w) now[w] = y[w];
    }
  }

  /// One section in twice the precision, with no output. Beginning at rest makes a jolt that can be
  /// far larger than the true output, and so could its rounding errors be.
  template <int Width>
  DEVARRAY_FN void run_precisely(lane at, int times) const {
    const int order = sections.order;
    const T* const b = sections.values;
    const T* const a = b + order + 1;
    const int64_t to_rest = order * at.state_pitch;
    for (int t = 0; t < times; ++t) {
      T x[Width];
      T y[Width];
      T y_rest[Width];
      for (int w = 0; w < Width; ++w) {
        x[w] = at.samples[(t * pitch) + w];
        y[w] = at.state[w];
        const T rest = at.state[to_rest + w] + add_product_exactly(y[w], b[0], x[w]);
        y_rest[w] = add_exactly(y[w], rest);
      }
      T* to = at.state;
      for (int k = 1; k <= order; ++k, to += at.state_pitch) {
        T z[Width] = {};
        T rest[Width] = {};
        if (k < order) {
          for (int w = 0; w < Width; ++w) z[w] = to[at.state_pitch + w];
          for (int w = 0; w < Width; ++w) rest[w] = to[at.state_pitch + to_rest + w];
        }
        for (int w = 0; w < Width; ++w) {
          rest[w] += add_product_exactly(z[w], b[k], x[w]);
          rest[w] += add_product_exactly(z[w], -a[k], y[w]) - (a[k] * y_rest[w]);
        }
        for (int w = 0; w < Width; ++w) to[w] = z[w];
        for (int w = 0; w < Width; ++w) to[to_rest + w] = rest[w];
      }
    }
  }

  /// A lone line takes several sections at once, so that their latencies overlap.
  template <int Width>
  DEVARRAY_FN void run(lane at, int times) const {
    if (sections.order == 2) {
      int first = 0;
      if constexpr (Width == 1) {
        for (; sections.count - first >= 4; first += 4) run_fixed<2, 4, 1>(first, at, times);
        if (sections.count - first == 3) return run_fixed<2, 3, 1>(first, at, times);
        if (sections.count - first == 2) return run_fixed<2, 2, 1>(first, at, times);
      }
      for (; first < sections.count; ++first) run_fixed<2, 1, Width>(first, at, times);
      return;
    }
    if (sections.order == 1) return run_fixed<1, 1, Width>(0, at, times);
    if constexpr (!complex_number<T>) {
      if (is_delicate != nullptr && *is_delicate) return run_precisely<Width>(at, times);
    }
    if (sections.order == 3) return run_fixed<3, 1, Width>(0, at, times);
    if (sections.order == 4) return run_fixed<4, 1, Width>(0, at, times);
    if constexpr (Width == 1) {
      if (sections.order == 5) return run_fixed<5, 1, 1>(0, at, times);
      if (sections.order == 6) return run_fixed<6, 1, 1>(0, at, times);
      if (sections.order == 8) return run_fixed<8, 1, 1>(0, at, times);
    }
    run_general<Width>(at, times);
  }

  /// The numbers of state for each line.
  DEVARRAY_FN int held() const {
    return output == nullptr ? sections.carried() : sections.states();
  }

  DEVARRAY_FN void begin_line(int64_t line, lane at) const {
    for (int k = 0; k < held(); ++k)
      at.state[k * at.state_pitch] = output == nullptr ? T{} : starts[(k * lines.count()) + line];
  }

  DEVARRAY_FN void end_line(int64_t line, lane at) const {
    const int64_t row = line / lines.inner;
    const int64_t outer = row / lines.chunks;
    const bool is_last = row - (outer * lines.chunks) == lines.chunks - 1;
    T* const whole = state + (outer * lines.inner) + (line - (row * lines.inner));
    for (int k = 0; k < held(); ++k) {
      const T value = at.state[k * at.state_pitch];
      T* const start = starts + (k * lines.count()) + line;
      if (output != nullptr) {
        if (is_last) whole[k * lines.channels()] = value;
      } else if (is_last) {
        start[(1 - lines.chunks) * lines.inner] =
            k < sections.states() ? whole[k * lines.channels()] : T{};
      } else {
        start[lines.inner] = value;
      }
    }
  }

  DEVARRAY_FN void operator()(const team& own, unsigned index) const {
    // The team's lines are consecutive: part of one row of (outer, chunk), or several whole rows.
    const int most_rows = lanes / group;
    const int64_t first_row = int64_t{index / teams_across} * most_rows;
    const int64_t first_column = int64_t{index % teams_across} * group;
    const int64_t rows_left = (lines.outer * lines.chunks) - first_row;
    const int rows = rows_left < most_rows ? static_cast<int>(rows_left) : most_rows;
    const int columns =
        lines.inner - first_column < group ? static_cast<int>(lines.inner - first_column) : group;
    const int used = rows * columns;
    const int64_t first_line = (first_row * lines.inner) + first_column;

    auto* const offsets = own.memory<int64_t>();
    T* const tile = reinterpret_cast<T*>(offsets + lanes);
    const auto lane_at = [&](int i) {
      return spare != nullptr ? lane{tile + i, spare + first_line + i, lines.count()}
                              : lane{tile + i, tile + (depth * pitch) + i, lanes};
    };
    // Lanes beside the last line are computed too, and garbage could make that slow.
    if (used % width != 0)
      team::visit((depth * pitch) + (held() * lanes), [&](int i) { tile[i] = T{}; });
    team::share(rows, [&](int i) {
      const int64_t outer = (first_row + i) / lines.chunks;
      const int64_t chunk = first_row + i - (outer * lines.chunks);
      offsets[i] =
          (outer * lines.outer_stride) + (chunk * lines.length * lines.step) + first_column;
    });
    team::share(used, [&](int i) { begin_line(first_line + i, lane_at(i)); });
    team::sync();

    for (int64_t done = 0; done < lines.length; done += depth) {
      const int times = lines.length - done < depth ? static_cast<int>(lines.length - done) : depth;
      team::move_lines<depth>(input + (done * lines.step), offsets, lines.step, rows, times,
                              columns, tile, pitch,
                              [](const T& sample, T& held) { held = sample; });
      team::sync();
      const bool is_wide = width > 1 && used > 2;
      team::share(is_wide ? (used + width - 1) / width : used, [&](int i) {
        if (is_wide) return run<width>(lane_at(i * width), times);
        run<1>(lane_at(i), times);
      });
      team::sync();
      if (output == nullptr) continue;
      team::move_lines<depth>(output + (done * lines.step), offsets, lines.step, rows, times,
                              columns, tile, pitch,
                              [](T& sample, const T& held) { sample = held; });
      team::sync();
    }
    team::share(used, [&](int i) { end_line(first_line + i, lane_at(i)); });
  }

  void launch() {
    // Along an outer axis, a host thread reads several cache lines of each row.
    lanes = team::size > 1 ? team::size : lines.inner >= 8 * width ? 4 * width : width;
    group = static_cast<int>(std::min<int64_t>(lines.inner, lanes));
    pitch = lanes + (team::size > 1 && group < 32 ? group : 0);
    teams_across = static_cast<unsigned>(ceil_div(lines.inner, group));
    const int64_t tile_bytes =
        (lanes * int64_t{sizeof(int64_t)}) + (depth * pitch * int64_t{sizeof(T)});
    const int64_t line_bytes = held() * int64_t{sizeof(T)};
    const bool fits = team::size == 1 || tile_bytes + (lanes * line_bytes) <= team::memory_limit;
    const scratch room(fits ? 0 : lines.count() * line_bytes);
    spare = fits ? nullptr : reinterpret_cast<T*>(room.data());
    backend::run_teams(
        {ceil_div(lines.outer * lines.chunks, lanes / group) * ceil_div(lines.inner, group),
         tile_bytes + (fits ? lanes * line_bytes : 0),
         lanes * lines.length * (2 + sections.states())},
        *this);
  }
};

}  // namespace devarray::detail
