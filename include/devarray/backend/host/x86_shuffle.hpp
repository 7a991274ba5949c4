// Packs short or stepped rows with byte shuffles. One loop serves every element type and pattern.
#pragma once

#include <devarray/core/dims.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <numeric>

namespace devarray::detail::backend::x86 {

/// Rows of a few elements that lie close together. Steps are in bytes, and may be 0 or negative.
struct row_pattern {
  int itemsize = 0;
  int columns = 0;
  int row_step = 0;
  int column_step = 0;

  bool operator==(const row_pattern&) const = default;
};

/// How to make the vectors of one period of packed rows, each from a few neighbouring loads.
class row_shuffle {
 public:
  static constexpr int width = 16;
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
    const int64_t periods = vectors_ == 0 ? 0 : (rows - spare_rows_) / rows_per_period_;
    if (periods <= 0) return 0;
    for (int k = 0; k < vectors_; ++k) {
      const vector_plan& plan = plans_[k];
      const auto loop = plan.loads == 1   ? pack_vectors<1>
                        : plan.loads == 2 ? pack_vectors<2>
                        : plan.loads == 3 ? pack_vectors<3>
                                          : pack_vectors<4>;
      loop(plan, to + (int64_t{k} * width), int64_t{vectors_} * width, from + plan.start,
           int64_t{rows_per_period_} * pattern_.row_step, periods);
    }
    return periods * rows_per_period_;
  }

 private:
  using bytes [[gnu::vector_size(width)]] = char;

  struct vector_plan {
    bytes picks[most_loads];
    int start;
    int loads;
  };

  [[gnu::cold, gnu::noinline]] void work_out(const row_pattern& pattern) {
    const auto [itemsize, columns, row_step, column_step] = pattern_ = pattern;
    const int row_bytes = itemsize * columns;
    vectors_ = 0;
    const int vectors = row_bytes / std::gcd(row_bytes, width);
    if (vectors > most_vectors) return;
    for (int k = 0; k < vectors; ++k) {
      int sources[width];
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
      for (int i = 0; i < width; ++i) {
        const int within = sources[i] - plan.start;
        for (int load = 0; load < plan.loads; ++load) {
          plan.picks[load][i] = static_cast<char>(within / width == load ? within % width : -1);
        }
      }
    }
    vectors_ = vectors;
    rows_per_period_ = vectors * width / row_bytes;
    spare_rows_ = ceil_div(width, std::abs(row_step));
  }

  /// It also loads the bytes between the elements, which other threads may write, and drops them.
  template <int Loads>
  [[gnu::target("avx2"), gnu::no_sanitize_thread]] static void pack_vectors(
      const vector_plan& given, std::byte* to, int64_t to_step, const std::byte* from,
      int64_t from_step, int64_t count) {
    struct [[gnu::packed, gnu::may_alias]] unaligned {
      bytes value;
    };
    const vector_plan plan = given;
    for (; count > 0; --count, to += to_step, from += from_step) {
      bytes packed{};
#pragma GCC unroll 4
      for (int k = 0; k < Loads; ++k) {
        packed |= __builtin_ia32_pshufb128(reinterpret_cast<const unaligned*>(from)[k].value,
                                           plan.picks[k]);
      }
      reinterpret_cast<unaligned*>(to)->value = packed;
    }
  }

  row_pattern pattern_;
  int vectors_ = 0;  // In a period, or 0 if shuffles do not suit the pattern.
  int rows_per_period_ = 0;
  int64_t spare_rows_ = 0;
  vector_plan plans_[most_vectors]{};
};

}  // namespace devarray::detail::backend::x86
