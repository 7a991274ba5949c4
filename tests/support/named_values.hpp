// The options of a conformance case, written as `key value key value`. A list is `1,2,3`.
#pragma once

#include <devarray/array/options.hpp>

#include "conformance.hpp"

#include <map>

/// The enumerator whose place in `names` is that of `name`.
template <class Enum>
Enum named(const std::string& name, const std::vector<std::string>& names) {
  const auto found = std::find(names.begin(), names.end(), name);
  REQUIRE(found != names.end());
  return static_cast<Enum>(found - names.begin());
}

/// Fails the test if an option is never read.
class named_values {
 public:
  explicit named_values(const std::string& line) {
    std::istringstream words(line);
    for (std::string key, value; words >> key >> value;) unread_[key] = value;
  }
  named_values(const named_values&) = delete;
  named_values& operator=(const named_values&) = delete;
  ~named_values() {
    if (!unread_.empty()) FAIL_CHECK("nothing read the option " << unread_.begin()->first);
  }

  std::optional<std::string> take(const std::string& key) {
    const auto node = unread_.extract(key);
    return node ? std::optional(node.mapped()) : std::nullopt;
  }
  std::map<std::string, std::string> take_rest() { return std::exchange(unread_, {}); }

  std::vector<std::string> take_list(const std::string& key) {
    return conformance_detail::split(take(key).value_or(""), ',');
  }

  template <class T>
  void read(const std::string& key, T& option) {
    const auto value = take(key);
    if (!value) return;
    if constexpr (std::is_same_v<T, bool>) {
      option = *value == "True";
    } else if constexpr (da::detail::one_of<T, da::integer, std::optional<da::integer>>) {
      option = std::stoll(*value);
    } else {
      option = std::stod(*value);
    }
  }

  template <class Enum>
  void read(const std::string& key, Enum& option, const std::vector<std::string>& names) {
    if (const auto value = take(key)) option = named<Enum>(*value, names);
  }

 private:
  std::map<std::string, std::string> unread_;
};
