// libFuzzer's target for einsum. An input is subscripts, and then a line for each operand with a
// byte for each axis. It is refused with value_error or shape_error, or gives the plain sum.
#include <devarray/matmul.hpp>

#include <cstdint>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace {

namespace da = devarray;
namespace detail = da::detail;
using element = std::uint64_t;  // Its sums are exact in any order.
using indices = std::map<char, int64_t>;

constexpr std::size_t most_operands = 5;
constexpr int64_t most_terms = 2000;

std::vector<da::dims> shapes_from(std::istream& lines) {
  std::vector<da::dims> shapes;
  for (std::string line; shapes.size() < most_operands && std::getline(lines, line);) {
    da::dims& shape = shapes.emplace_back();
    for (const char byte : line.substr(0, da::max_rank)) shape.push_back(byte & 3);
  }
  return shapes;
}

element value_at(std::size_t operand, int64_t offset) {
  return (static_cast<element>(offset) * 0x9e3779b97f4a7c15U) + operand + 2;
}

int64_t offset_of(const indices& index, const std::string& labels, const da::dims& shape) {
  int64_t offset = 0;
  for (std::size_t axis = 0; axis < labels.size(); ++axis) {
    offset = (offset * shape[axis]) + (shape[axis] == 1 ? 0 : index.at(labels[axis]));
  }
  return offset;
}

void compare_with_plain_sum(const detail::einsum_equation& equation,
                            const std::vector<da::dims>& shapes) {
  indices extents;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    for (const char label : equation.input(i)) extents[label] = equation.shape_of({label})[0];
  }
  int64_t terms = 1;
  int64_t bound = 1;
  for (const auto& [label, extent] : extents) {
    terms *= extent;
    bound *= std::max<int64_t>(extent, 1);
    if (bound > most_terms) return;
  }

  std::vector<da::device_view<const element>> operands;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    std::vector<element> values;
    while (std::ssize(values) < detail::product(shapes[i])) {
      values.push_back(value_at(i, std::ssize(values)));
    }
    operands.emplace_back(da::to_device(values, shapes[i]));
  }
  const auto result = detail::einsum_terms<element>(equation, operands).evaluate().copy_to_host();
  if (result.shape() != equation.shape_of(equation.output())) std::abort();

  std::vector<element> expected(static_cast<std::size_t>(result.size()));
  for (int64_t term = 0; term < terms; ++term) {
    indices index;
    int64_t rest = term;
    for (const auto& [label, extent] : extents) {
      index[label] = std::exchange(rest, rest / extent) % extent;
    }
    element product = 1;
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      product *= value_at(i, offset_of(index, equation.input(i), shapes[i]));
    }
    const int64_t offset = offset_of(index, equation.output(), result.shape());
    expected[static_cast<std::size_t>(offset)] += product;
  }
  if (!std::equal(expected.begin(), expected.end(), result.begin())) std::abort();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  std::istringstream lines(std::string(bytes, bytes + size));
  std::string subscripts;
  std::getline(lines, subscripts);
  const std::vector<da::dims> shapes = shapes_from(lines);
  try {
    compare_with_plain_sum(detail::einsum_equation(subscripts, shapes), shapes);
  } catch (const da::value_error&) {
    return 0;
  } catch (const da::shape_error&) {
    return 0;
  }
  return 0;
}
