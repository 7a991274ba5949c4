// save and load, for NumPy's .npy files.
#pragma once

#include <devarray/array.hpp>
#include <devarray/io/chunks.hpp>
#include <devarray/io/file.hpp>
#include <devarray/io/npy_format.hpp>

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

/// The header, and then each chunk.
inline npy_stream stream_of(const chunked_array& array) {
  std::string header = npy_header_bytes(array.type, array.shape);
  const int64_t count = product(array.shape);
  const std::uint64_t size =
      header.size() + (static_cast<std::uint64_t>(count) * itemsize(array.type));
  return {size,
          [&array, count, bytes = std::move(header), started = false,
           done = int64_t{0}]() mutable -> std::string_view {
            if (!std::exchange(started, true)) return bytes;
            if (done == count) {
              std::string().swap(bytes);  // An archive keeps the streams of all its members.
              return {};
            }
            const region chunk = array.chunk_from(done);
            bytes.resize(chunk.bytes());
            download(bytes.data(), chunk);
            done += chunk.elements.size();
            return bytes;
          }};
}

/// Converts `count` stored elements to T.
template <class T>
void convert_stored(dtype type, const char* stored, int64_t count, host_type_t<T>* out) {
  for_each_npy_type([&]<class Stored>(Stored value) {
    if constexpr (can_cast_same_kind<Stored, T>) {
      if (type != dtype_of<Stored>()) return;
      for (int64_t i = 0; i < count; ++i, stored += sizeof value) {
        std::memcpy(static_cast<void*>(&value), stored, sizeof value);
        out[i] = convert<host_type_t<T>>(value);
      }
    }
  });
}

/// Fills a contiguous region with the next elements of a file.
template <class T>
void upload_stored(byte_reader& in, const npy_header& header, const region& target,
                   std::string& stored) {
  const int64_t count = target.elements.size();
  stored.resize(static_cast<std::size_t>(count) * itemsize(header.type));
  read_npy_elements(in, header, stored.data(), static_cast<std::size_t>(count));
  if (header.type == dtype_of<T>()) return upload(target, stored.data());
  auto values = access::make<host_array<T>>(dims{count});
  convert_stored<T>(header.type, stored.data(), count, values.data());
  upload(target, values.data());
}

/// Reads an array of the header's shape from where `in` stands.
template <class T>
device_array<T> read_npy_array(byte_reader& in, const npy_header& header) {
  static_assert(
      numeric<T>,
      "a file holds numbers: load it as bool, an integer, a floating type or da::complex");
  if (header.type.kind > kind_of<T>) {
    fail<io_error>(in.context(), ": cannot load ", dtype_name(header.type), " as ", dtype_name<T>(),
                   ": load it as it is, and convert with astype");
  }
  region whole = allocate_region(header.shape, sizeof(T));
  const layout in_file_order = header.fortran_order
                                   ? transposed(whole.elements, reversed_axes(header.shape.rank()))
                                   : whole.elements;
  const auto widest = static_cast<int64_t>(std::max(sizeof(T), itemsize(header.type)));
  std::string stored;
  for (int64_t done = 0; done < in_file_order.size();) {
    const region target =
        whole.with(subscripted(in_file_order, chunk_at(in_file_order.shape, done, widest)));
    if (header.fortran_order) {
      const region staged = allocate_region(target.shape(), sizeof(T));
      upload_stored<T>(in, header, staged, stored);
      store(target, lazy_input<T>(staged));
    } else {
      upload_stored<T>(in, header, target, stored);
    }
    done += target.elements.size();
  }
  return adopt<T>(std::move(whole));
}

template <class T>
device_array<T> read_npy(byte_reader& in) {
  return read_npy_array<T>(in, read_npy_header(in));
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// Writes a .npy file at exactly `path`. A failure leaves the old file whole.
template <detail::array_like X>
void save(const std::string& path, const X& x) {
  const detail::chunked_array array = detail::savable(x);
  const detail::npy_stream stream = detail::stream_of(array);
  detail::replacement_file file("save", path);
  for (std::string_view piece = stream.next(); !piece.empty(); piece = stream.next()) {
    file.write(piece);
  }
  file.commit();
}

/// Reads a .npy file. The stored type converts to T as in a write in place.
template <class T>
device_array<detail::device_type_t<T>> load(const std::string& path) {
  detail::npy_file_reader in(detail::input_file("load", path));
  return detail::read_npy<detail::device_type_t<T>>(in);
}

}  // namespace devarray::inline DEVARRAY_ABI
