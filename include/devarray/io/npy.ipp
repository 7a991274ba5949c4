// The bodies of npy.hpp.
#pragma once

#include <devarray/io/npy.hpp>
#include <devarray/io/npy_format.hpp>

#include <string_view>

namespace devarray::detail {

DEVARRAY_INLINE void save_npy(const std::string& path, const chunked_array& array) {
  npy_writer writer(array);
  replacement_file file("save", path);
  for (std::string_view piece = writer.next(); !piece.empty(); piece = writer.next())
    file.write(piece);
  file.commit();
}

DEVARRAY_INLINE region load_npy(const std::string& path, const load_target& target) {
  input_file file("load", path);
  byte_reader in(file);
  return read_npy_array(in, read_npy_header(in), target);
}

}  // namespace devarray::detail
