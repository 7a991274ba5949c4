// Finds the state in which a recursive filter enters each chunk of a long signal.
//
// With no input, one sample multiplies the state by a matrix A. So the state after a chunk of L
// samples is Aᴸ times the state before it, plus the state that the chunk leaves from rest: a prefix
// sum, done here as a tree. For a narrow filter, the powers of A have huge entries that must
// cancel. Hence they are squared in triple precision and applied in at least twice double
// precision, which leaves the state as accurate as if one thread had run through the whole signal.
#pragma once

#include <devarray/scalar/exact.hpp>
#include <devarray/signal/recursion_pass.hpp>
#include <devarray/signal/triple.hpp>

namespace devarray::detail {

/// A complex state counts as two real ones.
template <class T>
inline constexpr int real_parts = complex_number<T> ? 2 : 1;

/// A chunk has 2^`high` + 2^`low` samples. With a power of two, all chunks would compete for the
/// same few lines of a cache.
struct chunk_size {
  int high = 0;
  int low = 0;

  int64_t samples() const { return (int64_t{1} << high) + (int64_t{1} << low); }
};

/// How much a section can amplify its own state.
struct growth_verdict {
  /// Up to this, rounding errors in the states between chunks do no harm.
  static constexpr double harmless = 0x1p10;
  /// Beyond this, the filter is unstable or no precision can save it.
  static constexpr double trusted = 0x1p46;

  bool is_delicate;
  bool is_trusted;
};

/// A, A², A⁴ and so on up to the power 2^`chunk.high`, and then Aᴸ, A²ᴸ and so on, by one team.
template <class T>
struct transition_powers {
  using team = backend::team;
  static constexpr int parts = real_parts<T>;

  section_table<T> sections;
  chunk_size chunk;
  int count;
  triple* powers;
  growth_verdict* verdict;

  struct number {
    triple part[2];

    DEVARRAY_FN void add_product(T factor, const number& value) {
      const auto z = convert<complex<double>>(factor);
      for (int p = 0; p < parts; ++p) {
        part[p].add_product({z.real()}, value.part[p]);
        if (parts == 2) part[p].add_product({p == 0 ? -z.imag() : z.imag()}, value.part[1 - p]);
        part[p] = part[p].normalized();
      }
    }
  };

  /// What one sample makes of the state that is 1 at `column` and 0 elsewhere.
  DEVARRAY_FN void fill_column(int column, int size) const {
    const int order = sections.order;
    const auto old_state = [&](int k) {
      const double value = k == column / parts ? 1 : 0;
      return column % parts == 0 ? number{{{value}, {}}} : number{{{}, {value}}};
    };
    number x{};
    for (int s = 0; s < sections.count; ++s) {
      const T* const b = sections.section(s);
      number y = old_state(s * order);
      y.add_product(b[0], x);
      for (int k = 1; k <= order; ++k) {
        number z = k < order ? old_state((s * order) + k) : number{};
        z.add_product(b[k], x);
        z.add_product(-b[order + 1 + k], y);
        for (int p = 0; p < parts; ++p)
          powers[(((((s * order) + k - 1) * parts) + p) * size) + column] = z.part[p];
      }
      x = y;
    }
  }

  DEVARRAY_FN void operator()(const team& /*own*/, unsigned /*index*/) const {
    const int size = sections.states() * parts;
    const int block = sections.order * parts;
    team::share(size, [&](int column) { fill_column(column, size); });
    bool is_delicate = false;
    bool has_grown = false;
    for (int level = 1; level < count; ++level) {
      team::sync();
      triple* const square = powers + (int64_t{level} * size * size);
      const triple* const root = square - (size * size);
      const triple* const other =
          level == chunk.high + 1 ? powers + (int64_t{chunk.low} * size * size) : root;
      team::share(size * size, [&](int entry) {
        const int row = entry / size;
        const int column = entry - (row * size);
        // A section feeds only those after it.
        const int first = column / block * block;
        const int end = ((row / block) + 1) * block;
        triple sum;
        for (int k = first; k < end; ++k)
          sum.add_product(root[(row * size) + k], other[(k * size) + column]);
        sum = sum.normalized();
        const double growth = first + block == end ? std::abs(sum.high) : 0;
        is_delicate |= growth > growth_verdict::harmless;
        has_grown |= !(growth < growth_verdict::trusted);
        square[entry] = sum;
      });
    }
    has_grown = team::sync_any(has_grown);
    is_delicate = team::sync_any(is_delicate);
    team::share(1, [&](int /*only*/) { *verdict = {is_delicate, !has_grown}; });
  }
};

/// Some levels of Brent and Kung's prefix sum, for one span of one channel's chunks.
template <class T>
struct carry_states {
  using team = backend::team;
  using real = real_t<T>;
  static constexpr int parts = real_parts<T>;
  static constexpr int most_levels = 7;

  chunked_lines lines;
  int size;              ///< Of the matrices.
  const triple* powers;  ///< From that for one chunk.
  T* starts;
  bool has_remainders;
  int first_level = 0;
  int end_level = 0;
  unsigned spans = 0;
  bool goes_up = false;
  bool goes_down = false;

  /// Adds to the chunks `first`, `first + 2 d` … before `end` the state from `d` chunks earlier.
  DEVARRAY_FN void add_earlier(real* channel, int level, int64_t first, int64_t end) const {
    const int64_t distance = int64_t{1} << level;
    const auto count = static_cast<int>((end - first + (2 * distance) - 1) >> (level + 1));
    const triple* const matrix = powers + (int64_t{level} * size * size);
    const auto offset = [&](int k) { return (k / parts * parts * lines.count()) + (k % parts); };
    team::share(count * size, [&](int item) {
      const int row = item / count;
      real* const to =
          channel + ((first + (2 * distance * (item - (row * count)))) * lines.inner * parts);
      const real* const from = to - (distance * lines.inner * parts);
      const auto rest = [&](const real* state, int k) {
        return has_remainders ? state[offset(size + k)] : 0;
      };
      triple sum{to[offset(row)], rest(to, row)};
      if (has_remainders) {
        // Terms cancel by many digits, and later samples amplify what is left by as many again.
        for (int k = 0; k < size; ++k)
          sum.add_product(matrix[(row * size) + k], {from[offset(k)], rest(from, k)});
        sum = sum.normalized();
      } else {
        for (int k = 0; k < size; ++k)
          sum.add_rough_product(matrix[(row * size) + k], from[offset(k)]);
      }
      const auto rounded = static_cast<real>(sum.high + sum.middle);
      to[offset(row)] = rounded;
      if (has_remainders)
        to[offset(size + row)] = static_cast<real>((sum.high - rounded) + sum.middle);
    });
    team::sync();
  }

  DEVARRAY_FN void operator()(const team& /*own*/, unsigned index) const {
    const int64_t channel = index / spans;
    const int64_t first = int64_t{index % spans} << end_level;
    const int64_t after = first + (int64_t{1} << end_level);
    const int64_t end = after < lines.chunks ? after : lines.chunks;
    real* const own = reinterpret_cast<real*>(
        starts + (channel / lines.inner * lines.chunks * lines.inner) + (channel % lines.inner));
    for (int level = first_level; goes_up && level < end_level; ++level)
      add_earlier(own, level, first + (int64_t{2} << level) - 1, end);
    for (int level = end_level - 1; goes_down && level >= first_level; --level)
      add_earlier(own, level, first + (int64_t{first == 0 ? 3 : 1} << level) - 1, end);
  }

  void launch(int from_level, int levels) {
    const auto run = [&](bool up, bool down) {
      first_level = from_level;
      end_level = std::min(from_level + most_levels, levels);
      spans = static_cast<unsigned>(ceil_div(lines.chunks, int64_t{1} << end_level));
      goes_up = up;
      goes_down = down;
      backend::run_teams({lines.channels() * spans, 0, (int64_t{8} << most_levels) * size * size},
                         *this);
    };
    if (from_level + most_levels >= levels) return run(true, true);
    run(true, false);
    launch(from_level + most_levels, levels);
    run(false, true);
  }
};

/// Where the prefix sum met NaN, infinity or an unstable filter, finds a channel's states sample by
/// sample. That ends as soon as the whole state is NaN, which it then stays.
template <class T>
struct repair_states {
  section_table<T> sections;
  chunked_lines lines;
  const T* input;
  const bool* is_trusted;
  T* starts;

  DEVARRAY_FN bool is_finite_state(const T* state) const {
    for (int k = 0; k < sections.states(); ++k) {
      if (!is_finite(state[k * lines.count()])) return false;
    }
    return true;
  }

  /// Tells whether the state is all NaN.
  DEVARRAY_FN bool copy_state(const T* from, T* to) const {
    bool is_lost = true;
    DEVARRAY_ROLLED
    for (int k = 0; k < sections.states(); ++k) {
      const T value = from[k * lines.count()];
      is_lost = is_lost && value != value;  // NOLINT(misc-redundant-expression): true for NaN.
      to[k * lines.count()] = value;
    }
    return is_lost;
  }

  DEVARRAY_FN void operator()(int64_t outer, int64_t inner) const {
    T* const own = starts + (outer * lines.chunks * lines.inner) + inner;
    int64_t good = 0;
    if (*is_trusted) {
      // In the prefix sum, a state that is not finite makes all later ones NaN.
      int64_t bad = lines.chunks - 1;
      if (is_finite_state(own + (bad * lines.inner))) return;
      while (bad - good > 1) {
        const int64_t middle = (good + bad) / 2;
        (is_finite_state(own + (middle * lines.inner)) ? good : bad) = middle;
      }
    }
    for (int64_t chunk = good; chunk + 1 < lines.chunks; ++chunk) {
      T* const state = own + ((chunk + 1) * lines.inner);
      if (copy_state(state - lines.inner, state)) {
        if (*is_trusted) return;
        continue;
      }
      const T* const x =
          input + (outer * lines.outer_stride) + (chunk * lines.length * lines.step) + inner;
      DEVARRAY_ROLLED
      for (int64_t t = 0; t < lines.length; ++t) {
        T value = x[t * lines.step];
        DEVARRAY_ROLLED
        for (int s = 0; s < sections.count; ++s) {
          value = filter_sample(sections.section(s), sections.order, value,
                                state + (s * sections.order * lines.count()), lines.count());
        }
      }
    }
  }
};

}  // namespace devarray::detail
