// The type of an option that may be written as a character or as a string.
#pragma once

#include <devarray/core/config.hpp>

#include <string>
#include <utility>

namespace devarray::detail {

struct option_text {
  std::string text;

  option_text() = default;
  option_text(char character) : text(1, character) {}
  option_text(const char* characters) : text(characters) {}
  option_text(std::string characters) : text(std::move(characters)) {}
};

}  // namespace devarray::detail
