// An HDF5 file that is open for reading.
#pragma once

#include <devarray/io/hdf5/dataset.hpp>
#include <devarray/io/hdf5/interface.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace devarray::detail {

class hdf5_file_reader final : public hdf5_input {
 public:
  hdf5_file_reader(std::string_view operation, const std::string& path)
      : context_(file_context(operation, path)) {
    input_file(operation, path).size();  // Plainer words for what is missing, or is no file.
    const hdf5_turn turn;
    file_ = hdf5_handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    if (file_) return;
    const std::string cause = hdf5_cause();
    if (cause.find("signature") != std::string::npos)
      fail<io_error>(context_, ": not an HDF5 file");
    const bool is_locked = cause.find("lock") < cause.find("block");
    fail<io_error>(context_, is_locked ? ": another program has it open for writing" : "",
                   ": HDF5 reports: ", cause);
  }

  std::vector<std::string> names() const override {
    const hdf5_turn turn;
    return dataset_names(context_, *file_);
  }

  bool contains(const std::string& name) const override {
    const hdf5_turn turn;
    return is_dataset(*file_, name);
  }

  dims shape(const std::string& name) const override {
    const hdf5_turn turn;
    return hdf5_dataset(context_, *file_, name).shape();
  }

  dtype type(const std::string& name) const override {
    const hdf5_turn turn;
    return hdf5_dataset(context_, *file_, name).element().type;
  }

  region load(const std::string& name, const std::vector<subscript>& part,
              const load_target& target) const override {
    const hdf5_turn turn;
    return hdf5_dataset(context_, *file_, name).load(part, target);
  }

 private:
  std::string context_;
  hdf5_handle file_;
};

}  // namespace devarray::detail
