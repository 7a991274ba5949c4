// The bodies of npy_format.hpp.
#pragma once

#include <devarray/io/npy_format.hpp>

#include <algorithm>
#include <charconv>

namespace devarray::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// NumPy's own limit. The header of an array of numbers is far shorter.
inline constexpr std::size_t npy_header_limit = 10000;

/// NumPy's code for a type, such as "f4".
inline std::string npy_code(dtype type) {
  return "buifc"[static_cast<int>(type.kind)] + std::to_string(itemsize(type));
}

DEVARRAY_INLINE void byte_reader::read(void* out, std::size_t bytes) {
  if (bytes > remaining_ || read_(source_, out, bytes) != bytes) {
    fail<io_error>(context_, ": the file is shorter than its header says");
  }
  remaining_ -= bytes;
}

DEVARRAY_INLINE std::string byte_reader::read_text(std::size_t bytes) {
  std::string text(bytes, '\0');
  read(text.data(), bytes);
  return text;
}

/// Parses the Python literal `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
class npy_header_parser {
 public:
  npy_header_parser(std::string_view context, std::string_view text)
      : context_(context), rest_(text) {}

  npy_header parse() {
    bool has_type = false;
    bool has_order = false;
    bool has_shape = false;
    expect("{");
    while (!accept("}")) {
      const std::string_view key = string();
      expect(":");
      if (key == "descr" && !has_type) {
        parse_type();
        has_type = true;
      } else if (key == "fortran_order" && !has_order) {
        header_.fortran_order = accept("True");
        if (!header_.fortran_order) expect("False");
        has_order = true;
      } else if (key == "shape" && !has_shape) {
        parse_shape();
        has_shape = true;
      } else {
        fail<io_error>(context_, ": unknown or repeated key ", excerpt(key), " in the header");
      }
      if (!accept(",") && !rest_.starts_with('}')) expected("a comma");
    }
    skip_blanks();
    if (!rest_.empty()) expected("its end");
    if (!has_type || !has_order || !has_shape) {
      fail<io_error>(context_, ": the header lacks one of descr, fortran_order and shape");
    }
    return header_;
  }

 private:
  void parse_type() {
    if (accept("[") || accept("(")) refuse_type("structured dtype");
    const std::string_view descr = string();
    std::string_view code = descr;
    header_.big_endian = code.starts_with('>');
    if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
    bool known = false;
    for_each_stored_type([&]<class Stored>(Stored) {
      if (code != npy_code(dtype_of<Stored>())) return;
      header_.type = dtype_of<Stored>();
      known = true;
    });
    if (known) return;
    if (code.starts_with('O')) refuse_type("object dtype (pickled data)");
    if (code.find_first_of("US") == 0) refuse_type("string dtype " + excerpt(descr));
    if (code.find_first_of("Mm") == 0) refuse_type("datetime dtype " + excerpt(descr));
    refuse_type("dtype " + excerpt(descr));
  }

  void parse_shape() {
    expect("(");
    while (!accept(")")) {
      int64_t extent = 0;
      const auto [end, status] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (status != std::errc() || extent < 0) expected("an extent from 0 to 2^63 - 1");
      rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
      accept("L");  // Python 2's long integers.
      if (header_.shape.rank() == max_rank) {
        fail<io_error>(context_, ": the array has more than ", max_rank, " axes");
      }
      header_.shape.push_back(extent);
      if (!accept(",") && !rest_.starts_with(')')) expected("a comma");
    }
  }

  std::string_view string() {
    skip_blanks();
    const bool opens = rest_.find_first_of("'\"") == 0;
    const std::size_t close = opens ? rest_.find(rest_[0], 1) : std::string_view::npos;
    if (close == std::string_view::npos) expected("a string");
    const std::string_view text = rest_.substr(1, close - 1);
    rest_.remove_prefix(close + 1);
    return text;
  }

  void skip_blanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }
  bool accept(std::string_view token) {
    skip_blanks();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!accept(token)) expected(token);
  }
  [[noreturn]] void expected(std::string_view what) const {
    fail<io_error>(context_, ": the header has ", excerpt(rest_), " in place of ", what);
  }
  [[noreturn]] void refuse_type(const std::string& what) const {
    fail<io_error>(context_, ": cannot load the ", what,
                   ": only booleans, integers, and real or complex numbers up to double precision");
  }

  std::string_view context_;
  std::string_view rest_;
  npy_header header_;
};

/// Refuses a shape that needs more bytes than there are, before anything is allocated for it.
inline void check_npy_size(const npy_header& header, const byte_reader& in) {
  check_stored_shape(in.context(), header.shape);
  const auto bytes = static_cast<std::uint64_t>(product(header.shape)) * itemsize(header.type);
  if (bytes > in.remaining()) {
    fail<io_error>(in.context(), ": the file is shorter than its header says: the shape ",
                   header.shape, " needs ", bytes, " bytes and ", in.remaining(), " are there");
  }
}

DEVARRAY_INLINE npy_header read_npy_header(byte_reader& in) {
  const std::size_t start_bytes = npy_magic.size() + 2;
  const std::string start = in.remaining() < start_bytes ? "" : in.read_text(start_bytes);
  if (!start.starts_with(npy_magic)) {
    fail<io_error>(in.context(), ": not a .npy file",
                   start.starts_with("PK") ? ": open an archive with load_npz" : "");
  }
  const int major_version = static_cast<unsigned char>(start[start_bytes - 2]);
  const int minor_version = static_cast<unsigned char>(start[start_bytes - 1]);
  if (major_version < 1 || major_version > 3 || minor_version != 0) {
    fail<io_error>(in.context(), ": unknown .npy version ", major_version, '.', minor_version);
  }
  std::uint32_t length = 0;  // Little-endian, as are the hosts that CUDA runs on.
  in.read(&length, major_version == 1 ? 2 : 4);
  if (length > npy_header_limit) {
    fail<io_error>(in.context(), ": a header of ", length, " bytes is past the limit of ",
                   npy_header_limit);
  }
  const std::string text = in.read_text(length);
  const npy_header header = npy_header_parser(in.context(), text).parse();
  check_npy_size(header, in);
  return header;
}

/// Reads `count` elements as valid values of the stored type, in the host's byte order.
inline void read_npy_elements(byte_reader& in, const npy_header& header, char* out,
                              std::size_t count) {
  const std::size_t size = count * itemsize(header.type);
  in.read(out, size);
  if (header.type.kind == kind::boolean) make_valid_bools(out, size);
  if (header.big_endian) swap_bytes(header.type, out, size);
}

DEVARRAY_INLINE std::string npy_header_bytes(dtype type, const dims& shape) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t prefix_bytes = npy_magic.size() + 4;
  std::string text = std::string("{'descr': '") + (type.size == 1 ? '|' : '<') + npy_code(type) +
                     "', 'fortran_order': False, 'shape': (";
  for (int i = 0; i < shape.rank(); ++i) text += (i > 0 ? ", " : "") + std::to_string(shape[i]);
  text += shape.rank() == 1 ? ",), }" : "), }";
  text.append(alignment - 1 - ((prefix_bytes + text.size()) % alignment), ' ') += '\n';
  const std::string version_and_length = {1, 0, static_cast<char>(text.size() % 256),
                                          static_cast<char>(text.size() / 256)};
  return std::string(npy_magic) + version_and_length + text;
}

DEVARRAY_INLINE npy_writer::npy_writer(const chunked_array& array)
    : array_(&array),
      bytes_(npy_header_bytes(array.type, array.shape)),
      header_size_(bytes_.size()) {}

DEVARRAY_INLINE std::uint64_t npy_writer::size() const {
  return header_size_ +
         (static_cast<std::uint64_t>(product(array_->shape)) * itemsize(array_->type));
}

DEVARRAY_INLINE std::string_view npy_writer::next() {
  if (!std::exchange(has_started_, true)) return bytes_;
  if (done_ == product(array_->shape)) {
    std::string().swap(bytes_);  // An archive keeps the writers of all its members.
    return {};
  }
  array_->download_chunk(done_, bytes_);
  done_ += static_cast<int64_t>(bytes_.size() / itemsize(array_->type));
  return bytes_;
}

DEVARRAY_INLINE region read_npy_array(byte_reader& in, const npy_header& header,
                                      const load_target& target) {
  array_loader loader(in.context(), header.type, header.shape, target);
  const layout& whole = loader.array().elements;
  const layout in_file_order =
      header.fortran_order ? transposed(whole, reversed_axes(whole.rank())) : whole;
  std::string stored;
  for (int64_t done = 0; done < whole.size();) {
    const layout part =
        subscripted(in_file_order, chunk_at(in_file_order.shape, done, loader.widest_item()));
    const auto count = static_cast<std::size_t>(part.size());
    stored.resize(count * itemsize(header.type));
    read_npy_elements(in, header, stored.data(), count);
    loader.put(part, stored.data());
    done += part.size();
  }
  return loader.array();
}

}  // namespace devarray::detail
