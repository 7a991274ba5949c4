// The bodies of formats.hpp that need neither library.
#pragma once

#include <devarray/io/image/formats.hpp>

#include <string>

namespace devarray::detail {

DEVARRAY_COLD bool holds_png(const input_file& file) {
  const std::string start = file.size() < 8 ? "" : file.bytes_at(0, 8);
  if (start == "\x89PNG\r\n\x1a\n") return true;
  if (start.starts_with("II") || start.starts_with("MM")) return false;
  fail<io_error>(file.context(), ": not a PNG or TIFF file",
                 start.starts_with("\xff\xd8") ? ", but JPEG" : "");
}

DEVARRAY_COLD bool names_png(const std::string& path) {
  std::string name = path;
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  if (name.ends_with(".png")) return true;
  if (name.ends_with(".tif") || name.ends_with(".tiff")) return false;
  fail<value_error>(file_context("imwrite", path), ": the name must end in .png, .tif or .tiff");
}

}  // namespace devarray::detail
