// Saving and loading the datasets of HDF5 files, whole or by slices.
#pragma once

#include <devarray/io/functions.hpp>
#include <devarray/io/hdf5/files.hpp>

#include <memory>
#include <string>
#include <vector>

namespace devarray::inline DEVARRAY_ABI {

/// An open HDF5 file. A dataset is read when it is asked for, by a name such as "group/x".
class hdf5_file {
 public:
  /// The names of the datasets in all groups.
  std::vector<std::string> datasets() const { return file_->names(); }

  /// Whether there is a dataset of this name.
  bool contains(const std::string& name) const { return file_->contains(name); }

  /// The shape of a dataset.
  dims shape(const std::string& name) const { return file_->shape(name); }

  /// NumPy's name for the type of a dataset, such as "float32".
  std::string dtype(const std::string& name) const { return detail::dtype_name(file_->type(name)); }

  /// Reads a dataset, or the part that subscripts pick, and converts it as `da::load` does.
  template <class T, class... Index>
  device_array<detail::device_type_t<T>> load(const std::string& name,
                                              const Index&... index) const {
    using element = detail::device_type_t<T>;
    return detail::adopt<element>(file_->load(name, detail::dataset_subscripts(index...),
                                              detail::load_target_for<element>()));
  }

 private:
  friend struct detail::access;

  hdf5_file(detail::access /*tag*/, const std::string& path) : file_(detail::open_hdf5(path)) {}

  std::shared_ptr<const detail::hdf5_input> file_;
};

/// Opens an HDF5 file for reading.
inline hdf5_file load_hdf5(const std::string& path) {
  return detail::access::make<hdf5_file>(path);
}

/// An HDF5 file while `save_hdf5` writes it.
class hdf5_writer {
 public:
  hdf5_writer(const hdf5_writer&) = delete;
  hdf5_writer& operator=(const hdf5_writer&) = delete;
  ~hdf5_writer() = default;

  /// Adds a dataset that holds `x`, and the groups in its name.
  template <array_like X>
  void save(const std::string& name, const X& x) {
    file_->save(name, detail::savable(x));
  }

  /// Adds a dataset of zeros, for `write` to fill.
  template <class T>
  void create(const std::string& name, const dims& shape) {
    detail::require_numpy_type<T>();
    file_->create(name, detail::file_dtype<detail::device_type_t<T>>(), shape);
  }

  /// Overwrites a dataset, or the part that subscripts pick. `x` has that type and shape.
  template <array_like X, class... Index>
  void write(const std::string& name, const X& x, const Index&... index) {
    file_->write(name, detail::savable(x), detail::dataset_subscripts(index...));
  }

 private:
  friend struct detail::access;

  hdf5_writer(detail::access /*tag*/, detail::hdf5_output& file) : file_(&file) {}

  detail::hdf5_output* file_;
};

/// Writes datasets: `save_hdf5(path, {{"x", x}, {"g/y", y}})`. A failure leaves the old file whole.
inline void save_hdf5(const std::string& path, const std::vector<named_array>& arrays,
                      const hdf5_options& options = {}) {
  const auto fill = [&](detail::hdf5_output& file) {
    for (const named_array& each : arrays) file.save(each.name, each.array);
  };
  while (!detail::write_hdf5(path, options, fill)) {
  }
}

/// Has `fill(hdf5_writer&)` write the datasets. The old file is replaced once it returns.
template <std::invocable<hdf5_writer&> Fill>
void save_hdf5(const std::string& path, Fill&& fill, const hdf5_options& options = {}) {
  const bool is_saved = detail::write_hdf5(path, options, [&](detail::hdf5_output& file) {
    auto writer = detail::access::make<hdf5_writer>(file);
    fill(writer);
  });
  if (!is_saved) {
    detail::fail<io_error>("save_hdf5: ", path,
                           ": another writer changed the file meanwhile, so nothing was added");
  }
}

}  // namespace devarray::inline DEVARRAY_ABI
