// What an open HDF5 file can do, with none of the library's own names.
#pragma once

#include <devarray/io/loading.hpp>

#include <string>
#include <vector>

namespace devarray::detail {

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

}  // namespace devarray::detail
