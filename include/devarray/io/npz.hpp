// NumPy's .npz archives. Only a program that calls these functions needs libzip.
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
struct npz_writer;
}

namespace devarray::inline DEVARRAY_ABI {

/// A member of an archive to be written: `{"name", array}`. It keeps the values that it was given.
class named_array {
 public:
  template <detail::array_like X>
  named_array(std::string name, const X& x) : name_(std::move(name)), array_(detail::savable(x)) {}

 private:
  friend detail::npz_writer;

  std::string name_;
  detail::chunked_array array_;
};

}  // namespace devarray::inline DEVARRAY_ABI

#if __has_include(<zip.h>)

namespace devarray::detail {

struct npz_writer {
  std::string_view operation;
  bool compress;

  void write(const std::string& path, const std::vector<named_array>& arrays) const {
    std::vector<std::string> names;
    std::vector<zip_member_source> sources;
    for (const named_array& each : arrays) {
      check_name(each.name_, names);
      names.push_back(each.name_);
      sources.push_back({stream_of(each.array_)});
    }
    replacement_file file(operation, path);
    write_zip(file, names, sources, compress);
  }

  /// Whoever unpacks the archive must get plain files in one folder.
  void check_name(const std::string& name, const std::vector<std::string>& earlier) const {
    constexpr std::size_t longest = 255 - npy_suffix.size();
    const auto is_special = [](unsigned char c) {
      return c < ' ' || c == '/' || c == '\\' || c == ':';
    };
    if (name.empty() || name.size() > longest ||
        std::any_of(name.begin(), name.end(), is_special)) {
      fail<value_error>(operation, ": ", excerpt(name), " cannot name an array: use 1 to ", longest,
                        " bytes, with no slash, backslash, colon or control character");
    }
    if (std::find(earlier.begin(), earlier.end(), name) != earlier.end()) {
      fail<value_error>(operation, ": two arrays are named ", excerpt(name));
    }
  }
};

template <class... Xs>
std::vector<named_array> numbered(const Xs&... arrays) {
  [[maybe_unused]] int number = 0;
  return {named_array("arr_" + std::to_string(number++), arrays)...};
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// An open .npz archive, for one thread at a time. An array is read when it is asked for.
class npz_file {
 public:
  /// The names of the arrays, in the archive's order.
  std::vector<std::string> files() const { return archive_.names(); }

  /// Whether there is an array of this name.
  bool contains(const std::string& name) const {
    return std::count(archive_.names().begin(), archive_.names().end(), name) > 0;
  }

  /// Reads one array, as `da::load` does.
  template <class T>
  device_array<detail::device_type_t<T>> load(const std::string& name) const {
    auto member = archive_.open<detail::dependent_t<void, T>>(name);
    auto array = detail::read_npy<detail::device_type_t<T>>(member);
    member.finish();
    return array;
  }

 private:
  friend struct detail::access;

  npz_file(detail::access /*tag*/, const std::string& path) : archive_(path) {}

  detail::zip_reader archive_;
};

/// Opens a .npz archive.
inline npz_file load_npz(const std::string& path) { return detail::access::make<npz_file>(path); }

/// Writes a .npz archive: `savez(path, {{"x", x}, {"y", y}})`. A failure leaves the old file whole.
inline void savez(const std::string& path, const std::vector<named_array>& arrays) {
  detail::npz_writer{"savez", false}.write(path, arrays);
}

/// The same, deflated.
inline void savez_compressed(const std::string& path, const std::vector<named_array>& arrays) {
  detail::npz_writer{"savez_compressed", true}.write(path, arrays);
}

/// The same two, with the names `arr_0`, `arr_1` and so on.
template <detail::array_like... Xs>
void savez(const std::string& path, const Xs&... arrays) {
  savez(path, detail::numbered(arrays...));
}
template <detail::array_like... Xs>
void savez_compressed(const std::string& path, const Xs&... arrays) {
  savez_compressed(path, detail::numbered(arrays...));
}

}  // namespace devarray::inline DEVARRAY_ABI

#else

namespace devarray::inline DEVARRAY_ABI {

template <class Path>
auto load_npz(const Path& /*path*/) {
  static_assert(detail::never<Path>, ".npz files need libzip: install libzip-dev, link with -lzip");
}
template <class Path, class First = std::vector<named_array>, class... Rest>
void savez(const Path& path, const First& /*first*/, const Rest&... /*rest*/) {
  load_npz(path);
}
template <class Path, class First = std::vector<named_array>, class... Rest>
void savez_compressed(const Path& path, const First& /*first*/, const Rest&... /*rest*/) {
  load_npz(path);
}

}  // namespace devarray::inline DEVARRAY_ABI

#endif
