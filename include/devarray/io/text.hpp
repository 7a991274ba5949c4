// loadtxt and savetxt, for tables of text.
#pragma once

#include <devarray/array.hpp>
#include <devarray/io/chunks.hpp>
#include <devarray/io/file.hpp>
#include <devarray/io/text_numbers.hpp>
#include <devarray/io/text_writer.hpp>

#include <string>

namespace devarray::detail {

template <class T>
std::string element_text(T value, const number_format& format) {
  if constexpr (kind_of<T> == kind::complex) {
    const float_kind parts = float_kind_of<real_t<T>>();
    return '(' + format.real(value.real(), parts, false) + format.real(value.imag(), parts, true) +
           "j)";
  } else if constexpr (std::integral<T>) {
    if (!format.is_for_reals()) return std::to_string(value);
    return format.real(convert<double>(value), float_kind_of<double>(), false);
  } else {
    return format.real(convert<double>(value), float_kind_of<T>(), false);
  }
}

template <class T>
void write_table(const std::string& path, const chunked_array& array,
                 const savetxt_options& options) {
  const dims& shape = array.shape;
  if (shape.rank() != 1 && shape.rank() != 2) {
    fail<shape_error>("savetxt: a table has one or two axes, but the shape is ", shape);
  }
  check_options(options);
  const number_format format(options.fmt);
  const std::string header = commented(options.header, options);
  const std::string footer = commented(options.footer, options);
  const int64_t columns = shape.rank() == 2 ? shape[1] : 1;

  replacement_file file("savetxt", path);
  file.write(header);
  for (int64_t done = 0; done < product(shape);) {
    for (const auto& value : view_of<const T>(array.chunk_from(done)).copy_to_host()) {
      file.write(format.padded(element_text(value, format)));
      file.write(++done % columns == 0 ? std::string_view("\n") : options.delimiter.text);
    }
  }
  file.write(footer);
  file.commit();
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// Reads a table of numbers. Its delimiter, decimal mark and header are found from the file, and
/// whatever is wrong or ambiguous is an `io_error` that names the line.
template <class T = double>
device_array<detail::device_type_t<T>> loadtxt(const std::string& path,
                                               const loadtxt_options& options = {}) {
  using element = detail::device_type_t<T>;
  static_assert(
      detail::numeric<element>,
      "a table holds numbers: load it as bool, an integer, a floating type or da::complex");
  detail::input_file file("loadtxt", path);
  detail::number_collector<detail::host_type_t<T>> numbers;
  const dims shape = detail::parse_table(file.context(), file.read_rest(), options, numbers);
  detail::region result = detail::allocate_region(shape, sizeof(element));
  detail::upload(result, numbers.values.data());
  return detail::adopt<element>(std::move(result));
}

/// Writes an array of one or two axes as text. A failure leaves the old file whole.
template <detail::array_like X>
void savetxt(const std::string& path, const X& x, const savetxt_options& options = {}) {
  detail::write_table<detail::value_type_t<X>>(path, detail::in_chunks(x), options);
}

}  // namespace devarray::inline DEVARRAY_ABI
