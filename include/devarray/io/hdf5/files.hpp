// HDF5 files as the public functions see them, with none of the library's own names.
#pragma once

#include <devarray/io/hdf5/options.hpp>
#include <devarray/io/loading.hpp>

#include <memory>
#include <string>
#include <vector>

namespace devarray::detail {

template <class... Index>
std::vector<subscript> dataset_subscripts(const Index&... index) {
  constexpr bool are_basic = (basic_subscript<Index> && ...);
  static_assert(are_basic,
                "a dataset's subscript is an integer, da::slice, da::_, da::ellipsis or "
                "da::newaxis: load it first to pick with an array");
  if constexpr (are_basic) return {subscript(index)...};
  return {};
}

class hdf5_input {
 public:
  virtual ~hdf5_input() = default;

  virtual std::vector<std::string> names() const = 0;
  virtual bool contains(const std::string& name) const = 0;
  virtual dims shape(const std::string& name) const = 0;
  virtual dtype type(const std::string& name) const = 0;
  virtual region load(const std::string& name, const std::vector<subscript>& part,
                      const load_target& target) const = 0;
};

class hdf5_output {
 public:
  virtual ~hdf5_output() = default;

  virtual void save(const std::string& name, const chunked_array& array) = 0;
  virtual void create(const std::string& name, dtype type, const dims& shape) = 0;
  virtual void write(const std::string& name, const chunked_array& array,
                     const std::vector<subscript>& part) = 0;
};

std::shared_ptr<const hdf5_input> open_hdf5(const std::string& path);

/// False, with nothing saved, if it was to append and another writer changed the file meanwhile.
bool write_hdf5(const std::string& path, const hdf5_options& options,
                function_ref<void(hdf5_output&)> fill);

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/hdf5/files.ipp>
#endif
