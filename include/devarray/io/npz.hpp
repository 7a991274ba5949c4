// Arrays to and from .npz archives. Only a program that calls these functions needs libzip.
#pragma once

#include <devarray/io/npy.hpp>

#if __has_include(<zip.h>)
#include <devarray/io/zip.hpp>
#endif

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace devarray::detail {

struct npz_member {
  std::string name;
  chunked_array array;
};

template <class... Xs>
std::vector<npz_member> numbered(const Xs&... arrays) {
  [[maybe_unused]] int number = 0;
  return {npz_member{"arr_" + std::to_string(number++), savable(arrays)}...};
}

#if __has_include(<zip.h>)

/// Whoever unpacks the archive must get plain files in one folder.
inline void check_member_name(std::string_view operation, const std::string& name,
                              const std::vector<std::string>& earlier) {
  constexpr std::size_t longest = 255 - npy_suffix.size();
  const auto is_special = [](unsigned char c) {
    return c < ' ' || c == '/' || c == '\\' || c == ':';
  };
  if (name.empty() || name.size() > longest || std::any_of(name.begin(), name.end(), is_special)) {
    fail<value_error>(operation, ": ", excerpt(name), " cannot name an array: use 1 to ", longest,
                      " bytes, with no slash, backslash, colon or control character");
  }
  if (std::find(earlier.begin(), earlier.end(), name) != earlier.end()) {
    fail<value_error>(operation, ": two arrays are named ", excerpt(name));
  }
}

inline void save_npz(std::string_view operation, const std::string& path,
                     const std::vector<npz_member>& members, bool compress) {
  std::vector<std::string> names;
  std::vector<zip_member_source> sources;
  for (const npz_member& each : members) {
    check_member_name(operation, each.name, names);
    names.push_back(each.name);
    sources.push_back({npy_writer(each.array)});
  }
  replacement_file file(operation, path);
  write_zip(file, names, sources, compress);
}

/// A template only so that the reader of members is compiled where it is called.
template <class Dependent>
region load_npz_member(const zip_reader& archive, const std::string& name,
                       const npy_target& target) {
  auto member = archive.open<Dependent>(name);
  region array = read_npy_array(member, read_npy_header(member), target);
  member.finish();
  return array;
}

#endif

}  // namespace devarray::detail
