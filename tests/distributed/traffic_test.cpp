// What each operation sends and holds, as docs/distributed.md gives it.
#include "traffic.hpp"
#include "ranks.hpp"

namespace {

constexpr std::int64_t side = 48;  // Any number of ranks up to four divides it.
constexpr std::int64_t row_bytes = side * 8;
constexpr std::int64_t all_bytes = side * row_bytes;

void check_traffic(const traffic& found, std::int64_t messages, std::int64_t bytes,
                   std::int64_t votes, std::int64_t reduced_bytes = 0) {
  CHECK(longs{found.messages, found.bytes, found.votes, found.reduced_bytes} ==
        longs{messages, bytes, votes, reduced_bytes});
}

}  // namespace

TEST_CASE("each operation sends what the manual says") {
  const std::int64_t ranks = world().size();
  const std::int64_t rank = world().rank();
  const std::int64_t share = all_bytes / ranks;
  const auto whole = sample({side, side});
  auto x = dist::array(dist::split(world(), whole), {.width = 2});

  check_traffic(traffic_of([&] { dist::ones(world(), {side, side}); }), 0, 0, 1);
  check_traffic(traffic_of([&] { CHECK(work_of([&] { x += x + whole; }).launches == 1); }), 0, 0,
                0);
  check_traffic(traffic_of([&] { da::sum(x, 1); }), 0, 0, 1);
  check_traffic(traffic_of([&] { da::sum(x, 0); }), 0, 0, 1, row_bytes);
  const std::int64_t neighbours = (rank > 0 ? 1 : 0) + (rank < ranks - 1 ? 1 : 0);
  check_traffic(traffic_of([&] { x.exchange_halos(); }), neighbours, neighbours * 2 * row_bytes, 1);
  const std::int64_t served = rank == 0 ? ranks - 1 : 0;
  check_traffic(traffic_of([&] { dist::scatter(world(), whole); }), served, served * share, 2);
  check_traffic(traffic_of([&] { dist::gather(x); }), rank > 0 ? 1 : 0, rank > 0 ? share : 0, 1);
  check_traffic(traffic_of([&] { dist::all_gather(x); }), ranks - 1, (ranks - 1) * share, 1);
  const std::int64_t turned = (ranks - 1) * share / ranks;
  check_traffic(traffic_of([&] { x.transpose(); }), ranks - 1, turned, 1);
  check_traffic(traffic_of([&] { da::fft::fft2(x); }), 2 * (ranks - 1), 4 * turned, 4);
}

TEST_CASE("a rank holds little more than its share") {
  const std::int64_t share = all_bytes / world().size();
  da::release_memory();
  const std::int64_t before = da::memory_info().in_use;
  da::set_memory_limit(before + share);
  const auto x = dist::generator(world(), 1).normal(0, 1, {side, side});
  da::set_memory_limit(before + (2 * share) + (2 * share / world().size()));
  CHECK_NOTHROW(x.transpose());
  da::set_memory_limit(da::no_memory_limit);
}

TEST_CASE("long messages go in pieces") {
  const auto whole = sample({side, 5});
  const auto x = dist::split(world(), whole);
  const auto limit = std::exchange(da::detail::message_limit, 12);
  const traffic found = traffic_of([&] { CHECK(values(dist::all_gather(x)) == values(whole)); });
  CHECK(found.messages == (world().size() - 1) * ((x.local().nbytes() + 11) / 12));
  check_rows(x.transpose(), whole.transpose());
  check_rows(da::sum(x, 0), da::sum(whole, 0));
  da::detail::message_limit = limit;
}

TEST_CASE("an MPI that takes device memory gets none of the pool's, after the work on its stream") {
  const da::device_scope own(world().device());
  const da::stream_scope on{da::stream()};
  for (const bool is_aware : {false, true}) {
    const dist::communicator ranks(MPI_COMM_WORLD, {.cuda_aware = is_aware});
    const auto whole = sample({side, side});
    dist::array x(dist::split(ranks, whole) + whole, {.width = 1});
    const auto before = da::counters();
    seen = {};
    x.exchange_halos();
    if (seen.messages > 0) {
      const auto* const sent = static_cast<const double*>(seen.last_sent);
      const auto padded = x.padded();
      const bool is_in_array = sent >= padded.data() && sent < padded.data() + padded.size();
      CHECK(is_in_array == da::detail::device::host_reaches_device_memory);
    }
    const auto turned = x.transpose();
    const bool is_sent = ranks.size() > 1;
    CHECK(((da::counters() - before).transfers > 0) == (is_sent && ranks.stages()));
    CHECK((seen.device_messages > 0) ==
          (is_sent && is_aware && !da::detail::device::host_reaches_device_memory));
    check_rows(turned, (whole + whole).transpose());
    const da::slice rows(x.padded_rows().start, x.padded_rows().stop);
    CHECK(values(x.padded()) == values((whole + whole)(rows)));
  }
}

TEST_CASE("one message holds more than 2^31 elements", "[.slow]") {
  const std::int64_t length = (std::int64_t{1} << 31) + 9;
  auto own = da::zeros<std::int8_t>({world().rank() == 1 ? length : 0});
  own(da::slice(-2, da::_)) = 5;
  const auto whole = dist::gather(dist::from_local(world(), std::move(own)));
  if (world().rank() != 0) return;
  CHECK(da::argmax(whole).item() == length - 2);
  CHECK(da::sum(whole).item() == 10);
}
