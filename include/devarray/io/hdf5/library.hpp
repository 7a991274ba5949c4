// Calling HDF5's C library: one thread at a time, in silence, and with handles that close.
#pragma once

#include <devarray/core/error.hpp>

// A program's own HDF5, such as a parallel one, comes before the one in Debian's folder.
#if __has_include(<hdf5.h>)
#include <hdf5.h>
#else
#include <hdf5/serial/hdf5.h>
#endif

#include <cstdio>
#include <cstring>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace devarray::detail {

/// Most builds of HDF5 are not thread-safe.
DEVARRAY_PER_PROCESS inline std::recursive_mutex hdf5_mutex;

/// While it lives, this thread may call HDF5, which prints no errors.
class hdf5_turn {
 public:
  hdf5_turn() : lock_(hdf5_mutex), is_known_(H5Eget_auto2(H5E_DEFAULT, &printer_, &data_) >= 0) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  }
  hdf5_turn(const hdf5_turn&) = delete;
  hdf5_turn& operator=(const hdf5_turn&) = delete;
  ~hdf5_turn() {
    H5Eclear2(H5E_DEFAULT);  // What an ended thread leaves here keeps HDF5 from closing at exit.
    if (is_known_) H5Eset_auto2(H5E_DEFAULT, printer_, data_);
  }

 private:
  std::scoped_lock<std::recursive_mutex> lock_;
  H5E_auto2_t printer_ = nullptr;
  void* data_ = nullptr;
  bool is_known_;
};

/// Why the last call failed, in the words of HDF5's innermost function.
inline std::string hdf5_cause() {
  struct text {
    char characters[240] = "unknown error";
  } cause;
  const auto note = [](unsigned /*depth*/, const H5E_error2_t* entry, void* out) -> herr_t {
    auto& characters = static_cast<text*>(out)->characters;
    // What follows the words about a link to another file says less.
    if (entry->desc == nullptr || std::strstr(characters, "external file") != nullptr) return 0;
    std::snprintf(characters, sizeof characters, "%s", entry->desc);
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, note, &cause);
  const std::string_view lines = cause.characters;
  std::string line(lines.substr(0, lines.find('\n')));
  if (lines.starts_with("bad") && lines.find("version") != std::string_view::npos)
    line += ", so it may need a newer library than " H5_PACKAGE_STRING;
  return line;
}

/// Passes on the result of a call, which is negative on failure.
template <class Result>
Result hdf5_checked(const std::string& context, Result result) {
  if (result < 0) fail<io_error>(context, ": HDF5 reports: ", hdf5_cause());
  return result;
}

class hdf5_handle {
 public:
  hdf5_handle() = default;
  /// Takes what a call gave, and is false if that failed.
  explicit hdf5_handle(hid_t id) : id_(id) {}
  /// The same, but throws.
  hdf5_handle(const std::string& context, hid_t id) : id_(hdf5_checked(context, id)) {}
  hdf5_handle(hdf5_handle&& other) noexcept : id_(other.release()) {}
  hdf5_handle& operator=(hdf5_handle other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~hdf5_handle() {
    if (id_ < 0) return;
    const hdf5_turn turn;
    H5Idec_ref(id_);
  }

  hid_t operator*() const { return id_; }
  explicit operator bool() const { return id_ >= 0; }
  hid_t release() { return std::exchange(id_, -1); }

 private:
  hid_t id_ = -1;
};

}  // namespace devarray::detail
