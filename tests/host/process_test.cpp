// The host back end beside the rest of a program: captured variables, `fork` and scarce memory.
#include "support/arrays.hpp"

#include <devarray/reduce.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

namespace {

/// Whether `work` gives true in a child process, within a minute.
template <class Work>
bool passes_in_child(const Work& work) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    try {
      _exit(work() ? 0 : 1);
    } catch (const std::exception&) {
      _exit(2);
    }
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

}  // namespace

TEST_CASE("a function that captures by reference is evaluated at once") {
  double gain = 2;
  const auto amplify = da::vectorize([&](double x) { return gain * x; });
  const auto x = da::arange(3.);
  const auto low = amplify(x);
  gain = 10;
  CHECK(values(low) == doubles{0, 2, 4});
  CHECK(values(amplify(x)) == doubles{0, 10, 20});

  const auto fused = da::vectorize([gain](double each) { return gain * each; });
  CHECK(work_of([&] { fused(x); }).launches == 0);
}

TEST_CASE("a child of fork computes after its parent has used threads") {
  const auto a = da::ones({1 << 21});
  REQUIRE(da::sum(a).item() == 1 << 21);
  CHECK(passes_in_child([&] { return da::sum(a).item() == 1 << 21; }));
}

TEST_CASE("a copy to the host gets the memory that lies idle in the pool") {
  CHECK(passes_in_child([] {
    constexpr std::int64_t size = std::int64_t{200} << 20;
    const auto a = da::zeros<std::int8_t>({size});
    da::empty<std::int8_t>({size});
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t room = (pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE))) + (size / 2);
    const rlimit limit{room, room};
    return setrlimit(RLIMIT_AS, &limit) == 0 && a.copy_to_host()[size - 1] == 0;
  }));
}
