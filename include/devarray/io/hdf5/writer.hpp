// An HDF5 file that is written beside the old one, and takes its place when it is whole.
#pragma once

#include <devarray/io/hdf5/driver.hpp>
#include <devarray/io/hdf5/options.hpp>
#include <devarray/io/hdf5/reader.hpp>

#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace devarray::detail {

class hdf5_file_writer final : public hdf5_output {
 public:
  hdf5_file_writer(const std::string& path, const hdf5_options& options)
      : temporary_("save_hdf5", path),
        compression_(static_cast<unsigned>(options.compression)),
        old_size_(options.append ? temporary_.copy_old() : 0),
        appends_(options.append),
        driver_(temporary_, old_size_) {
    if (old_size_ > 0) old_file_.emplace("save_hdf5", path);
    const hdf5_turn turn;
    const hdf5_handle access = driver_.access(context());
    const char* const name = temporary_.temporary_path().c_str();
    file_ = {context(), old_file_ ? H5Fopen(name, H5F_ACC_RDWR, *access)
                                  : H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, *access)};
  }

  void save(const std::string& name, const chunked_array& array) override {
    const hdf5_turn turn;
    add(name, array.type, array.shape, compression_ > 0);
    const hdf5_dataset dataset(context(), *file_, name);
    store(dataset, array, {});
    if (compression_ > 0) dataset.flush();
  }

  void create(const std::string& name, dtype type, const dims& shape) override {
    const hdf5_turn turn;
    checked_size(shape, itemsize(type));
    add(name, type, shape, true);  // Chunks take no room until they are written.
  }

  void write(const std::string& name, const chunked_array& array,
             const std::vector<subscript>& part) override {
    const hdf5_turn turn;
    store(open_.try_emplace(name, context(), *file_, name).first->second, array, part);
  }

  /// False if another writer came first.
  bool commit() {
    {
      const hdf5_turn turn;
      for (const auto& each : open_) each.second.flush();
      open_.clear();
      hdf5_checked(context(), H5Fclose(file_.release()));
    }
    check_disk();
    if (!is_whole_) fail<io_error>(context(), ": nothing was saved, since a write had failed");
    if (appends_) return temporary_.commit_if_unchanged();
    temporary_.commit();
    return true;
  }

 private:
  const std::string& context() const { return temporary_.context(); }

  void check_disk() const {
    if (driver_.failure() != 0)
      fail<io_error>(context(), ": cannot write: ", std::strerror(driver_.failure()));
  }

  void add(const std::string& name, dtype type, const dims& shape, bool has_chunks) {
    if (name.empty() || name.ends_with('/') || name.find('\0') != std::string::npos) {
      fail<value_error>(context(), ": ", excerpt(name), " cannot name a dataset");
    }
    if (H5Lexists(*file_, name.c_str(), H5P_DEFAULT) > 0) {
      fail<value_error>(context(), ": it already has ", excerpt(name),
                        ": choose another name, or overwrite the values with hdf5_writer::write");
    }
    for (std::size_t end = 0; (end = name.find('/', end + 1)) != std::string::npos;) {
      if (!is_dataset(*file_, name.substr(0, end))) continue;
      fail<value_error>(context(), ": ", excerpt(name.substr(0, end)),
                        " is a dataset, not a group");
    }
    const std::string own = context() + ", dataset " + excerpt(name);
    const hdf5_handle link(own, H5Pcreate(H5P_LINK_CREATE));
    hdf5_checked(own, H5Pset_create_intermediate_group(*link, 1));
    hdf5_checked(own, H5Pset_char_encoding(*link, H5T_CSET_UTF8));
    const hdf5_handle settings(own, H5Pcreate(H5P_DATASET_CREATE));
    hdf5_checked(own, H5Pset_obj_track_times(*settings, false));
    if (has_chunks && !shape.empty() && product(shape) > 0) {
      const dims chunk = chunk_shape_for(shape, static_cast<int64_t>(itemsize(type)));
      hdf5_checked(own, H5Pset_chunk(*settings, chunk.rank(), hdf5_sizes(chunk).data()));
      if (compression_ > 0) {
        hdf5_checked(own, H5Pset_shuffle(*settings));
        hdf5_checked(own, H5Pset_deflate(*settings, compression_));
      }
    }
    const hdf5_handle stored = hdf5_type_of(own, type);
    const hdf5_handle space = hdf5_space_of(own, shape);
    const hdf5_handle made(
        own, H5Dcreate2(*file_, name.c_str(), *stored, *space, *link, *settings, H5P_DEFAULT));
    check_disk();
  }

  void store(const hdf5_dataset& dataset, const chunked_array& array,
             const std::vector<subscript>& subscripts) {
    const dataset_part part = dataset.part_for(array, subscripts);
    // The caller may catch a failure half way, and go on.
    const bool was_whole = std::exchange(is_whole_, false);
    dataset.store(array, part, [&] { check_disk(); });
    is_whole_ = was_whole;
  }

  replacement_file temporary_;
  unsigned compression_;
  std::uint64_t old_size_;
  bool appends_;
  bool is_whole_ = true;
  std::optional<hdf5_file_reader> old_file_;  // Its lock keeps out programs that write in place.
  hdf5_driver driver_;
  hdf5_handle file_;
  std::map<std::string, hdf5_dataset> open_;  // Each keeps the chunks that are half written.
};

}  // namespace devarray::detail
