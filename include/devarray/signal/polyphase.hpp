// Upsampling, filtering and downsampling in one step, which multiplies no inserted zero and
// computes no dropped sample.
//
// Every `up`th output uses the same few taps, `down` samples further on. So a team sorts its
// samples into `down` rows, in which the samples that one tap meets for those outputs are
// neighbours.
#pragma once

#include <devarray/signal/direct_convolution.hpp>
#include <devarray/signal/lines.hpp>

namespace devarray::detail {

/// Output m is the sum over k of `h[k]` times sample `(first + m) * down - k` of the upsampled
/// signal.
struct polyphase_plan {
  int64_t up;
  int64_t down;
  int64_t taps;  ///< For one output.
  int64_t first;
  int64_t count;

  /// The earliest sample that an output meets.
  DEVARRAY_FN int64_t first_sample(int64_t output) const {
    return ((first + output) * down / up) - (taps - 1);
  }
};

/// The taps of each of the first `up` outputs, in the order of their samples. `lead` zeros come
/// before the filter.
template <class Tap>
struct arrange_phases {
  polyphase_plan plan;
  int64_t lead;
  int64_t size;
  real_t<Tap> gain;

  DEVARRAY_FN void operator()(int64_t phase, int64_t i, const Tap* h, Tap* table) const {
    const int64_t k =
        ((plan.first + phase) * plan.down % plan.up) + ((plan.taps - 1 - i) * plan.up) - lead;
    table[(phase * plan.taps) + i] = k >= 0 && k < size ? h[k] * gain : Tap{};
  }
};

template <class T, class Tap>
struct polyphase_rows {
  polyphase_plan plan;
  int64_t length;
  int64_t origin;  ///< The index of sample 0 in a row.
  const T* signal;
  const Tap* table;
  T* output;

  /// One output, for filters and factors that are too large for a tile.
  DEVARRAY_FN void operator()(int64_t row, int64_t m) const {
    const int64_t first = plan.first_sample(m) + origin;
    const int64_t end = length - first < plan.taps ? length - first : plan.taps;
    const Tap* const weights = table + (m % plan.up * plan.taps);
    T total{};
    for (int64_t i = first < 0 ? -first : 0; i < end;) {
      T sum{};
      for (const int64_t stop = end - i < 128 ? end : i + 128; i < stop; ++i)
        sum = plus_product(sum, weights[i], signal[(row * length) + first + i]);
      total += sum;
    }
    output[(row * plan.count) + m] = total;
  }
};

template <class T, class Tap>
struct polyphase_tiles {
  using team = backend::team;
  static constexpr int run = team::size > 1 ? std::min(team::sums<T>, 7) : team::sums<T>;

  polyphase_rows<T, Tap> rows;
  int up = 0;
  int down = 0;
  int runs = 0;   ///< For each phase.
  int pitch = 0;  ///< Of the samples' rows.
  unsigned tiles_across = 0;

  /// Odd, so that the rows of sums begin in different banks.
  DEVARRAY_FN int sum_pitch() const { return (runs * run) | 1; }

  DEVARRAY_FN void sum_run(const Tap* weights, int offset, const T* window, T* to) const {
    T sums[run] = {};
    int row = offset == down ? 0 : offset;
    const T* samples = window + (row * pitch) + (offset == down ? 1 : 0);
    const auto taps = static_cast<int>(rows.plan.taps);
    for (int i = 0; i < taps; ++i) {
      const Tap weight = weights[i];
      DEVARRAY_UNROLLED
      for (int t = 0; t < run; ++t) sums[t] = plus_product(sums[t], weight, samples[t]);
      const bool wraps = ++row == down;
      samples += wraps ? 1 - ((down - 1) * pitch) : pitch;
      row = wraps ? 0 : row;
    }
    DEVARRAY_UNROLLED
    for (int t = 0; t < run; ++t) to[t] = sums[t];
  }

  DEVARRAY_FN void operator()(const team& own, unsigned index) const {
    const polyphase_plan& plan = rows.plan;
    const int64_t row = index / tiles_across;
    const int64_t first = int64_t{index % tiles_across} * runs * run * up;
    const int64_t left = plan.count - first;
    const int count = left < runs * run * up ? static_cast<int>(left) : runs * run * up;
    const int used_runs = (count + (run * up) - 1) / (run * up);
    const int columns = pitch - ((runs - used_runs) * run);
    T* const window = own.memory<T>();
    T* const sums = window + (down * pitch);

    const int64_t start = plan.first_sample(first) + rows.origin;
    const T* const line = rows.signal + (row * rows.length);
    if (start >= 0 && start + (columns * down) <= rows.length) {
      const T* const from = line + start;
      team::visit(columns, down,
                  [&](int j, int i) { window[(i * pitch) + j] = from[(j * down) + i]; });
    } else {
      team::share(columns * down, [&](int k) {
        const int64_t at = start + k;
        window[(k % down * pitch) + (k / down)] = at >= 0 && at < rows.length ? line[at] : T{};
      });
    }
    team::sync();
    T* const to = rows.output + (row * plan.count) + first;
    const auto skew = static_cast<int>(plan.first * down % up);
    team::share(up * used_runs, [&](int item) {
      const int phase = item / used_runs;
      const int column = (item - (phase * used_runs)) * run;
      team::prefetch(to, item * run, run);
      const int share = ((run * down) / up) + 1;
      team::prefetch(line, start + (columns * down) + (int64_t{item} * share), share);
      sum_run(rows.table + (phase * plan.taps), (skew + (phase * down)) / up, window + column,
              sums + (phase * sum_pitch()) + column);
    });
    team::sync();
    const int whole = count / up;
    team::visit(whole, up,
                [&](int j, int phase) { to[(j * up) + phase] = sums[(phase * sum_pitch()) + j]; });
    team::share(count - (whole * up),
                [&](int phase) { to[(whole * up) + phase] = sums[(phase * sum_pitch()) + whole]; });
  }

  /// False if no tile fits a team's memory.
  bool launch(int64_t row_count) {
    const polyphase_plan& plan = rows.plan;
    constexpr int64_t room = team::memory_limit / int64_t{sizeof(T)};
    if (plan.up + plan.down + plan.taps > std::min<int64_t>(room, 32768)) return false;
    up = static_cast<int>(plan.up);
    down = static_cast<int>(plan.down);
    const int64_t extra = ceil_div(plan.taps, down) + 1;
    const int64_t each_run = int64_t{up + down} * run;
    const int64_t fitting = (room - (down * (extra + 1)) - up) / each_run;
    if (fitting < 1) return false;
    // A host thread's tile should stay in its nearest cache, and a block should have work for all
    // with few phases in a warp.
    const int64_t wanted = team::size > 1 ? std::max(team::size / up, 4)
                                          : ceil_div(16384 / int64_t{sizeof(T)}, each_run);
    runs = static_cast<int>(std::min({fitting, wanted, ceil_div(plan.count, up * run)}));
    pitch = static_cast<int>((runs * run) + extra) | 1;
    const int64_t tile = int64_t{runs} * run * up;
    tiles_across = static_cast<unsigned>(ceil_div(plan.count, tile));
    backend::run_teams(
        {row_count * ceil_div(plan.count, tile),
         ((down * pitch) + (up * sum_pitch())) * int64_t{sizeof(T)}, tile * (4 + (plan.taps / 8))},
        *this);
    return true;
  }
};

/// Resamples folded lines with the filter that is `lead` zeros and then `gain * h`.
template <class T, class Tap>
device_array<T> polyphase_filtered(device_view<const T> x, const device_view<const Tap>& h,
                                   int64_t lead, double gain, const polyphase_plan& plan,
                                   signal::padtype mode, T fill) {
  const int64_t outer = x.shape(0);
  const int64_t inner = x.shape(2);
  if (x.size() == 0 || plan.count == 0) return zeros<T>({outer, plan.count, inner});
  int64_t origin = 0;
  if (mode != signal::padtype::constant || fill != T{}) {
    origin = std::max<int64_t>(-plan.first_sample(0), 0);
    const int64_t after = plan.first_sample(plan.count - 1) + plan.taps - x.shape(1);
    x = device_view<const T>(extended(x, origin, std::max<int64_t>(after, 0), mode, fill));
  }
  auto table = empty<Tap>({plan.up, plan.taps});
  devarray::for_each(table.shape(),
                     arrange_phases<Tap>{plan, lead, h.size(), static_cast<real_t<Tap>>(gain)}, h,
                     table);
  const auto lines = contiguous<T>(x.transpose({0, 2, 1}));
  auto y = empty<T>({outer, inner, plan.count});
  const polyphase_rows<T, Tap> rows{
      plan, x.shape(1), origin, read_pointer(lines), read_pointer(table), write_pointer<T>(y)};
  if (!polyphase_tiles<T, Tap>{rows}.launch(outer * inner))
    devarray::for_each({outer * inner, plan.count}, rows);
  if (inner == 1) return std::move(y).reshape({outer, plan.count, 1});
  return y.transpose({0, 2, 1}).copy();
}

}  // namespace devarray::detail
