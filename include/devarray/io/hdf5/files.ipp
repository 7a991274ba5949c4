// The bodies of files.hpp.
#pragma once

#include <devarray/io/file.hpp>
#include <devarray/io/hdf5/files.hpp>

#if __has_include(<hdf5.h>) || __has_include(<hdf5/serial/hdf5.h>)

#include <devarray/io/hdf5/reader.hpp>
#include <devarray/io/hdf5/writer.hpp>

namespace devarray::detail {

DEVARRAY_COLD std::shared_ptr<const hdf5_input> open_hdf5(const std::string& path) {
  return std::make_shared<hdf5_file_reader>("load_hdf5", path);
}

DEVARRAY_COLD bool write_hdf5(const std::string& path, const hdf5_options& options,
                              function_ref<void(hdf5_output&)> fill) {
  if (options.compression < 0 || options.compression > 9) {
    fail<value_error>("save_hdf5: compression is ", options.compression.value,
                      ", not a level from 0 to 9");
  }
  hdf5_file_writer file(path, options);
  fill(file);
  return file.commit();
}

}  // namespace devarray::detail

#elif defined(DEVARRAY_PRECOMPILED)

namespace devarray::detail {

DEVARRAY_COLD std::shared_ptr<const hdf5_input> open_hdf5(const std::string& path) {
  fail_without(file_context("load_hdf5", path), "libhdf5-dev");
}

DEVARRAY_COLD bool write_hdf5(const std::string& path, const hdf5_options& /*options*/,
                              function_ref<void(hdf5_output&)> /*fill*/) {
  fail_without(file_context("save_hdf5", path), "libhdf5-dev");
}

}  // namespace devarray::detail

#else
#error "<devarray/hdf5.hpp> needs HDF5: install libhdf5-dev, and link with -lhdf5_serial"
#endif
