// NumPy's .npy format, versions 1.0 to 3.0, to and from bytes, a chunk at a time.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/io/elements.hpp>
#include <devarray/io/file.hpp>
#include <devarray/io/loading.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace devarray::detail {

inline constexpr std::string_view npy_suffix = ".npy";

struct npy_header {
  dtype type;
  bool big_endian = false;
  bool fortran_order = false;
  dims shape;
};

/// Bytes to be read in order, from a file or from a member of an archive.
class byte_reader {
 public:
  /// `source.read(out, bytes)` gives fewer bytes only at the end. It is no virtual call, since g++
  /// 16 guesses the targets of those, and would make a program that reads only .npy need libzip.
  template <class Source>
  byte_reader(std::string context, std::uint64_t size, Source& source)
      : context_(std::move(context)),
        remaining_(size),
        source_(&source),
        read_([](void* from, void* out, std::size_t bytes) {
          return static_cast<Source*>(from)->read(out, bytes);
        }) {}
  explicit byte_reader(input_file& file) : byte_reader(file.context(), file.size(), file) {}

  const std::string& context() const { return context_; }
  std::uint64_t remaining() const { return remaining_; }

  void read(void* out, std::size_t bytes);

  std::string read_text(std::size_t bytes);

 private:
  std::string context_;
  std::uint64_t remaining_;
  void* source_;
  std::size_t (*read_)(void* source, void* out, std::size_t bytes);
};

/// Reads up to the first element.
npy_header read_npy_header(byte_reader& in);

/// Everything that comes before the elements of a C-order array.
std::string npy_header_bytes(dtype type, const dims& shape);

/// The bytes of a .npy file to be written: the header, and then each chunk.
class npy_writer {
 public:
  explicit npy_writer(const chunked_array& array);

  std::uint64_t size() const;

  /// A piece is valid until the next call, and empty after the last one.
  std::string_view next();

 private:
  const chunked_array* array_;
  std::string bytes_;
  std::size_t header_size_;
  int64_t done_ = 0;
  bool has_started_ = false;
};

/// Reads an array of the header's shape from where `in` stands.
region read_npy_array(byte_reader& in, const npy_header& header, const load_target& target);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/npy_format.ipp>
#endif
