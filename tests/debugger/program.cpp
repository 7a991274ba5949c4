// Objects for gdb to print. check.py has what it must print for each.
#include <devarray/array.hpp>
#include <devarray/indexing.hpp>

#include <complex>
#include <cstdint>
#include <cstring>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

namespace da = devarray;

struct point {
  int x;
  float y;
};

/// Bytes in the place of an object, as before its constructor has run.
template <class T>
struct unmade {
  explicit unmade(int byte) { std::memset(bytes, byte, sizeof bytes); }
  const T& object() const { return *reinterpret_cast<const T*>(bytes); }

  alignas(T) unsigned char bytes[sizeof(T)];
};

[[gnu::noinline]] void stop_here(const da::device_array<float>& /*shown*/) { asm volatile(""); }

int main() {
  auto table = da::array<float>({{0.1F, 2, -3}, {4, 5e-20F, 6}});
  const auto element = table(1, 0);
  table(1, 0) = std::numeric_limits<float>::quiet_NaN();
  const da::device_view<const float> turned = table.transpose()(da::slice(da::_, da::_, -2));
  const auto host = table.copy_to_host();
  const da::dims shape = table.shape();
  const auto formula = (table * 2) + table(0);
  const auto picked = table(da::array<int>({1}));
  const auto gathered = std::as_const(table)(da::array<int>({0}));

  const auto bytes = da::to_device(std::vector<std::int8_t>{-1, 65});
  const auto flags = da::array<bool>({true, false});
  const auto halves = da::array<float>({0.1F, 65504}).astype<da::float16>().copy_to_host();
  const auto roots = da::to_device(std::vector<std::complex<double>>{{1, -2}, {0.5, 3}});
  const auto host_roots = roots.copy_to_host();
  const auto points = da::to_device(std::vector<point>{{1, 2.5F}});
  const auto huge = da::broadcast_to(bytes, {1 << 30, 1 << 30, 2});
  const auto nothing = da::empty<int>({1 << 30, 0});

  auto moved_array = table;
  auto moved_view = table(0);
  auto moved_formula = table + 1;
  auto moved_host = host;
  const auto taken = std::tuple(std::move(moved_array), std::move(moved_view),
                                std::move(moved_formula), std::move(moved_host));

  const unmade<da::device_array<float>> zeros(0);
  const unmade<da::device_view<float>> ones(1);
  const unmade<da::host_array<float>> all_set(255);
  const unmade<decltype(formula)> more_zeros(0);
  [[maybe_unused]] const auto& unmade_array = zeros.object();
  [[maybe_unused]] const auto& unmade_view = ones.object();
  [[maybe_unused]] const auto& unmade_host = all_set.object();
  [[maybe_unused]] const auto& unmade_formula = more_zeros.object();

  const da::counter_values before = da::counters();
  stop_here(table);
  const da::counter_values work = da::counters() - before;
  return work.launches + work.transfers + work.allocations == 0 && shape.rank() == 2 ? 0 : 1;
}
