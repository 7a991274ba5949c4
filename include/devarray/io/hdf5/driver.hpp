// The driver through which HDF5 writes our temporary file. HDF5 cannot close a file after a write
// has failed, as on a full disk, and then crashes at exit. So failures are kept from it, for us.
#pragma once

#include <devarray/io/file.hpp>
#include <devarray/io/hdf5/library.hpp>

#if H5_VERSION_GE(1, 13, 0)
#if __has_include(<hdf5.h>)
#include <H5FDdevelop.h>
#else
#include <hdf5/serial/H5FDdevelop.h>
#endif
#endif

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <limits>
#include <new>
#include <string>

namespace devarray::detail {

class hdf5_driver {
 public:
  /// Must outlive the HDF5 file.
  hdf5_driver(const replacement_file& file, std::uint64_t size)
      : path_(file.temporary_path()), descriptor_(::fileno(file.stream())), size_(size) {}
  hdf5_driver(const hdf5_driver&) = delete;
  hdf5_driver& operator=(const hdf5_driver&) = delete;
  ~hdf5_driver() = default;

  /// The `errno` of the first failure, or 0.
  int failure() const { return failure_; }

  /// The settings with which to open the file.
  hdf5_handle access(const std::string& context) {
    const H5FD_class_t calls = driver_class();
    registration_ = {context, H5FDregister(&calls)};
    hdf5_handle settings(context, H5Pcreate(H5P_FILE_ACCESS));
    const setting own{this};
    hdf5_checked(context, H5Pset_driver(*settings, *registration_, &own));
    return settings;
  }

 private:
  struct setting {
    hdf5_driver* driver;
  };

  struct open_file : H5FD_t {
    hdf5_driver* driver;
    haddr_t allocated;
  };

  static open_file& state(H5FD_t* file) { return *static_cast<open_file*>(file); }
  static const open_file& state(const H5FD_t* file) { return *static_cast<const open_file*>(file); }

  static H5FD_class_t driver_class() {
    H5FD_class_t calls{};
#if H5_VERSION_GE(1, 13, 2)
    calls.version = H5FD_CLASS_VERSION;
    calls.value = 511;  // The last of those that are free for private use.
#endif
    calls.name = "devarray";
    calls.maxaddr = std::numeric_limits<int64_t>::max();
    calls.fc_degree = H5F_CLOSE_WEAK;
    calls.fapl_size = sizeof(setting);
    calls.open = [](const char* name, unsigned, hid_t settings, haddr_t) -> H5FD_t* {
      const auto* const own = static_cast<const setting*>(H5Pget_driver_info(settings));
      // A link to another file is not followed: that file could not be replaced with this one.
      if (own == nullptr || name != own->driver->path_) return nullptr;
      return new (std::nothrow) open_file{{}, own->driver, 0};
    };
    calls.close = [](H5FD_t* file) {
      delete &state(file);
      return herr_t{0};
    };
    calls.query = [](const H5FD_t*, unsigned long* features) {
      *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA |
                  H5FD_FEAT_DATA_SIEVE | H5FD_FEAT_AGGREGATE_SMALLDATA;
      return herr_t{0};
    };
    calls.get_eoa = [](const H5FD_t* file, H5FD_mem_t) { return state(file).allocated; };
    calls.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t end) {
      state(file).allocated = end;
      return herr_t{0};
    };
    calls.get_eof = [](const H5FD_t* file, H5FD_mem_t) { return state(file).driver->size_; };
    calls.read = [](H5FD_t* file, H5FD_mem_t, hid_t, haddr_t at, std::size_t count, void* out) {
      hdf5_driver& driver = *state(file).driver;
      std::memset(out, 0, count);
      return driver.note(read_at(driver.descriptor_, at, static_cast<char*>(out), count) >= 0);
    };
    calls.write = [](H5FD_t* file, H5FD_mem_t, hid_t, haddr_t at, std::size_t count,
                     const void* bytes) {
      hdf5_driver& driver = *state(file).driver;
      driver.size_ = std::max<haddr_t>(driver.size_, at + count);
      return driver.note(
          write_at(driver.descriptor_, at, {static_cast<const char*>(bytes), count}));
    };
    calls.truncate = [](H5FD_t* file, hid_t, hbool_t) {
      hdf5_driver& driver = *state(file).driver;
      driver.size_ = state(file).allocated;
      return driver.note(resize_file(driver.descriptor_, driver.size_));
    };
    const H5FD_mem_t free_lists[] = H5FD_FLMAP_DICHOTOMY;
    std::copy(std::begin(free_lists), std::end(free_lists), calls.fl_map);
    return calls;
  }

  herr_t note(bool succeeded) {
    if (!succeeded && failure_ == 0) failure_ = errno;
    return 0;
  }

  std::string path_;
  int descriptor_;
  haddr_t size_;
  int failure_ = 0;
  hdf5_handle registration_;
};

}  // namespace devarray::detail
