// The bodies of raw.hpp.
#pragma once

#include <devarray/io/npy_format.hpp>
#include <devarray/io/raw.hpp>

namespace devarray::detail {

DEVARRAY_COLD region load_raw(const std::string& path, const fromfile_options& options,
                              dtype type) {
  if (options.count < -1 || options.offset < 0) {
    fail<value_error>("fromfile: count (", options.count.value, ") and offset (",
                      options.offset.value, ") cannot be negative, but for a count of -1");
  }
  input_file file("fromfile", path);
  const auto size = static_cast<int64_t>(file.size());
  const auto item = static_cast<int64_t>(itemsize(type));
  const int64_t rest = size - options.offset;
  if (rest < 0) {
    fail<io_error>(file.context(), ": the offset ", options.offset.value, " is past the file's ",
                   size, " bytes");
  }
  if (options.count > rest / item) {
    fail<io_error>(file.context(), ": the count is ", options.count.value, ", but only ",
                   rest / item, " elements of ", dtype_name(type), " follow the offset");
  }
  if (options.count < 0 && rest % item != 0) {
    fail<io_error>(file.context(), ": ", rest, " bytes are no whole number of ", dtype_name(type),
                   ": check the type and .offset, or pass .count = ", rest / item);
  }
  file.seek(static_cast<std::uint64_t>(options.offset));
  byte_reader in(file);
  const npy_header header{type, options.byte_order == std::endian::big, false,
                          dims(options.count < 0 ? rest / item : options.count.value)};
  return read_npy_array(in, header, {type, nullptr, nullptr});  // Nothing to convert or reorder.
}

DEVARRAY_INLINE void save_raw(const std::string& path, const chunked_array& array,
                              const tofile_options& options) {
  if (options.offset && *options.offset < 0) {
    fail<value_error>("tofile: the offset is ", options.offset->value, ", which is negative");
  }
  for (bool is_saved = false; !is_saved;) {
    replacement_file file("tofile", path);
    if (options.offset) {
      file.copy_old();
      file.seek(static_cast<std::uint64_t>(*options.offset));
    }
    array.for_each_chunk([&](std::string& bytes) {
      if (options.byte_order == std::endian::big)
        swap_bytes(array.type, bytes.data(), bytes.size());
      file.write(bytes);
    });
    if (!options.offset) return file.commit();
    is_saved = file.commit_if_unchanged();
  }
}

}  // namespace devarray::detail
