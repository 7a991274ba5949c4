// The header of NumPy's .npy format, versions 1.0 to 3.0, as plain functions on bytes.
#pragma once

#include <devarray/core/dims.hpp>
#include <devarray/io/elements.hpp>
#include <devarray/io/file.hpp>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

namespace devarray::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
inline constexpr std::string_view npy_suffix = ".npy";
/// NumPy's own limit. The header of an array of numbers is far shorter.
inline constexpr std::size_t npy_header_limit = 10000;

/// NumPy's code for a type, such as "f4".
inline std::string npy_code(dtype type) {
  return "buifc"[static_cast<int>(type.kind)] + std::to_string(itemsize(type));
}

/// Calls `visit` with a value of each type that a file can hold, in its host form.
template <class Visitor>
void for_each_npy_type(const Visitor& visit) {
  [&](auto... values) { (visit(values), ...); }(
      bool{}, std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{}, std::uint8_t{},
      std::uint16_t{}, std::uint32_t{}, std::uint64_t{}, float16{}, float{}, double{},
      std::complex<float>{}, std::complex<double>{});
}

struct npy_header {
  dtype type;
  bool big_endian = false;
  bool fortran_order = false;
  dims shape;
};

/// Bytes to be read in order, from a file or from a member of an archive.
class byte_reader {
 public:
  byte_reader(std::string context, std::uint64_t size)
      : context_(std::move(context)), remaining_(size) {}
  byte_reader(const byte_reader&) = delete;
  byte_reader& operator=(const byte_reader&) = delete;
  virtual ~byte_reader() = default;

  const std::string& context() const { return context_; }
  std::uint64_t remaining() const { return remaining_; }

  void read(void* out, std::size_t bytes) {
    if (bytes > remaining_ || read_up_to(out, bytes) != bytes) {
      fail<io_error>(context_, ": the file is shorter than its header says");
    }
    remaining_ -= bytes;
  }

  std::string read_text(std::size_t bytes) {
    std::string text(bytes, '\0');
    read(text.data(), bytes);
    return text;
  }

 protected:
  virtual std::size_t read_up_to(void* out, std::size_t bytes) = 0;

 private:
  std::string context_;
  std::uint64_t remaining_;
};

class npy_file_reader final : public byte_reader {
 public:
  explicit npy_file_reader(input_file file)
      : byte_reader(file.context(), file.size()), file_(std::move(file)) {}

 private:
  std::size_t read_up_to(void* out, std::size_t bytes) override { return file_.read(out, bytes); }

  input_file file_;
};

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
    for_each_npy_type([&]<class Stored>(Stored) {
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
  // The widest type bounds the array that the file may be loaded into.
  constexpr std::size_t widest_item = 16;
  try {
    checked_size(header.shape, widest_item);
  } catch (const shape_error& cause) {
    fail<io_error>(in.context(), ": ", cause.what());
  }
  const auto bytes = static_cast<std::uint64_t>(product(header.shape)) * itemsize(header.type);
  if (bytes > in.remaining()) {
    fail<io_error>(in.context(), ": the file is shorter than its header says: the shape ",
                   header.shape, " needs ", bytes, " bytes and ", in.remaining(), " are there");
  }
}

/// Reads up to the first element.
inline npy_header read_npy_header(byte_reader& in) {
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
inline void read_npy_elements(byte_reader& in, const npy_header& header, void* out,
                              std::size_t count) {
  auto* const begin = static_cast<unsigned char*>(out);
  auto* const end = begin + (count * itemsize(header.type));
  in.read(begin, count * itemsize(header.type));
  if (header.type.kind == kind::boolean) {
    for (auto* byte = begin; byte != end; ++byte) *byte = *byte != 0 ? 1 : 0;
  } else if (header.big_endian) {
    const auto width = static_cast<std::size_t>(header.type.size);
    for (auto* part = begin; part != end; part += width) std::reverse(part, part + width);
  }
}

/// Everything that comes before the elements of a C-order array.
inline std::string npy_header_bytes(dtype type, const dims& shape) {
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

}  // namespace devarray::detail
