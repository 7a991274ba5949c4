// The bodies of numbers.hpp.
#pragma once

#include <devarray/signal/numbers.hpp>

#include <memory>

namespace devarray::detail {

DEVARRAY_COLD std::vector<complex<double>> numbers::host_values() const {
  if (!on_device_.buffer) return on_host_;
  const auto bytes = std::make_unique<std::byte[]>(on_device_.bytes());
  download(bytes.get(), on_device_);
  const number_reader<complex<double>> reader{
      bytes.get(), on_device_.itemsize / (is_complex_ ? 2 : 1), is_complex_};
  std::vector<complex<double>> values;
  values.reserve(static_cast<std::size_t>(size()));
  for (int64_t i = 0; i < size(); ++i) values.emplace_back(reader(i));
  return values;
}

DEVARRAY_COLD answer inspect_denominators(std::string_view name, const numbers& given,
                                          bool are_sections) {
  using value = complex<double>;
  const std::vector<value> values = given.host_values();
  if (!are_sections) {
    if (values[0] == value{}) fail<value_error>(name, ": a[0] is 0, and the filter divides by it");
    value total{};
    for (const value each : values) total += each;
    return {total == value{} ? 1 : 0, 0};
  }
  bool has_pole_at_one = false;
  int64_t short_numerators = 0;
  int64_t short_denominators = 0;
  for (std::size_t row = 0; 6 * row < values.size(); ++row) {
    const value* const section = &values[6 * row];
    if (section[3] != value(1)) {
      if (given.is_complex())
        fail<value_error>(name, ": sos[", row, ", 3] is ", section[3], ", not 1");
      fail<value_error>(name, ": sos[", row, ", 3] is ", section[3].real(), ", not 1");
    }
    has_pole_at_one |= section[3] + section[4] + section[5] == value{};
    short_numerators += section[2] == value{} ? 1 : 0;
    short_denominators += section[5] == value{} ? 1 : 0;
  }
  return {has_pole_at_one ? 1 : 0, std::min(short_numerators, short_denominators)};
}

DEVARRAY_INLINE filter_facts check_denominators(std::string_view name, const numbers& given,
                                                bool are_sections) {
  const dims& shape = given.shape();
  if (!are_sections) {
    require_sequence(name, "a", given);
  } else if (shape.empty() || shape.rank() > 2 || shape.back() != 6) {
    fail<shape_error>(name, ": sos has shape ", shape, ", not (sections, 6)");
  }
  const region& on_device = given.device_values();
  if (on_device.buffer && is_recording()) return {};
  const auto inspect = [&] { return inspect_denominators(name, given, are_sections); };
  const question asked = are_sections ? question::filter_sections : question::filter_denominator;
  const answer found = on_device.buffer ? on_device.ask(asked, inspect) : inspect();
  return {found[0] != 0, found[1]};
}

DEVARRAY_COLD void remember_denominators(const region& on_device, const numbers& values,
                                         bool are_sections) {
  const recording_pause pause;
  on_device.ask(are_sections ? question::filter_sections : question::filter_denominator,
                [&] { return inspect_denominators("design", values, are_sections); });
}

DEVARRAY_INLINE void require_sequence(std::string_view name, std::string_view what,
                                      const numbers& given) {
  if (given.shape().rank() > 1 || given.size() == 0) {
    fail<shape_error>(name, ": ", what, " has shape ", given.shape(),
                      ", but needs one axis and at least one number");
  }
}

}  // namespace devarray::detail
