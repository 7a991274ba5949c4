// Saving and loading arrays: NumPy's .npy and .npz files, raw binary and tables of text.
#pragma once

#include <devarray/io/npy.hpp>
#include <devarray/io/npz.hpp>
#include <devarray/io/options.hpp>
#include <devarray/io/raw.hpp>
#include <devarray/io/text.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace devarray::inline DEVARRAY_ABI {

/// Writes a .npy file at exactly `path`. A failure leaves the old file whole.
template <array_like X>
void save(const std::string& path, const X& x) {
  detail::save_npy(path, detail::savable(x));
}

/// Reads a .npy file as `T`.
///
/// The stored type converts as in a write in place. A value out of `T`'s range is an `io_error`.
template <class T>
device_array<detail::device_type_t<T>> load(const std::string& path) {
  using element = detail::device_type_t<T>;
  return detail::adopt<element>(detail::load_npy(path, detail::load_target_for<element>()));
}

/// Reads a file of raw `T`s as a 1-D array.
template <class T>
device_array<detail::device_type_t<T>> fromfile(const std::string& path,
                                                const fromfile_options& options = {}) {
  using element = detail::device_type_t<T>;
  return detail::adopt<element>(detail::load_raw(path, options, detail::file_dtype<element>()));
}

/// Writes the bytes of the elements in C order. A failure leaves the old file whole.
template <array_like X>
void tofile(const std::string& path, const X& x, const tofile_options& options = {}) {
  detail::save_raw(path, detail::in_chunks(x), options);
}

/// Reads a text table of numbers.
///
/// Its delimiter, decimal mark and header are found from the file, and whatever is wrong or
/// ambiguous is an `io_error` that names the line.
template <class T = double>
device_array<detail::device_type_t<T>> loadtxt(const std::string& path,
                                               const loadtxt_options& options = {}) {
  using element = detail::device_type_t<T>;
  static_assert(
      detail::numeric<element>,
      "a table holds numbers: load it as bool, an integer, a floating type or da::complex");
  return detail::adopt<element>(detail::load_table(path, options, detail::dtype_of<element>()));
}

/// Writes an array of one or two axes as text. A failure leaves the old file whole.
template <array_like X>
void savetxt(const std::string& path, const X& x, const savetxt_options& options = {}) {
  detail::save_table(path, detail::in_chunks(x), options);
}

/// An array to be saved under a name: `{"name", array}`. It keeps the values that it was given.
struct named_array : detail::named_chunks {
  template <array_like X>
  named_array(std::string member_name, const X& x)
      : named_chunks{std::move(member_name), detail::savable(x)} {}
};

#if defined(DEVARRAY_PRECOMPILED) || __has_include(<zip.h>)

/// An open .npz archive, for one thread at a time. An array is read when it is asked for.
class npz_file {
 public:
  /// The names of the arrays, in the archive's order.
  std::vector<std::string> files() const { return archive_->names(); }

  /// Whether there is an array of this name.
  bool contains(const std::string& name) const {
    return std::count(archive_->names().begin(), archive_->names().end(), name) > 0;
  }

  /// Reads one array, as `da::load` does.
  template <class T>
  device_array<detail::device_type_t<T>> load(const std::string& name) const {
    using element = detail::device_type_t<T>;
    return detail::adopt<element>(archive_->load(name, detail::load_target_for<element>()));
  }

 private:
  friend struct detail::access;

  npz_file(detail::access /*tag*/, const std::string& path) : archive_(detail::open_npz(path)) {}

  std::unique_ptr<detail::npz_archive> archive_;
};

/// Opens a .npz archive.
inline npz_file load_npz(const std::string& path) { return detail::access::make<npz_file>(path); }

/// Writes a .npz archive: `savez(path, {{"x", x}, {"y", y}})`. A failure leaves the old file whole.
inline void savez(const std::string& path, const std::vector<named_array>& arrays) {
  detail::save_npz("savez", path, {arrays.begin(), arrays.end()}, false);
}

/// Writes a .npz archive as `savez` does, deflated.
inline void savez_compressed(const std::string& path, const std::vector<named_array>& arrays) {
  detail::save_npz("savez_compressed", path, {arrays.begin(), arrays.end()}, true);
}

/// Writes a .npz archive whose arrays are named `arr_0`, `arr_1` and so on.
template <array_like... Xs>
void savez(const std::string& path, const Xs&... arrays) {
  detail::save_npz("savez", path, detail::numbered(arrays...), false);
}

/// Writes a deflated .npz archive whose arrays are named `arr_0`, `arr_1` and so on.
template <array_like... Xs>
void savez_compressed(const std::string& path, const Xs&... arrays) {
  detail::save_npz("savez_compressed", path, detail::numbered(arrays...), true);
}

#else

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

#endif

}  // namespace devarray::inline DEVARRAY_ABI
