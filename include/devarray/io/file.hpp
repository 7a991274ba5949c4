// Reading files, and replacing them so that a failure leaves the old one whole. All the calls to
// the file system are in file.ipp.
#pragma once

#include <devarray/core/error.hpp>
#include <devarray/core/function_ref.hpp>

#include <sys/stat.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace devarray::detail {

struct file_closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using file_handle = std::unique_ptr<std::FILE, file_closer>;

/// Text from a file or a user, made safe and short enough to stand in a message.
std::string excerpt(std::string_view text);

/// How the message about a name that a file lacks ends.
std::string choices_among(const std::vector<std::string>& names);

/// For a call that needs a library whose header was not there to compile with.
[[noreturn]] void fail_without(const std::string& context, const char* package);

/// How a message about a file starts: "load: a.npy".
std::string file_context(std::string_view operation, const std::string& path);

/// `pread`, until all is read or the file ends.
ssize_t read_at(int file, std::uint64_t offset, char* out, std::size_t bytes);

/// `pwrite`, until all is written. False on failure.
bool write_at(int file, std::uint64_t offset, std::string_view bytes);

/// False on failure.
bool resize_file(int file, std::uint64_t bytes);

class input_file {
 public:
  input_file(std::string_view operation, const std::string& path);

  const std::string& context() const { return context_; }

  /// For a library to read through. It stays ours to close.
  std::FILE* stream() const { return file_.get(); }

  std::uint64_t size() const;

  /// Reads `bytes`, or fewer at the end of the file.
  std::size_t read(void* out, std::size_t bytes);

  /// Sets where `read` goes on.
  void seek(std::uint64_t offset);

  /// So many bytes, or fewer at the end of the file. It leaves the position alone.
  std::string bytes_at(std::uint64_t offset, std::size_t count) const;

  /// Reads a line that ends at LF, CRLF or CR, or just after a zero byte, which no text has. It
  /// waits for nothing after the line, and cannot be mixed with `read`. False at the end.
  bool read_line(std::string& line);

 private:
  /// Unlike `fread`, it takes what a pipe holds now.
  bool read_block();

  [[noreturn]] void fail_with_errno() const;

  std::string context_;
  file_handle file_;
  std::string block_;
  std::size_t next_ = 0;
  bool follows_cr_ = false;
};

/// A temporary file beside `path` that takes its place on `commit`, or else is removed.
class replacement_file {
 public:
  replacement_file(std::string_view operation, const std::string& path);
  replacement_file(const replacement_file&) = delete;
  replacement_file& operator=(const replacement_file&) = delete;
  ~replacement_file();

  const std::string& context() const { return context_; }

  /// Where other processes can write the contents, in place.
  const std::string& temporary_path() const { return temporary_; }

  /// For a library to write through. It stays ours to close.
  std::FILE* stream() const { return file_.get(); }

  /// Starts as a copy of the old file, if there is one, and gives its size.
  std::uint64_t copy_old();

  /// Sets where `write` goes on.
  void seek(std::uint64_t offset);

  void write(std::string_view bytes);

  /// Lets a library that wants a file name write the contents instead.
  void write_by_name(function_ref<void(const std::string&)> writer);

  void commit();

  /// Commits after `copy_old`, unless another has changed the old file since: that would be lost.
  bool commit_if_unchanged();

 private:
  void close();
  void rename();

  /// A rename would replace a symbolic link itself. Its target need not exist yet.
  void follow_links();

  /// Keeps what it may of the owner, the group and the permissions.
  void keep_access() const;

  void check(bool succeeded) const;

  std::string context_;
  std::string target_;
  std::string temporary_;
  struct stat old_{};
  bool replaces_ = false;
  file_handle file_;
  file_handle original_;  // Kept open, so that no other file gets its inode.
};

}  // namespace devarray::detail

#if DEVARRAY_HOST_BODIES
#include <devarray/io/file.ipp>
#endif
