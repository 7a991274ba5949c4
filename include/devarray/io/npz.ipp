// The bodies of npz.hpp.
#pragma once

#include <devarray/io/file.hpp>
#include <devarray/io/npz.hpp>

#if __has_include(<zip.h>)

#include <devarray/io/zip.hpp>

#include <algorithm>

namespace devarray::detail {

DEVARRAY_COLD std::unique_ptr<npz_archive> open_npz(const std::string& path) {
  return std::make_unique<zip_reader>(path);
}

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

DEVARRAY_COLD void save_npz(std::string_view operation, const std::string& path,
                            const std::vector<named_chunks>& members, bool compress) {
  std::vector<std::string> names;
  std::vector<zip_member_source> sources;
  for (const named_chunks& each : members) {
    check_member_name(operation, each.name, names);
    names.push_back(each.name);
    sources.push_back({npy_writer(each.array)});
  }
  replacement_file file(operation, path);
  write_zip(file, names, sources, compress);
}

}  // namespace devarray::detail

#else

namespace devarray::detail {

DEVARRAY_COLD std::unique_ptr<npz_archive> open_npz(const std::string& path) {
  fail_without(file_context("load_npz", path), "libzip-dev");
}

DEVARRAY_COLD void save_npz(std::string_view operation, const std::string& path,
                            const std::vector<named_chunks>& /*members*/, bool /*compress*/) {
  fail_without(file_context(operation, path), "libzip-dev");
}

}  // namespace devarray::detail

#endif
