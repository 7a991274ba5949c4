// Packs short, stepped or repeated rows with byte shuffles. They serve every element type.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/core/dims.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>

namespace devarray::detail::backend::x86 {

template <int Width>
struct byte_vector {
  // NOLINTNEXTLINE(modernize-use-using): g++ needs it.
  typedef unsigned char bytes __attribute__((vector_size(Width)));
  struct [[gnu::packed, gnu::may_alias]] unaligned {
    bytes value;
  };
};

/// Rows of a few elements that lie close together. Steps are in bytes, and may be 0 or negative.
struct row_pattern {
  int itemsize = 0;
  int columns = 0;
  int row_step = 0;
  int column_step = 0;
  int width = 0;  ///< Of the vectors: 16 bytes, or 64 with AVX-512's VBMI.

  bool operator==(const row_pattern&) const = default;
};

/// How to make the vectors of one period of packed rows, each from a few neighbouring loads.
class row_shuffle {
 public:
  static constexpr int widest = 64;
  static constexpr int most_loads = 4;
  static constexpr int most_vectors = 8;

  /// Working one out takes as long as packing a tile, so a thread keeps its last few.
  static const row_shuffle& of(const row_pattern& pattern) {
    static constinit thread_local row_shuffle known[4];
    static constinit thread_local unsigned oldest = 0;
    for (const row_shuffle& each : known) {
      if (each.pattern_ == pattern) return each;
    }
    row_shuffle& made = known[oldest++ % 4];
    made.work_out(pattern);
    return made;
  }

  /// Packs the first rows, and says how many. It reads nothing beyond the span of all `rows`.
  int64_t pack(std::byte* to, const std::byte* from, int64_t rows) const {
    const int64_t last = rows - rows_read_;  // The first row of the last period.
    if (vectors_ == 0 || last < 0) return 0;
    const int64_t width = pattern_.width;
    const int64_t before_last = ceil_div(last, rows_per_period_);
    for (int k = 0; k < vectors_; ++k) {
      const vector_plan& plan = plans_[k];
      const auto loop = plan.loads == 1   ? loop_for<1>()
                        : plan.loads == 2 ? loop_for<2>()
                        : plan.loads == 3 ? loop_for<3>()
                                          : loop_for<4>();
      loop(plan, to + (k * width), vectors_ * width, from + plan.start,
           int64_t{rows_per_period_} * pattern_.row_step, before_last);
      loop(plan, to + (k * width) + (last * pattern_.itemsize * pattern_.columns), 0,
           from + plan.start + (last * pattern_.row_step), 0, 1);
    }
    return last + rows_per_period_;
  }

 private:
  struct vector_plan {
    /// For each byte of the vector, its place in the first load, and from there on in the others.
    unsigned char places[widest];
    int start;
    int loads;
  };

  using vector_loop = void (*)(const vector_plan&, std::byte* to, int64_t to_step,
                               const std::byte* from, int64_t from_step, int64_t count);

  template <unsigned char Loads>
  vector_loop loop_for() const {
    return pattern_.width == widest ? pack_wide<Loads> : pack_narrow<Loads>;
  }

  [[gnu::cold, gnu::noinline]] void work_out(const row_pattern& pattern) {
    const auto [itemsize, columns, row_step, column_step, width] = pattern_ = pattern;
    const int row_bytes = itemsize * columns;
    vectors_ = 0;
    const int vectors = row_bytes / std::gcd(row_bytes, width);
    if (vectors > most_vectors) return;
    const int row_begins = std::min((columns - 1) * column_step, 0);
    const int row_ends = std::max((columns - 1) * column_step, 0) + itemsize;
    int beyond_first_row = 0;
    for (int k = 0; k < vectors; ++k) {
      int sources[widest];
      for (int i = 0; i < width; ++i) {
        const int at = (k * width) + i;
        sources[i] = (at / row_bytes * row_step) + (at % row_bytes / itemsize * column_step) +
                     (at % itemsize);
      }
      const auto [lowest, highest] = std::minmax_element(sources, sources + width);
      vector_plan& plan = plans_[k];
      plan.loads = ((*highest - *lowest) / width) + 1;
      if (plan.loads > most_loads) return;
      // What the loads take in excess lies towards later rows.
      plan.start = row_step > 0 ? *lowest : *highest + 1 - (plan.loads * width);
      beyond_first_row =
          std::max(beyond_first_row, row_step > 0 ? plan.start + (plan.loads * width) - row_ends
                                                  : row_begins - plan.start);
      for (int i = 0; i < width; ++i) {
        plan.places[i] = static_cast<unsigned char>(sources[i] - plan.start);
      }
    }
    vectors_ = vectors;
    rows_per_period_ = vectors * width / row_bytes;
    rows_read_ = 1 + ceil_div(beyond_first_row, std::abs(row_step));
  }

  // The loops also load the bytes between the elements, which other threads may write, and drop
  // them. Only a macro can vary a function's target, and compilers disagree on the instructions'
  // names.
  // NOLINTBEGIN(bugprone-macro-parentheses): `asm` takes only a bare string.
#define DEVARRAY_PACK_LOOP(name, isa, width, shuffle)                                 \
  template <unsigned char Loads>                                                      \
  [[gnu::target(isa), gnu::no_sanitize_thread]] static void name(                     \
      const vector_plan& plan, std::byte* to, int64_t to_step, const std::byte* from, \
      int64_t from_step, int64_t count) {                                             \
    using bytes = byte_vector<width>::bytes;                                          \
    using unaligned = byte_vector<width>::unaligned;                                  \
    const bytes places = reinterpret_cast<const unaligned*>(plan.places)->value;      \
    const bytes picks = places % (width);                                             \
    const bytes owners = places / (width);                                            \
    const int64_t ahead = from_step < 0 ? -prefetch_distance : prefetch_distance;     \
    for (; count > 0; --count, to += to_step, from += from_step) {                    \
      bytes packed{};                                                                 \
      if ((width) == widest) prefetch_past(from, int64_t{Loads} * (width), ahead);    \
      _Pragma("GCC unroll 4") for (unsigned char k = 0; k < Loads; ++k) {             \
        const bytes loaded = reinterpret_cast<const unaligned*>(from)[k].value;       \
        bytes picked;                                                                 \
        asm(shuffle : "=x"(picked) : "x"(loaded), "x"(picks));                        \
        packed = k == 0 ? picked : (owners == k ? picked : packed);                   \
      }                                                                               \
      reinterpret_cast<unaligned*>(to)->value = packed;                               \
    }                                                                                 \
  }

  DEVARRAY_PACK_LOOP(pack_narrow, "avx2", 16, "vpshufb {%2, %1, %0|%0, %1, %2}")
  DEVARRAY_PACK_LOOP(pack_wide, "avx512vbmi,avx512bw", 64, "vpermb {%1, %2, %0|%0, %2, %1}")

#undef DEVARRAY_PACK_LOOP
  // NOLINTEND(bugprone-macro-parentheses)

  row_pattern pattern_;
  int vectors_ = 0;  // In a period, or 0 if shuffles do not suit the pattern.
  int rows_per_period_ = 0;
  int64_t rows_read_ = 0;  // Those that the loads of one period reach into.
  vector_plan plans_[most_vectors]{};
};

/// Fills `count` blocks of at least 64 bytes, each with copies of a row of at most 64.
[[gnu::target("avx512vbmi,avx512bw")]] inline void repeat_rows(std::byte* to, int64_t to_step,
                                                               const std::byte* from,
                                                               int64_t from_step, int64_t count,
                                                               int row_bytes, int64_t block_bytes) {
  using bytes = byte_vector<64>::bytes;
  using unaligned = byte_vector<64>::unaligned;
  const int64_t last = block_bytes - 64;
  static constexpr auto counting = [] {
    std::array<unsigned char, 64> numbers{};
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }();
  bytes picks = reinterpret_cast<const unaligned*>(counting.data())->value;
  const auto phase = static_cast<unsigned char>(last % row_bytes);
  bytes last_picks = picks + phase;
  for (int multiple = row_bytes << (7 - std::bit_width(static_cast<unsigned>(row_bytes)));
       multiple >= row_bytes; multiple /= 2) {
    const auto taken = static_cast<unsigned char>(multiple);
    picks = picks >= taken ? picks - taken : picks;
    last_picks = last_picks >= taken ? last_picks - taken : last_picks;
  }
  const int64_t whole_rows = int64_t{64} / row_bytes * row_bytes;
  const std::uint64_t in_row = ~std::uint64_t{0} >> (64 - row_bytes);
  for (; count > 0; --count, to += to_step, from += from_step) {
    prefetch_past(from, 1, prefetch_distance);
    bytes row;
    bytes copies;
    asm("vmovdqu8 {(%1), %0%{%2%}%{z%}|%0%{%2%}%{z%}, [%1]}"
        : "=v"(row)
        : "r"(from), "Yk"(in_row)
        : "memory");
    asm("vpermb {%1, %2, %0|%0, %2, %1}" : "=v"(copies) : "v"(row), "v"(picks));
    for (int64_t at = 0; at < last; at += whole_rows)
      reinterpret_cast<unaligned*>(to + at)->value = copies;
    asm("vpermb {%1, %2, %0|%0, %2, %1}" : "=v"(copies) : "v"(row), "v"(last_picks));
    reinterpret_cast<unaligned*>(to + last)->value = copies;
  }
}

}  // namespace devarray::detail::backend::x86
