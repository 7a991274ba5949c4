// The same for arrays that are split among MPI ranks.

#include <devarray/distributed.hpp>

#include "expect.hpp"

namespace {

void use_clusters() {
  namespace dist = da::distributed;
  const dist::communicator world(MPI_COMM_WORLD, {.device = 0, .cuda_aware = false});
  holds(world.rank() == 0 && world.size() == 1 && world.device() == 0);
  std::cout << world.stages() << '\n';
  const auto m = matrix();
  gives({3, 4}, dist::empty(world, {3, 4}));
  gives({3, 4}, dist::zeros(world, {3, 4}));
  gives({3, 4}, dist::ones(world, {3, 4}));
  gives({3, 4}, dist::split(world, m));
  gives({3, 4}, dist::from_local(world, m));
  gives({3, 4}, dist::scatter(world, m));
  gives({3}, dist::full(world, {3}, 0.5));
  gives<int64_t>({3}, dist::arange(world, 1, 7, 2));
  gives({5}, dist::linspace(world, 0, 1, 5, {.endpoint = false}));

  dist::array<double> x(dist::split(world, m), {.width = 1, .periodic = true});
  const dist::view<double> part = x(slice(1, _), _);
  x(_) = da::sqrt(x) + m;
  x += 1;
  x.exchange_halos();
  holds(x.is_split() && x.comm() == world && part.rows().size() == 2 &&
        x.padded_rows() == dist::row_range{-1, 4});
  gives({3, 4}, x.local());
  gives({5, 4}, x.padded());
  gives({4, 3}, x.transpose());
  gives({4, 3}, da::transpose(x, {1, 0}));
  gives<float>({3, 4}, x.astype<float>());
  gives({3, 4}, dist::gather(x));
  gives({3, 4}, dist::all_gather(x));
  gives({3, 4}, dist::redistribute(x));
  gives({4}, da::sum(x, 0));
  gives({4}, da::prod(x, 0));
  gives({4}, da::mean(x, 0));
  gives({4}, da::min(x, 0));
  gives({4}, da::max(x, 0));
  gives({4}, da::var(x, 0));
  gives({4}, da::stddev(x, 0));
  gives<int64_t>({3}, da::argmin(x, 1));
  gives<int64_t>({3}, da::argmax(x, 1));
  gives<bool>({}, da::any(x));
  gives<bool>({}, da::all(x));
  gives<cdouble>({3, 4}, da::fft::fft2(x));
  gives<cdouble>({3, 4}, da::fft::ifft2(x));
  gives<cdouble>({3, 4}, da::fft::fftn(x));
  gives<cdouble>({3, 4}, da::fft::ifftn(x));
  da::save("x.npy", x);
  holds(da::allclose(dist::redistribute(dist::load<double>(world, "x.npy"), x), x));

  dist::generator g(world, 42);
  gives({2, 3}, g.random({2, 3}));
  gives({2, 3}, g.standard_normal({2, 3}));
  gives({2, 3}, g.uniform(0, 1, {2, 3}));
  gives({2, 3}, g.normal(0, 1, {2, 3}));
  gives({5}, g.exponential(2, {5}));
  gives<int64_t>({5}, g.poisson(2, {5}));
  gives<int64_t>({5}, g.integers(1, 6, {5}, {.endpoint = true}));
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  use_clusters();
  MPI_Finalize();
  return report_checks();
}
