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

/// A copy between two rectangles, which are the same or do not overlap.
struct rectangle_copy {
  std::byte* to;
  pitch to_pitch;
  const std::byte* from;
  pitch from_pitch;
  int64_t rows;
  int64_t columns;
  int64_t itemsize;

  /// Exchanges rows and columns, which changes only the order of the copy.
  void turn() {
    std::swap(to_pitch.row, to_pitch.column);
    std::swap(from_pitch.row, from_pitch.column);
    std::swap(rows, columns);
  }

  template <class Visit>
  void each_row(const Visit& visit) const {
    std::byte* target = to;
    const std::byte* source = from;
    const int64_t target_step = to_pitch.row;
    const int64_t source_step = from_pitch.row;
    for (int64_t left = rows; left > 0; --left, target += target_step, source += source_step) {
      visit(target, source);
    }
  }
};

inline constexpr int64_t chunk_bytes = 16;

template <class Word>
struct chunk_of {
  typedef Word type __attribute__((vector_size(chunk_bytes)));  // NOLINT(modernize-use-using)
};

template <class Word>
typename chunk_of<Word>::type load_chunk(const std::byte* from) {
  typename chunk_of<Word>::type chunk;
  std::memcpy(&chunk, from, chunk_bytes);
  return chunk;
}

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

/// Rows that each repeat one element.
template <class Word>
void fill_rows(const rectangle_copy& copy) {
  const int64_t last = (copy.columns * int64_t{sizeof(Word)}) - chunk_bytes;
  copy.each_row([last](std::byte* to, const std::byte* from) {
    Word value;
    std::memcpy(&value, from, sizeof value);
    const auto chunk = typename chunk_of<Word>::type{} + value;
    int64_t at = 0;
    for (; at + (3 * chunk_bytes) < last; at += 4 * chunk_bytes) {
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) std::memcpy(to + at + (k * chunk_bytes), &chunk, chunk_bytes);
    }
    for (; at < last; at += chunk_bytes) std::memcpy(to + at, &chunk, chunk_bytes);
    std::memcpy(to + last, &chunk, chunk_bytes);
  });
}

/// Goes by squares one chunk wide, from a source that is contiguous down its columns. Those at the
/// edges overlap their neighbours.
template <class Word>
void transpose_squares(const rectangle_copy& given) {
  const rectangle_copy copy = given;  // Stores cannot change a local.
  using chunk = typename chunk_of<Word>::type;
  constexpr int64_t size = sizeof(Word);
  constexpr int side = chunk_bytes / size;
  const auto interleave = []<std::size_t... Lane>(const chunk& a, const chunk& b, chunk* pair,
                                                  std::index_sequence<Lane...> /*all*/) {
    pair[0] = __builtin_shufflevector(a, b, ((Lane / 2) + (Lane % 2 * side))...);
    pair[1] = __builtin_shufflevector(a, b, ((Lane / 2) + (Lane % 2 * side) + (side / 2))...);
  };
  for (int64_t next_column = 0; next_column < copy.columns; next_column += side) {
    const int64_t column = std::min(next_column, copy.columns - side);
    const std::byte* from = copy.from + (column * copy.from_pitch.column);
    std::byte* to = copy.to + (column * size);
    int64_t turn = 0;
    for (int64_t left = copy.rows; left > 0;
         left -= side, from += chunk_bytes, to += side * copy.to_pitch.row) {
      if (left < side) [[unlikely]] {
        from -= (side - left) * size;
        to -= (side - left) * copy.to_pitch.row;
      }
      // Columns are too short for the processor's own prefetching.
      prefetch_past(from, 1, (8 + (turn++ & (side - 1))) * copy.from_pitch.column);
      chunk square[side];
#pragma GCC unroll 16
      for (int k = 0; k < side; ++k)
        square[k] = load_chunk<Word>(from + (k * copy.from_pitch.column));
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
      for (int k = 0; k < side; ++k)
        std::memcpy(to + (k * copy.to_pitch.row), square + k, chunk_bytes);
    }
  }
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
  const x86::row_pattern pattern{static_cast<int>(copy.itemsize), static_cast<int>(copy.columns),
                                 static_cast<int>(row_step), static_cast<int>(column_step)};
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

[[gnu::noinline]] inline void copy_rectangle(rectangle_copy&& copy) {
  const int64_t size = copy.itemsize;
  const rectangle_loops loops = rectangle_loops::of(size);
  const auto [row_step, column_step] = copy.from_pitch;
  if (copy.to_pitch.column != size) return loops.one_by_one(copy);
  const bool is_packed = copy.to_pitch.row == copy.columns * size;
  if (is_packed && row_step == copy.columns * column_step)
    copy.columns *= std::exchange(copy.rows, 1);
  if (copy.columns * size >= chunk_bytes) {
    if (column_step == size) return copy_whole_rows(copy);
    if (column_step == 0 && loops.fill != nullptr) return loops.fill(copy);
    if (row_step == size && copy.rows * size >= chunk_bytes && loops.transpose != nullptr) {
      return loops.transpose(copy);
    }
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
