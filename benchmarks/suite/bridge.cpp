// The main function of every C++ contender. wire.py describes the requests that it answers.
#include "bridge.hpp"

#include <chrono>
#include <iostream>
#include <limits>
#include <map>
#include <numeric>
#include <sstream>

namespace {

int log2_size = 0;

std::map<std::string, job_maker>& makers() {
  static std::map<std::string, job_maker> all;
  return all;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::istringstream stream(text);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<plain_array> receive_arrays(std::span<const std::string> fields) {
  std::vector<plain_array> arrays;
  for (const std::string& field : fields) {
    const auto words = split(field, ' ');
    std::vector<std::int64_t> shape;
    for (const std::string& extent : std::span(words).subspan(1))
      shape.push_back(std::stoll(extent));
    auto& bytes = arrays.emplace_back(words[0], shape).bytes;
    std::cin.read(bytes.data(), std::ssize(bytes));
  }
  return arrays;
}

void send_arrays(const std::vector<plain_array>& arrays) {
  std::cout << "ok";
  for (const plain_array& array : arrays) std::cout << '\t' << array.type << ' ' << array.size();
  std::cout << '\n';
  for (const plain_array& array : arrays)
    std::cout.write(array.bytes.data(), std::ssize(array.bytes));
}

/// The least time for one run, among batches that take about `budget` together.
double best_seconds(const job& timed, double budget) {
  using clock = std::chrono::steady_clock;
  double best = std::numeric_limits<double>::infinity();
  std::int64_t loops = 1;
  for (double spent = 0; spent <= budget;) {
    const auto start = clock::now();
    for (std::int64_t loop = 0; loop < loops; ++loop) timed.run();
    timed.wait();
    const double taken = std::chrono::duration<double>(clock::now() - start).count();
    spent += taken;
    best = std::min(best, taken / static_cast<double>(loops));
    if (taken < 1e-3) loops *= 4;
  }
  return best;
}

void answer(const std::vector<std::string>& request, job& present) {
  if (request.at(0) == "prepare") {
    present = {};
    log2_size = std::stoi(request.at(2));
    const auto given = receive_arrays(std::span(request).subspan(3));
    present = makers().at(request[1])(given);
    present.wait();
    std::cout << "ok\n";
  } else if (request[0] == "result") {
    send_arrays(present.run_for_results());
  } else {
    const double seconds = best_seconds(present, std::stod(request.at(1)));
    std::cout << "ok\t" << seconds << '\n';
  }
}

}  // namespace

plain_array::plain_array(std::string code, std::vector<std::int64_t> extents)
    : type(std::move(code)),
      shape(std::move(extents)),
      bytes(static_cast<std::size_t>(size()) * std::stoul(type.substr(1))) {}

std::int64_t plain_array::size() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

job_list::job_list(std::initializer_list<std::pair<const char*, job_maker>> jobs) {
  makers().insert(jobs.begin(), jobs.end());
}

std::int64_t problem_size() { return std::int64_t{1} << log2_size; }
std::int64_t problem_side() { return std::int64_t{1} << (log2_size / 2); }

int main() {
  for (const auto& [name, maker] : makers()) std::cout << name << '\t';
  std::cout << '\n';
  job present;
  // Reading from std::cin flushes std::cout.
  for (std::string line; std::getline(std::cin, line);) {
    try {
      answer(split(line, '\t'), present);
    } catch (const std::exception& error) {
      std::string cause = error.what();
      std::replace(cause.begin(), cause.end(), '\n', ' ');
      std::cout << "error\t" << cause << '\n';
    }
  }
}
