// Reading files, and replacing them so that a failure leaves the old one whole.
#pragma once

#include <devarray/core/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>

namespace devarray::detail {

struct file_closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using file_handle = std::unique_ptr<std::FILE, file_closer>;

/// Text from a file or a user, made safe and short enough to stand in a message.
inline std::string excerpt(std::string_view text) {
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

  std::string read_rest() {
    std::string text;
    std::string block(std::size_t{1} << 16, '\0');
    while (std::feof(file_.get()) == 0) text.append(block, 0, read(block.data(), block.size()));
    return text;
  }

 private:
  [[noreturn]] void fail_with_errno() const {
    fail<io_error>(context_, ": cannot read: ", std::strerror(errno));
  }

  std::string context_;
  file_handle file_;
};

/// A temporary file beside `path` that takes its place on `commit`, or else is removed.
class replacement_file {
 public:
  replacement_file(std::string_view operation, const std::string& path)
      : context_(file_context(operation, path)), target_(path) {
    replaces_ = ::stat(path.c_str(), &old_) == 0;
    if (replaces_) {
      if (!S_ISREG(old_.st_mode)) fail<io_error>(context_, ": cannot write: not a regular file");
      // A rename would pass over a read-only file's protection, and replace a link itself.
      check(::access(path.c_str(), W_OK) == 0);
      const std::unique_ptr<char, void (*)(void*)> real(::realpath(path.c_str(), nullptr),
                                                        std::free);
      check(real != nullptr);
      target_ = real.get();
    }
    const std::string stem =
        target_.substr(0, target_.rfind('/') + 1) + ".devarray-" + std::to_string(::getpid()) + '-';
    for (int attempt = 0; !file_; ++attempt) {
      temporary_ = stem + std::to_string(attempt);
      file_.reset(std::fopen(temporary_.c_str(), "wbxe"));
      check(file_ || errno == EEXIST);
    }
    // Some file systems have no permissions to keep.
    if (replaces_) static_cast<void>(::fchmod(::fileno(file_.get()), old_.st_mode & ACCESSPERMS));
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
  template <class Writer>
  void write_by_name(const Writer& writer) {
    writer(temporary_);
    file_.reset(std::fopen(temporary_.c_str(), "abe"));
    check(file_ != nullptr);
  }

  void commit() {
    check(std::fflush(file_.get()) == 0 && ::fsync(::fileno(file_.get())) == 0);
    check(std::fclose(file_.release()) == 0);
    check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
    temporary_.clear();
  }

 private:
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
