// Reading files, and replacing them so that a failure leaves the old one whole. All the calls to
// the file system are here.
#pragma once

#include <devarray/core/error.hpp>
#include <devarray/core/function_ref.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace devarray::detail {

struct file_closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using file_handle = std::unique_ptr<std::FILE, file_closer>;

/// Text from a file or a user, made safe and short enough to stand in a message.
[[gnu::noinline]] inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string result = "\"";
  for (const char c : text.substr(0, longest)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~') {
      result += c;
    } else {
      result += {'\\', 'x', "0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
  }
  return result + (text.size() > longest ? "...\"" : "\"");
}

/// How a message about a file starts: "load: a.npy".
inline std::string file_context(std::string_view operation, const std::string& path) {
  if (path.empty() || path.find('\0') != std::string::npos) {
    fail<io_error>(operation, ": ", excerpt(path), " is not a file name");
  }
  return std::string(operation) + ": " + path;
}

class input_file {
 public:
  input_file(std::string_view operation, const std::string& path)
      : context_(file_context(operation, path)), file_(std::fopen(path.c_str(), "rbe")) {
    if (!file_) fail_with_errno();
  }

  const std::string& context() const { return context_; }

  std::uint64_t size() const {
    struct stat status{};
    if (::fstat(::fileno(file_.get()), &status) != 0) fail_with_errno();
    if (!S_ISREG(status.st_mode)) fail<io_error>(context_, ": not a regular file");
    return static_cast<std::uint64_t>(status.st_size);
  }

  /// Reads `bytes`, or fewer at the end of the file.
  std::size_t read(void* out, std::size_t bytes) {
    const std::size_t got = bytes == 0 ? 0 : std::fread(out, 1, bytes, file_.get());
    if (std::ferror(file_.get()) != 0) fail_with_errno();
    return got;
  }

  /// Reads a line that ends at LF, CRLF or CR, or just after a zero byte, which no text has. It
  /// waits for nothing after the line, and cannot be mixed with `read`. False at the end.
  bool read_line(std::string& line) {
    line.clear();
    while (next_ < block_.size() || read_block()) {
      if (std::exchange(follows_cr_, false) && block_[next_] == '\n') ++next_;
      const std::size_t length = std::strcspn(block_.c_str() + next_, "\r\n");
      line.append(block_, next_, length);
      next_ += length;
      if (next_ == block_.size()) continue;
      if (block_[next_] == '\0') line += '\0';
      follows_cr_ = block_[next_++] == '\r';
      return true;
    }
    return !line.empty();
  }

 private:
  /// Unlike `fread`, it takes what a pipe holds now.
  bool read_block() {
    block_.resize(std::size_t{1} << 16);
    ssize_t got = 0;
    while ((got = ::read(::fileno(file_.get()), block_.data(), block_.size())) < 0) {
      if (errno != EINTR) fail_with_errno();
    }
    block_.resize(static_cast<std::size_t>(got));
    next_ = 0;
    return got > 0;
  }

  [[noreturn]] void fail_with_errno() const {
    fail<io_error>(context_, ": cannot read: ", std::strerror(errno));
  }

  std::string context_;
  file_handle file_;
  std::string block_;
  std::size_t next_ = 0;
  bool follows_cr_ = false;
};

/// A temporary file beside `path` that takes its place on `commit`, or else is removed.
class replacement_file {
 public:
  replacement_file(std::string_view operation, const std::string& path)
      : context_(file_context(operation, path)), target_(path) {
    replaces_ = ::stat(path.c_str(), &old_) == 0;
    if (replaces_) {
      if (!S_ISREG(old_.st_mode)) fail<io_error>(context_, ": cannot write: not a regular file");
      check(::access(path.c_str(), W_OK) == 0);  // A rename would replace a read-only file too.
    } else {
      check(errno == ENOENT);
    }
    follow_links();
    const std::string stem =
        target_.substr(0, target_.rfind('/') + 1) + ".devarray-" + std::to_string(::getpid()) + '-';
    for (int attempt = 0; !file_; ++attempt) {
      temporary_ = stem + std::to_string(attempt);
      file_.reset(std::fopen(temporary_.c_str(), "wbxe"));
      check(file_ || errno == EEXIST);
    }
    keep_access();
  }
  replacement_file(const replacement_file&) = delete;
  replacement_file& operator=(const replacement_file&) = delete;
  ~replacement_file() {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
  }

  const std::string& context() const { return context_; }

  /// Where other processes can write the contents, in place.
  const std::string& temporary_path() const { return temporary_; }

  void write(std::string_view bytes) {
    check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
  }

  /// Lets a library that wants a file name write the contents instead.
  void write_by_name(function_ref<void(const std::string&)> writer) {
    writer(temporary_);
    file_.reset(std::fopen(temporary_.c_str(), "abe"));
    check(file_ != nullptr);
    keep_access();
  }

  void commit() {
    check(std::fflush(file_.get()) == 0 && ::fsync(::fileno(file_.get())) == 0);
    check(std::fclose(file_.release()) == 0);
    check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
    temporary_.clear();
  }

 private:
  /// A rename would replace a symbolic link itself. Its target need not exist yet.
  void follow_links() {
    constexpr int most_links = 40;  // Linux's limit, which `stat` has already checked.
    std::string link(PATH_MAX, '\0');
    for (int followed = 0; followed < most_links; ++followed) {
      const ssize_t length = ::readlink(target_.c_str(), link.data(), link.size());
      if (length <= 0) return;
      target_.resize(link[0] == '/' ? 0 : target_.rfind('/') + 1);
      target_.append(link, 0, static_cast<std::size_t>(length));
    }
  }

  /// Keeps what it may of the owner, the group and the permissions.
  void keep_access() const {
    if (!replaces_) return;
    const int file = ::fileno(file_.get());
    [[maybe_unused]] const bool keeps_group =
        ::fchown(file, old_.st_uid, old_.st_gid) == 0 ||
        ::fchown(file, static_cast<uid_t>(-1), old_.st_gid) == 0;
    static_cast<void>(::fchmod(file, old_.st_mode & ACCESSPERMS));
  }

  void check(bool succeeded) const {
    if (!succeeded) fail<io_error>(context_, ": cannot write: ", std::strerror(errno));
  }

  std::string context_;
  std::string target_;
  std::string temporary_;
  struct stat old_{};
  bool replaces_ = false;
  file_handle file_;
};

}  // namespace devarray::detail
