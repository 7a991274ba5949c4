// ZIP archives through libzip, streamed in both directions.
#pragma once

#include <devarray/io/file.hpp>
#include <devarray/io/npy_format.hpp>
#include <devarray/io/npz_archive.hpp>

#include <zip.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace devarray::detail {

struct zip_closer {
  void operator()(zip_t* archive) const { zip_discard(archive); }
  void operator()(zip_file_t* member) const { zip_fclose(member); }
};
using zip_handle = std::unique_ptr<zip_t, zip_closer>;

inline zip_handle open_zip(const std::string& context, const std::string& path, int flags) {
  int code = 0;
  zip_handle archive(zip_open(path.c_str(), flags, &code));
  if (archive) return archive;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  fail<io_error>(context, ": ", cause);
}

/// Reads one member, and checks that it is as long as the archive says and has its checksum.
class zip_member_reader {
 public:
  zip_member_reader(std::string context, zip_t* archive, const zip_stat_t& member)
      : context_(std::move(context)), member_(zip_fopen_index(archive, member.index, 0)) {
    if (!member_) fail<io_error>(context_, ": ", zip_strerror(archive));
  }

  std::size_t read(void* out, std::size_t bytes) {
    const zip_int64_t got = zip_fread(member_.get(), out, bytes);
    if (got < 0) fail<io_error>(context_, ": ", zip_file_strerror(member_.get()));
    return static_cast<std::size_t>(got);
  }

  /// libzip compares the checksum on the read that meets the end.
  void finish(std::uint64_t unread) {
    char extra = 0;
    if (unread > 0) fail<io_error>(context_, ": the member is longer than its header says");
    if (read(&extra, 1) > 0) fail<io_error>(context_, ": the member inflates past its stated size");
  }

 private:
  std::string context_;
  std::unique_ptr<zip_file_t, zip_closer> member_;
};

class zip_reader final : public npz_archive {
 public:
  explicit zip_reader(const std::string& path)
      : context_(file_context("load_npz", path)),
        file_size_(input_file("load_npz", path).size()),
        archive_(open_zip(context_, path, ZIP_RDONLY)) {
    const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(archive_.get(), 0));
    for (zip_uint64_t index = 0; index < count; ++index) {
      std::string name = describe(index).name;
      if (name.ends_with(npy_suffix)) name.resize(name.size() - npy_suffix.size());
      names_.push_back(std::move(name));
    }
  }

  const std::vector<std::string>& names() const override { return names_; }

  region load(const std::string& name, const load_target& target) const override {
    const auto found = std::find(names_.begin(), names_.end(), name);
    if (found == names_.end())
      fail<io_error>(context_, ": no array ", excerpt(name), choices_among(names_));
    if (std::find(found + 1, names_.end(), name) != names_.end()) {
      fail<io_error>(context_, ": more than one array is named ", excerpt(name));
    }
    const zip_stat_t member = describe(static_cast<zip_uint64_t>(found - names_.begin()));
    const std::string context = context_ + ", array " + excerpt(name);
    check_stated_size(context, member);
    zip_member_reader source(context, archive_.get(), member);
    byte_reader in(context, member.size, source);
    region array = read_npy_array(in, read_npy_header(in), target);
    source.finish(in.remaining());
    return array;
  }

 private:
  zip_stat_t describe(zip_uint64_t index) const {
    zip_stat_t member;
    if (zip_stat_index(archive_.get(), index, 0, &member) != 0) {
      fail<io_error>(context_, ": ", zip_strerror(archive_.get()));
    }
    return member;
  }

  void check_stated_size(const std::string& context, const zip_stat_t& member) const {
    if (member.comp_method != ZIP_CM_STORE && member.comp_method != ZIP_CM_DEFLATE) {
      fail<io_error>(context, ": compression method ", member.comp_method, " is not NumPy's");
    }
    const zip_uint64_t held = std::min<zip_uint64_t>(member.comp_size, file_size_);
    if (member.size > held * (member.comp_method == ZIP_CM_STORE ? 1 : best_deflate_ratio)) {
      fail<io_error>(context, ": the archive states ", member.size, " bytes, more than its ", held,
                     " can hold");
    }
  }

  std::string context_;
  std::uint64_t file_size_;
  zip_handle archive_;
  std::vector<std::string> names_;
};

/// Hands libzip the bytes of one member as it asks for them.
struct zip_member_source {
  npy_writer writer;
  std::string_view pending = {};
  std::exception_ptr failure = nullptr;  // Kept here, since it must not unwind through C.

  std::size_t read(char* out, std::size_t bytes) {
    if (pending.empty()) pending = writer.next();
    const std::size_t count = pending.copy(out, bytes);
    pending.remove_prefix(count);
    return count;
  }

  static zip_int64_t serve(void* state, void* data, zip_uint64_t bytes, zip_source_cmd_t command) {
    auto& self = *static_cast<zip_member_source*>(state);
    switch (command) {
      case ZIP_SOURCE_READ:
        try {
          return static_cast<zip_int64_t>(self.read(static_cast<char*>(data), bytes));
        } catch (...) {
          self.failure = std::current_exception();
          return -1;
        }
      case ZIP_SOURCE_STAT: {
        auto* const member = static_cast<zip_stat_t*>(data);
        zip_stat_init(member);
        member->size = self.writer.size();
        member->valid = ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      }
      case ZIP_SOURCE_ERROR: {
        zip_error_t error;
        zip_error_init_with_code(&error, ZIP_ER_INTERNAL);
        return zip_error_to_data(&error, data, bytes);
      }
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_READABLE;
      default:
        return 0;
    }
  }
};

inline void write_zip_members(const std::string& context, const std::string& path,
                              const std::vector<std::string>& names,
                              std::vector<zip_member_source>& sources, bool compress) {
  constexpr zip_uint32_t numpy_deflate_level = 6;
  zip_handle archive = open_zip(context, path, ZIP_CREATE | ZIP_TRUNCATE);
  const auto check = [&](bool succeeded) {
    if (succeeded) return;
    for (const zip_member_source& source : sources) {
      if (source.failure) std::rethrow_exception(source.failure);
    }
    fail<io_error>(context, ": cannot write: ", zip_strerror(archive.get()));
  };
  for (std::size_t i = 0; i < names.size(); ++i) {
    zip_source_t* source =
        zip_source_function(archive.get(), zip_member_source::serve, &sources[i]);
    check(source != nullptr);
    const std::string member = names[i] + std::string(npy_suffix);
    const bool added = zip_file_add(archive.get(), member.c_str(), source, ZIP_FL_ENC_UTF_8) >= 0;
    if (!added) zip_source_free(source);
    if (!added && zip_error_code_zip(zip_get_error(archive.get())) == ZIP_ER_INVAL) {
      fail<value_error>(context, ": the name ", excerpt(names[i]), " is not valid UTF-8");
    }
    check(added);
    check(zip_set_file_compression(archive.get(), i, compress ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                   numpy_deflate_level) == 0);
  }
  check(zip_close(archive.get()) == 0);
  [[maybe_unused]] const zip_t* const freed_by_close = archive.release();
}

inline void write_zip(replacement_file& file, const std::vector<std::string>& names,
                      std::vector<zip_member_source>& sources, bool compress) {
  if (names.empty()) {
    // libzip deletes an archive with no members. Such a file is only its end record.
    file.write(std::string("PK\x05\x06").append(18, '\0'));
  } else {
    file.write_by_name([&](const std::string& path) {
      write_zip_members(file.context(), path, names, sources, compress);
    });
  }
  file.commit();
}

}  // namespace devarray::detail
