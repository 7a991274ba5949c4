// Arrays to and from the bytes of a .npy file, a chunk at a time.
#pragma once

#include <devarray/io/chunks.hpp>
#include <devarray/io/file.hpp>
#include <devarray/io/npy_format.hpp>
#include <devarray/io/number_format.hpp>

#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace devarray::detail {

template <array_like X>
chunked_array savable(const X& x) {
  static_assert(!std::is_same_v<value_type_t<X>, bfloat16>,
                "NumPy has no bfloat16: save x.astype<float>(), which loses nothing");
  return in_chunks(x);
}

/// The bytes of a .npy file to be written: the header, and then each chunk.
class npy_writer {
 public:
  explicit npy_writer(const chunked_array& array)
      : array_(&array),
        bytes_(npy_header_bytes(array.type, array.shape)),
        header_size_(bytes_.size()) {}

  std::uint64_t size() const {
    return header_size_ +
           (static_cast<std::uint64_t>(product(array_->shape)) * itemsize(array_->type));
  }

  /// A piece is valid until the next call, and empty after the last one.
  std::string_view next() {
    if (!std::exchange(has_started_, true)) return bytes_;
    if (done_ == product(array_->shape)) {
      std::string().swap(bytes_);  // An archive keeps the writers of all its members.
      return {};
    }
    array_->download_chunk(done_, bytes_);
    done_ += static_cast<int64_t>(bytes_.size() / itemsize(array_->type));
    return bytes_;
  }

 private:
  const chunked_array* array_;
  std::string bytes_;
  std::size_t header_size_;
  int64_t done_ = 0;
  bool has_started_ = false;
};

inline void save_npy(const std::string& path, const chunked_array& array) {
  npy_writer writer(array);
  replacement_file file("save", path);
  for (std::string_view piece = writer.next(); !piece.empty(); piece = writer.next())
    file.write(piece);
  file.commit();
}

/// Whether a conversion within a kind, or to a higher one, did no more than round.
template <class To, class From>
bool is_in_range(To converted, From stored) {
  if constexpr (can_cast_safely<From, To>) {
    return true;
  } else if constexpr (std::integral<To>) {
    return fits<To>(stored);
  } else {
    const auto to = convert<std::complex<double>>(converted);
    const auto from = convert<std::complex<double>>(stored);
    return std::isinf(to.real()) == std::isinf(from.real()) &&
           std::isinf(to.imag()) == std::isinf(from.imag());
  }
}

/// Converts stored elements to `T`, up to the first that it cannot hold. Returns their count.
template <class T>
int64_t convert_stored(dtype type, const char* stored, int64_t count, char* out) {
  int64_t done = 0;
  for_each_npy_type([&]<class Stored>(Stored value) {
    if constexpr (can_cast_same_kind<Stored, T>) {
      if (type != dtype_of<Stored>()) return;
      int64_t i = 0;
      for (const char* from = stored; i < count; ++i, from += sizeof value) {
        std::memcpy(static_cast<void*>(&value), from, sizeof value);
        const auto converted = convert<host_type_t<T>>(value);
        if (!is_in_range(converted, value)) break;
        std::memcpy(out + (i * int64_t{sizeof converted}), &converted, sizeof converted);
      }
      done = i;
    }
  });
  return done;
}

/// All that reading needs to know of the element type that was asked for.
struct npy_target {
  dtype type;
  int64_t (*convert)(dtype type, const char* stored, int64_t count, char* out);
  void (*copy)(const region& to, const region& from);
};

template <class T>
npy_target npy_target_for() {
  static_assert(
      numeric<T>,
      "a file holds numbers: load it as bool, an integer, a floating type or da::complex");
  return {dtype_of<T>(), convert_stored<T>,
          [](const region& to, const region& from) { store(to, lazy_input<T>(from)); }};
}

/// Reads an array of the header's shape from where `in` stands.
inline region read_npy_array(byte_reader& in, const npy_header& header, const npy_target& target) {
  if (header.type.kind > target.type.kind) {
    fail<io_error>(in.context(), ": cannot load ", dtype_name(header.type), " as ",
                   dtype_name(target.type), ": load it as it is, and convert with astype");
  }
  const auto size = static_cast<int64_t>(itemsize(target.type));
  const auto stored_size = static_cast<int64_t>(itemsize(header.type));
  region whole = allocate_region(header.shape, size);
  const layout in_file_order = header.fortran_order
                                   ? transposed(whole.elements, reversed_axes(header.shape.rank()))
                                   : whole.elements;
  std::string stored;
  std::string converted;
  for (int64_t done = 0; done < in_file_order.size();) {
    const region part = whole.with(subscripted(
        in_file_order, chunk_at(in_file_order.shape, done, std::max(size, stored_size))));
    const int64_t count = part.elements.size();
    stored.resize(static_cast<std::size_t>(count * stored_size));
    read_npy_elements(in, header, stored.data(), static_cast<std::size_t>(count));
    if (header.type != target.type) {
      converted.resize(part.bytes());
      const int64_t valid = target.convert(header.type, stored.data(), count, converted.data());
      if (valid < count) {
        fail<io_error>(
            in.context(), ": the value ",
            number_format("").text_of(header.type, stored.data() + (valid * stored_size)),
            " is out of range for ", dtype_name(target.type), ": load the file as ",
            dtype_name(header.type));
      }
    }
    const region packed = header.fortran_order ? allocate_region(part.shape(), size) : part;
    upload(packed, (header.type != target.type ? converted : stored).data());
    if (header.fortran_order) target.copy(part, packed);
    done += count;
  }
  return whole;
}

inline region load_npy(const std::string& path, const npy_target& target) {
  npy_file_reader in(input_file("load", path));
  return read_npy_array(in, read_npy_header(in), target);
}

}  // namespace devarray::detail
