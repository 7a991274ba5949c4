// Our element types as HDF5's, in the forms that h5py uses, and the reverse.
#pragma once

#include <devarray/io/elements.hpp>
#include <devarray/io/hdf5/library.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>

namespace devarray::detail {

inline constexpr std::size_t float16_exponent_bias = 15;

inline hdf5_handle hdf5_real_type(const std::string& context, int size) {
  hdf5_handle type(context, H5Tcopy(size == 8 ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT));
  if (size == 2) {
    hdf5_checked(context, H5Tset_fields(*type, 15, 10, 5, 0, 10));
    hdf5_checked(context, H5Tset_size(*type, 2));
    hdf5_checked(context, H5Tset_ebias(*type, float16_exponent_bias));
  }
  return type;
}

inline hdf5_handle hdf5_complex_type(const std::string& context, int part_size, const char* real,
                                     const char* imag) {
  const auto size = static_cast<std::size_t>(part_size);
  const hdf5_handle part = hdf5_real_type(context, part_size);
  hdf5_handle type(context, H5Tcreate(H5T_COMPOUND, 2 * size));
  hdf5_checked(context, H5Tinsert(*type, real, 0, *part));
  hdf5_checked(context, H5Tinsert(*type, imag, size, *part));
  return type;
}

inline hdf5_handle hdf5_type_of(const std::string& context, dtype type) {
  if (type.kind == kind::complex) return hdf5_complex_type(context, type.size, "r", "i");
  if (type.kind == kind::real) return hdf5_real_type(context, type.size);
  if (type.kind == kind::boolean) {
    const std::int8_t values[] = {0, 1};
    hdf5_handle flags(context, H5Tenum_create(H5T_NATIVE_INT8));
    hdf5_checked(context, H5Tenum_insert(*flags, "FALSE", &values[0]));
    hdf5_checked(context, H5Tenum_insert(*flags, "TRUE", &values[1]));
    return flags;
  }
  const hid_t integers[][4] = {
      {H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_UINT32, H5T_NATIVE_UINT64},
      {H5T_NATIVE_INT8, H5T_NATIVE_INT16, H5T_NATIVE_INT32, H5T_NATIVE_INT64}};
  return {
      context,
      H5Tcopy(
          integers[type.kind == kind::signed_integer ? 1 : 0][std::countr_zero(itemsize(type))])};
}

/// How a dataset's elements look in memory, to us and to HDF5.
struct hdf5_element {
  dtype type;
  hdf5_handle in_memory;
};

[[noreturn]] inline void refuse_hdf5_type(const std::string& context, const char* what) {
  fail<io_error>(context, ": cannot load ", what,
                 ": only booleans, integers, and real or complex numbers up to double precision");
}

/// The bytes of our narrowest type that is as wide.
inline int hdf5_size(const std::string& context, hid_t type, std::size_t least = 1) {
  const std::size_t size = std::bit_ceil(std::max(H5Tget_size(type), least));
  if (size > 8) refuse_hdf5_type(context, "numbers of more than 8 bytes");
  return static_cast<int>(size);
}

/// A pair of reals, named as by h5py, by MATLAB or in Fortran.
inline hdf5_element hdf5_complex_element(const std::string& context, hid_t stored) {
  constexpr const char* names[][2] = {{"r", "i"}, {"real", "imag"}, {"re", "im"}};
  for (const auto& pair : names) {
    if (H5Tget_nmembers(stored) != 2 || H5Tget_member_index(stored, pair[0]) < 0 ||
        H5Tget_member_index(stored, pair[1]) < 0) {
      continue;
    }
    int size = 0;
    for (const unsigned member : {0U, 1U}) {
      const hdf5_handle part(context, H5Tget_member_type(stored, member));
      if (H5Tget_class(*part) != H5T_FLOAT) refuse_hdf5_type(context, "complex integers");
      size = std::max(size, hdf5_size(context, *part, sizeof(float)));
    }
    return {{kind::complex, size}, hdf5_complex_type(context, size, pair[0], pair[1])};
  }
  refuse_hdf5_type(context, "records");
}

inline hdf5_element hdf5_element_of(const std::string& context, hid_t stored) {
  const auto plain = [&](dtype type) { return hdf5_element{type, hdf5_type_of(context, type)}; };
  switch (H5Tget_class(stored)) {
    case H5T_ENUM:
      if (H5Tget_nmembers(stored) == 2 && H5Tget_member_index(stored, "FALSE") >= 0 &&
          H5Tget_member_index(stored, "TRUE") >= 0) {
        return plain({kind::boolean, 1});
      }
      [[fallthrough]];
    case H5T_INTEGER:
      return plain(
          {H5Tget_sign(stored) == H5T_SGN_NONE ? kind::unsigned_integer : kind::signed_integer,
           hdf5_size(context, stored)});
    case H5T_BITFIELD: {  // As PyTables stores bools.
      hdf5_handle bits(context, H5Tget_native_type(stored, H5T_DIR_ASCEND));
      return {{kind::unsigned_integer, hdf5_size(context, *bits)}, std::move(bits)};
    }
    case H5T_FLOAT: {
      const bool is_float16 = H5Tget_ebias(stored) == float16_exponent_bias;
      return plain({kind::real, hdf5_size(context, stored, is_float16 ? 2 : sizeof(float))});
    }
    case H5T_COMPOUND:
      return hdf5_complex_element(context, stored);
#if H5_VERS_MAJOR >= 2
    case H5T_COMPLEX: {
      const int size = hdf5_size(context, *hdf5_handle(context, H5Tget_super(stored)), 4);
      return {{kind::complex, size}, {context, H5Tcomplex_create(*hdf5_real_type(context, size))}};
    }
#endif
    case H5T_STRING:
      refuse_hdf5_type(context, "strings");
    default:
      refuse_hdf5_type(context, "elements of this type");
  }
}

}  // namespace devarray::detail
