// The bodies of error.hpp.
#pragma once

#include <devarray/core/error.hpp>

#include <sstream>

namespace devarray::detail {

DEVARRAY_COLD void print_text(std::ostream& out, const void* text) {
  out << static_cast<const char*>(text);
}

DEVARRAY_COLD std::string joined(std::initializer_list<message_part> parts) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  for (const message_part& each : parts) each.print(message, each.value);
  return message.str();
}

}  // namespace devarray::detail
