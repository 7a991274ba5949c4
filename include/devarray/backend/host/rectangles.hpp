// Copying and transposing rectangles of elements of any type.
#pragma once

#include <devarray/backend/host/simd.hpp>
#include <devarray/core/dims.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <utility>

#ifdef __x86_64__
#include <devarray/backend/host/x86_shuffle.hpp>
#endif

namespace devarray::detail::backend {

/// The steps, in bytes, from one row to the next and from one element of a row to the next.
struct pitch {
  int64_t row;
  int64_t column;
};

/// A copy between two rectangles, or stacks of them, which are the same or do not overlap.
struct rectangle_copy {
  std::byte* to;
  pitch to_pitch;
  const std::byte* from;
  pitch from_pitch;
  int64_t rows;
  int64_t columns;
  int64_t itemsize;
  int64_t planes = 1;
  int64_t to_plane_step = 0;
  int64_t from_plane_step = 0;

  /// Exchanges rows and columns, which changes only the order of the copy.
  void turn() {
    std::swap(to_pitch.row, to_pitch.column);
    std::swap(from_pitch.row, from_pitch.column);
    std::swap(rows, columns);
  }

  /// Makes one row of each plane, if its rows follow one another on both sides.
  void join_rows() {
    if (to_pitch.row != columns * to_pitch.column || from_pitch.row != columns * from_pitch.column)
      return;
    columns *= std::exchange(rows, std::exchange(planes, 1));
    to_pitch.row = to_plane_step;
    from_pitch.row = from_plane_step;
  }

  rectangle_copy plane(int64_t index) const {
    return {to + (index * to_plane_step),
            to_pitch,
            from + (index * from_plane_step),
            from_pitch,
            rows,
            columns,
            itemsize};
  }

  template <class Visit>
  void each_row(const Visit& visit) const {
    const rectangle_copy copy = *this;  // Stores cannot change a local.
    for (int64_t index = 0; index < copy.planes; ++index) {
      std::byte* target = copy.to + (index * copy.to_plane_step);
      const std::byte* source = copy.from + (index * copy.from_plane_step);
      for (int64_t left = copy.rows; left > 0;
           --left, target += copy.to_pitch.row, source += copy.from_pitch.row) {
        visit(target, source);
      }
    }
  }
};

inline constexpr int64_t chunk_bytes = 16;

template <class Word, int Bytes = chunk_bytes>
struct chunk_of {
  typedef Word type __attribute__((vector_size(Bytes)));  // NOLINT(modernize-use-using)
};

/// `Size` is the element's, or 0 for one known only at run time.
template <std::size_t Size>
void copy_one_by_one(const rectangle_copy& copy) {
  copy.each_row([columns = copy.columns, size = static_cast<std::size_t>(copy.itemsize),
                 to_step = copy.to_pitch.column,
                 from_step = copy.from_pitch.column](std::byte* to, const std::byte* from) {
#pragma GCC unroll 2
    for (int64_t left = columns; left > 0; --left, to += to_step, from += from_step) {
      std::memmove(to, from, Size > 0 ? Size : size);
    }
  });
}

/// Rows that are contiguous on both sides. The last chunk of a short one overlaps the one before.
inline void copy_whole_rows(const rectangle_copy& copy) {
  const int64_t last = (copy.columns * copy.itemsize) - chunk_bytes;
  copy.each_row([last](std::byte* to, const std::byte* from) {
    if (last > 8 * chunk_bytes) {
      std::memmove(to, from, static_cast<std::size_t>(last + chunk_bytes));
      return;
    }
    for (int64_t at = 0; at < last; at += chunk_bytes)
      std::memmove(to + at, from + at, chunk_bytes);
    std::memmove(to + last, from + last, chunk_bytes);
  });
}

/// Rows that each repeat one element, as 8 bytes at a time, so that one loop serves every size.
struct fill_long_rows_loop {
  static void run(const rectangle_copy* given) {
    constexpr int64_t line = 64;
    const rectangle_copy copy = *given;
    const int64_t last = (copy.columns * copy.itemsize) - line;
    copy.each_row([&](std::byte* to, const std::byte* from) {
      const std::uint64_t word = repeated(from, copy.itemsize);
      const auto fill_line = [word](std::byte* at) {
        for (int64_t k = 0; k < line; k += 8) std::memcpy(at + k, &word, 8);
      };
#pragma GCC unroll 4
      for (int64_t at = 0; at < last; at += line) fill_line(to + at);
      fill_line(to + last);
    });
  }

  static std::uint64_t repeated(const std::byte* element, int64_t size) {
    const auto spread = [element]<class Word>(Word value) {
      std::memcpy(&value, element, sizeof value);
      return value * (~std::uint64_t{0} / static_cast<Word>(-1));
    };
    if (size == 8) return spread(std::uint64_t{});
    if (size == 4) return spread(std::uint32_t{});
    return size == 2 ? spread(std::uint16_t{}) : spread(std::uint8_t{});
  }
};

/// Rows that each repeat one element.
template <class Word>
void fill_rows(const rectangle_copy& copy) {
  const int64_t last = (copy.columns * int64_t{sizeof(Word)}) - chunk_bytes;
  if (last >= 7 * chunk_bytes) return run_widest<fill_long_rows_loop>(&copy);
  copy.each_row([last](std::byte* to, const std::byte* from) {
    Word value;
    std::memcpy(&value, from, sizeof value);
    const auto chunk = typename chunk_of<Word>::type{} + value;
    for (int64_t at = 0; at < last; at += chunk_bytes) std::memcpy(to + at, &chunk, chunk_bytes);
    std::memcpy(to + last, &chunk, chunk_bytes);
  });
}

/// Goes by squares that are `Bytes` wide, from a source that is contiguous down its columns. Those
/// at the edges overlap their neighbours.
template <class Word, int Bytes>
struct transpose_loop {
  static void run(const rectangle_copy* given) {
    const rectangle_copy copy = *given;  // Stores cannot change a local.
    using chunk = typename chunk_of<Word, Bytes>::type;
    constexpr int64_t size = sizeof(Word);
    constexpr int side = Bytes / size;
    const auto interleave = []<std::size_t... Lane>(const chunk& a, const chunk& b, chunk* pair,
                                                    std::index_sequence<Lane...> /*all*/) {
      pair[0] = __builtin_shufflevector(a, b, ((Lane / 2) + (Lane % 2 * side))...);
      pair[1] = __builtin_shufflevector(a, b, ((Lane / 2) + (Lane % 2 * side) + (side / 2))...);
    };
    const int64_t ahead =
        std::abs(copy.from_pitch.column) < 256 ? 4 * prefetch_distance : 8 * copy.from_pitch.column;
    for (int64_t next_column = 0; next_column < copy.columns; next_column += side) {
      const int64_t column = std::min(next_column, copy.columns - side);
      const std::byte* from = copy.from + (column * copy.from_pitch.column);
      std::byte* to = copy.to + (column * size);
      int64_t turn = 0;
      for (int64_t left = copy.rows; left > 0;
           left -= side, from += Bytes, to += side * copy.to_pitch.row) {
        if (left < side) [[unlikely]] {
          from -= (side - left) * size;
          to -= (side - left) * copy.to_pitch.row;
        }
        // Columns are too short for the processor's own prefetching.
        for (int k = 0; k < std::max(side * Bytes / 64, 1); ++k) {
          prefetch_past(from, 1, ahead + ((turn++ & (side - 1)) * copy.from_pitch.column));
        }
        chunk square[side];
#pragma GCC unroll 16
        for (int k = 0; k < side; ++k)
          std::memcpy(square + k, from + (k * copy.from_pitch.column), Bytes);
#pragma GCC unroll 4
        for (int round = 1; round < side; round *= 2) {
          chunk mixed[side];
#pragma GCC unroll 8
          for (int k = 0; k < side / 2; ++k) {
            interleave(square[k], square[k + (side / 2)], mixed + (2 * k),
                       std::make_index_sequence<side>{});
          }
#pragma GCC unroll 16
          for (int k = 0; k < side; ++k) square[k] = mixed[k];
        }
#pragma GCC unroll 16
        for (int k = 0; k < side; ++k) std::memcpy(to + (k * copy.to_pitch.row), square + k, Bytes);
      }
    }
  }
};

template <class Word>
void transpose_squares(const rectangle_copy& copy) {
  constexpr int side = 8;
  if constexpr (sizeof(Word) >= 4) {
    if (std::min(copy.rows, copy.columns) >= side &&
        run_only_widest<transpose_loop<Word, side * sizeof(Word)>>(&copy)) {
      return;
    }
  }
  transpose_loop<Word, chunk_bytes>::run(&copy);
}

/// Packs the first rows of a copy into a contiguous target, if they lie close together.
inline void pack_close_rows([[maybe_unused]] rectangle_copy& copy) {
#ifdef __x86_64__
  constexpr int64_t reach = 64;
  const auto [row_step, column_step] = copy.from_pitch;
  if (row_step == 0 || std::abs(row_step) > reach || std::abs(column_step) > reach ||
      copy.columns > reach || copy.rows < 16 || !__builtin_cpu_supports("avx2")) {
    return;
  }
  const bool is_wide = copy.rows >= 96 && __builtin_cpu_supports("avx512vbmi");
  const x86::row_pattern pattern{static_cast<int>(copy.itemsize), static_cast<int>(copy.columns),
                                 static_cast<int>(row_step), static_cast<int>(column_step),
                                 is_wide ? 64 : 16};
  const int64_t packed = x86::row_shuffle::of(pattern).pack(copy.to, copy.from, copy.rows);
  copy.to += packed * copy.to_pitch.row;
  copy.from += packed * row_step;
  copy.rows -= packed;
#endif
}

/// The loops for elements of one size.
struct rectangle_loops {
  using loop = void (*)(const rectangle_copy&);
  loop one_by_one;
  loop fill = nullptr;
  loop transpose = nullptr;

  static rectangle_loops of(int64_t itemsize) {
    using std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t;
    switch (itemsize) {
      case 1:
        return {copy_one_by_one<1>, fill_rows<uint8_t>, transpose_squares<uint8_t>};
      case 2:
        return {copy_one_by_one<2>, fill_rows<uint16_t>, transpose_squares<uint16_t>};
      case 4:
        return {copy_one_by_one<4>, fill_rows<uint32_t>, transpose_squares<uint32_t>};
      case 8:
        return {copy_one_by_one<8>, fill_rows<uint64_t>, transpose_squares<uint64_t>};
      case 16:
        return {copy_one_by_one<16>};
      default:
        return {copy_one_by_one<0>};
    }
  }
};

/// Fills each plane of a contiguous target with its one short row. False if it cannot.
inline bool repeat_short_rows([[maybe_unused]] const rectangle_copy& copy) {
#ifdef __x86_64__
  const int64_t row_bytes = copy.columns * copy.itemsize;
  if (row_bytes <= 64 && row_bytes * copy.rows >= 64 && __builtin_cpu_supports("avx512vbmi")) {
    x86::repeat_rows(copy.to, copy.to_plane_step, copy.from, copy.from_plane_step, copy.planes,
                     static_cast<int>(row_bytes), row_bytes * copy.rows);
    return true;
  }
#endif
  return false;
}

// NOLINTNEXTLINE(misc-no-recursion): a stack calls it once more, for each plane.
[[gnu::noinline]] inline void copy_rectangle(rectangle_copy&& copy) {
  const int64_t size = copy.itemsize;
  const rectangle_loops loops = rectangle_loops::of(size);
  if (copy.to_pitch.column != size) return loops.one_by_one(copy);
  copy.join_rows();
  const auto [row_step, column_step] = copy.from_pitch;
  const bool is_packed = copy.to_pitch.row == copy.columns * size;
  if (is_packed && row_step == 0 && column_step == size && repeat_short_rows(copy)) return;
  const bool has_chunks = copy.columns * size >= chunk_bytes;
  if (has_chunks && column_step == size) return copy_whole_rows(copy);
  if (has_chunks && column_step == 0 && loops.fill != nullptr) return loops.fill(copy);
  if (copy.planes > 1) {
    if (copy.rows * copy.columns < 48) return loops.one_by_one(copy);
    for (int64_t index = 0; index < copy.planes; ++index) copy_rectangle(copy.plane(index));
    return;
  }
  if (has_chunks && row_step == size && copy.rows * size >= chunk_bytes &&
      loops.transpose != nullptr) {
    return loops.transpose(copy);
  }
  if (loops.fill == nullptr) return loops.one_by_one(copy);
  if (copy.rows > copy.columns) {
    if (is_packed) pack_close_rows(copy);
    if (copy.rows > 4 * copy.columns) copy.turn();
    return loops.one_by_one(copy);
  }
  // A long row is as many rows of one element.
  copy.each_row([&](std::byte* to, const std::byte* from) {
    rectangle_copy line{to, {size, 0}, from, {copy.from_pitch.column, 0}, copy.columns, 1, size};
    pack_close_rows(line);
    line.turn();
    loops.one_by_one(line);
  });
}

}  // namespace devarray::detail::backend
