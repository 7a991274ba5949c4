// Catch2 v2 exits with the number of failed assertions, and 77 of them would read as a skip.
#define CATCH_CONFIG_RUNNER
#include "catch.hpp"

#include <cstdlib>

// Here alone, since a path on every command line would defeat a compiler cache. The variable serves
// programs that were built on another machine.
std::string test_data(const std::string& name) {
  const char* const moved = std::getenv("DEVARRAY_TEST_DATA");
  return std::string(moved != nullptr ? moved : DEVARRAY_TEST_DATA) + "/" + name;
}

int main(int argc, char** argv) {
  Catch::Session session;
#if CATCH_VERSION_MAJOR == 2  // Otherwise a filter that matches nothing passes.
  session.configData().warnings = Catch::WarnAbout::NoTests;
#endif
  return session.run(argc, argv) == 0 ? 0 : 1;
}
