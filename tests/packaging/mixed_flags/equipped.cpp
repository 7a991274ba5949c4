// Built with every optional library, bounds checks and AddressSanitizer.
#define PART equipped
#define OTHER_PART plain
#include "part.hpp"

#include <iostream>

bool transfers_work();

int main() {
  int status = 0;
  const auto expect = [&](bool holds, const char* what) {
    if (holds) return;
    std::cout << "FAILED: " << what << '\n';
    status = 1;
  };
  for (int round = 0; round < 2; ++round) {
    expect(plain::barriers_and_sorting_work(), "barriers and sorting without the libraries");
    expect(equipped::barriers_and_sorting_work(), "barriers and sorting with them");
    expect(transfers_work(), "transfers with checked containers");
  }
  expect(equipped::checks_bounds(), "the file that asked for bounds checks has them");
  expect(!plain::checks_bounds(), "the other file has none");
  return status;
}
