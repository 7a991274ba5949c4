// One open dataset, which is read or written a block at a time.
#pragma once

#include <devarray/io/file.hpp>
#include <devarray/io/hdf5/blocks.hpp>
#include <devarray/io/hdf5/lzf.hpp>
#include <devarray/io/hdf5/types.hpp>
#include <devarray/io/loading.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

namespace devarray::detail {

inline std::array<hsize_t, max_rank> hdf5_sizes(const dims& sizes) {
  std::array<hsize_t, max_rank> result{};
  std::copy(sizes.begin(), sizes.end(), result.begin());
  return result;
}

inline hdf5_handle hdf5_space_of(const std::string& context, const dims& shape) {
  return {context, shape.empty()
                       ? H5Screate(H5S_SCALAR)
                       : H5Screate_simple(shape.rank(), hdf5_sizes(shape).data(), nullptr)};
}

/// False if there is no dataset of this name that HDF5 can open.
inline hdf5_handle find_dataset(hid_t file, const std::string& name) {
  if (name.find('\0') != std::string::npos) return {};
  return hdf5_handle(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
}

/// Also true of one that is damaged, or too new for this HDF5 to open.
inline bool is_dataset(hid_t file, const std::string& name) {
  return name.find('\0') == std::string::npos &&
         H5Oexists_by_name(file, name.c_str(), H5P_DEFAULT) > 0 &&
         !hdf5_handle(H5Gopen2(file, name.c_str(), H5P_DEFAULT)) &&
         !hdf5_handle(H5Topen2(file, name.c_str(), H5P_DEFAULT));
}

inline std::vector<std::string> dataset_names(const std::string& context, hid_t file) {
  std::vector<std::string> names;
  const auto note = [](hid_t root, const char* name, const H5L_info_t* /*link*/, void* list) {
    try {
      if (is_dataset(root, name)) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      return herr_t{0};
    } catch (const std::bad_alloc&) {
      return herr_t{-1};
    }
  };
  hdf5_checked(context, H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, note, &names));
  return names;
}

class hdf5_dataset {
 public:
  hdf5_dataset(const std::string& file_context, hid_t file, const std::string& name)
      : context_(file_context + ", dataset " + excerpt(name)), dataset_(find_dataset(file, name)) {
    if (!dataset_) refuse_name(file_context, file, name);
    space_ = {context_, H5Dget_space(*dataset_)};
    settings_ = {context_, H5Dget_create_plist(*dataset_)};
    const int rank = hdf5_checked(context_, H5Sget_simple_extent_ndims(*space_));
    if (rank > max_rank) fail<io_error>(context_, ": the array has more than ", max_rank, " axes");
    std::array<hsize_t, max_rank> sizes{};
    hdf5_checked(context_, H5Sget_simple_extent_dims(*space_, sizes.data(), nullptr));
    shape_ = std::span(sizes).first(static_cast<std::size_t>(rank));
    if (H5Sget_simple_extent_type(*space_) == H5S_NULL) shape_ = {0};
    check_stored_shape(context_, shape_);
    sizes.fill(1);
    if (is_chunked()) hdf5_checked(context_, H5Pget_chunk(*settings_, rank, sizes.data()));
    chunk_ = std::span(sizes).first(shape_.size());
  }

  const dims& shape() const { return shape_; }

  hdf5_element element() const { return hdf5_element_of(context_, *stored_type()); }

  region load(const std::vector<subscript>& subscripts, const load_target& target) const {
    const hdf5_element stored = element();
    const dataset_part part(context_, shape_, subscripts);
    check_storage();
    check_size(product(part.shape()));
    array_loader loader(context_, stored.type, part.shape(), target);
    std::string bytes;
    const auto read = [&](const hyperslab& block, const std::vector<subscript>& in_array) {
      // HDF5 may leave alone what was never written.
      bytes.assign(static_cast<std::size_t>(product(block.count)) * itemsize(stored.type), '\0');
      const hdf5_handle packed = select(block);
      hdf5_checked(context_, H5Dread(*dataset_, *stored.in_memory, *packed, *space_, H5P_DEFAULT,
                                     bytes.data()));
      if (stored.type.kind == kind::boolean) make_valid_bools(bytes.data(), bytes.size());
      loader.put(subscripted(loader.array().elements, in_array), bytes.data());
    };
    part.for_each_block(chunk_, file_chunk_bytes / loader.widest_item(), read);
    return loader.array();
  }

  /// The part that `store` would write, if it can take the array.
  dataset_part part_for(const chunked_array& array,
                        const std::vector<subscript>& subscripts) const {
    if (const dtype stored = element().type; array.type != stored) {
      fail<value_error>(context_, ": cannot write ", dtype_name(array.type), " into ",
                        dtype_name(stored), ": convert with astype");
    }
    const dataset_part part(context_, shape_, subscripts);
    if (array.shape != part.shape()) {
      fail<shape_error>(context_, ": cannot write shape ", array.shape, " into ", part.shape());
    }
    check_storage();
    return part;
  }

  void store(const chunked_array& array, const dataset_part& part,
             function_ref<void()> after_each_block) const {
    const hdf5_element stored = element();
    std::string bytes;
    const auto write = [&](const hyperslab& block, const std::vector<subscript>& in_array) {
      array.download_part(in_array, bytes);
      const hdf5_handle packed = select(block);
      const herr_t status =
          H5Dwrite(*dataset_, *stored.in_memory, *packed, *space_, H5P_DEFAULT, bytes.data());
      after_each_block();
      hdf5_checked(context_, status);
    };
    part.for_each_block(chunk_, file_chunk_bytes / static_cast<int64_t>(itemsize(array.type)),
                        write);
  }

  /// Writes the chunks that HDF5 has kept back. Closing would hide a filter's failure.
  void flush() const { hdf5_checked(context_, H5Dflush(*dataset_)); }

 private:
  [[noreturn]] void refuse_name(const std::string& file_context, hid_t file,
                                const std::string& name) const {
    const std::string cause = hdf5_cause();
    const bool is_linked = name.find('\0') == std::string::npos && name != "/" &&
                           H5Lexists(file, name.c_str(), H5P_DEFAULT) > 0;
    if (is_linked && !hdf5_handle(H5Gopen2(file, name.c_str(), H5P_DEFAULT)))
      fail<io_error>(context_, ": HDF5 reports: ", cause);
    fail<io_error>(file_context, ": no dataset ", excerpt(name),
                   choices_among(dataset_names(file_context, file)));
  }

  hdf5_handle stored_type() const { return {context_, H5Dget_type(*dataset_)}; }
  bool is_chunked() const { return H5Pget_layout(*settings_) == H5D_CHUNKED; }

  /// Selects a block in the dataset's space, and gives that of its elements alone.
  hdf5_handle select(const hyperslab& block) const {
    if (!shape_.empty()) {
      hdf5_checked(context_,
                   H5Sselect_hyperslab(*space_, H5S_SELECT_SET, hdf5_sizes(block.first).data(),
                                       hdf5_sizes(block.step).data(),
                                       hdf5_sizes(block.count).data(), nullptr));
    }
    return hdf5_space_of(context_, block.count);
  }

  void check_storage() const {
    // HDF5 would give zeros for whatever those files lack.
    if (H5Pget_layout(*settings_) == H5D_VIRTUAL || H5Pget_external_count(*settings_) > 0) {
      fail<io_error>(context_, ": its values are in other files (it is virtual or external): load ",
                     "those, or copy them into one");
    }
    for (int i = 0; i < H5Pget_nfilters(*settings_); ++i) {
      char name[41] = "";
      const H5Z_filter_t filter = H5Pget_filter2(*settings_, static_cast<unsigned>(i), nullptr,
                                                 nullptr, nullptr, sizeof name, name, nullptr);
      if (filter == lzf_filter) register_lzf();
      if (H5Zfilter_avail(filter) > 0) continue;
      fail<io_error>(context_, ": HDF5 lacks filter ", filter, ", ", excerpt(name),
                     ": install its plugin, or set HDF5_PLUGIN_PATH");
    }
  }

  /// Elements that were never written have a fill value. That may be a little of a large array.
  void check_size(int64_t wanted) const {
    constexpr int64_t always_allowed = int64_t{1} << 24;
    constexpr hsize_t most_unwritten = 1000;  // For each element that was written.
    hsize_t held = 0;
    if (!is_chunked()) {
      held = H5Dget_storage_size(*dataset_) / std::max<hsize_t>(H5Tget_size(*stored_type()), 1);
    } else if (wanted > always_allowed) {
      hdf5_checked(context_, H5Dget_num_chunks(*dataset_, *space_, &held));
      held *= static_cast<hsize_t>(product(chunk_));
    }
    if (!is_chunked() && held > 0 && held < static_cast<hsize_t>(product(shape_))) {
      fail<io_error>(context_, ": the shape is ", shape_, ", but the file holds only ", held,
                     " elements");
    }
    if (wanted > always_allowed && held < static_cast<hsize_t>(wanted) / most_unwritten) {
      fail<io_error>(context_, ": ", wanted, " elements were asked for, but the file holds only ",
                     held, ": the rest was never written, so load a smaller slice");
    }
  }

  std::string context_;
  hdf5_handle dataset_;
  hdf5_handle space_;
  hdf5_handle settings_;
  dims shape_;
  dims chunk_;  // Ones if it has no chunks.
};

}  // namespace devarray::detail
