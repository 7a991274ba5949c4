// The bodies of file.hpp.
#pragma once

#include <devarray/io/file.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <tuple>
#include <utility>

namespace devarray::detail {

DEVARRAY_COLD std::string excerpt(std::string_view text) {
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

DEVARRAY_COLD std::string choices_among(const std::vector<std::string>& names) {
  constexpr std::size_t most = 10;
  std::string text = names.empty() ? "; it has none" : "; it has ";
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
    text += (i > 0 ? ", " : "") + excerpt(names[i]);
  }
  return names.size() > most ? text + ", ..." : text;
}

DEVARRAY_INLINE void fail_without(const std::string& context, const char* package) {
  fail<io_error>(context, ": devarray was compiled without the library for this: install ", package,
                 ", and build again from scratch");
}

DEVARRAY_INLINE std::string file_context(std::string_view operation, const std::string& path) {
  if (path.empty() || path.find('\0') != std::string::npos) {
    fail<io_error>(operation, ": ", excerpt(path), " is not a file name");
  }
  return std::string(operation) + ": " + path;
}

DEVARRAY_INLINE ssize_t read_at(int file, std::uint64_t offset, char* out, std::size_t bytes) {
  std::size_t done = 0;
  while (done < bytes) {
    const ssize_t got = ::pread(file, out + done, bytes - done, static_cast<off_t>(offset + done));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) return -1;
    if (got > 0) done += static_cast<std::size_t>(got);
  }
  return static_cast<ssize_t>(done);
}

DEVARRAY_INLINE bool write_at(int file, std::uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t put = ::pwrite(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (put < 0 && errno != EINTR) return false;
    if (put < 0) continue;
    offset += static_cast<std::size_t>(put);
    bytes.remove_prefix(static_cast<std::size_t>(put));
  }
  return true;
}

DEVARRAY_INLINE bool resize_file(int file, std::uint64_t bytes) {
  return ::ftruncate(file, static_cast<off_t>(bytes)) == 0;
}

DEVARRAY_INLINE input_file::input_file(std::string_view operation, const std::string& path)
    : context_(file_context(operation, path)), file_(std::fopen(path.c_str(), "rbe")) {
  if (!file_) fail_with_errno();
}

DEVARRAY_INLINE std::uint64_t input_file::size() const {
  struct stat status{};
  if (::fstat(::fileno(file_.get()), &status) != 0) fail_with_errno();
  if (!S_ISREG(status.st_mode)) fail<io_error>(context_, ": not a regular file");
  return static_cast<std::uint64_t>(status.st_size);
}

DEVARRAY_INLINE std::size_t input_file::read(void* out, std::size_t bytes) {
  const std::size_t got = bytes == 0 ? 0 : std::fread(out, 1, bytes, file_.get());
  if (std::ferror(file_.get()) != 0) fail_with_errno();
  return got;
}

DEVARRAY_INLINE void input_file::seek(std::uint64_t offset) {
  if (::fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) != 0) fail_with_errno();
}

DEVARRAY_INLINE std::string input_file::bytes_at(std::uint64_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  const ssize_t got = read_at(::fileno(file_.get()), offset, bytes.data(), count);
  if (got < 0) fail_with_errno();
  bytes.resize(static_cast<std::size_t>(got));
  return bytes;
}

DEVARRAY_INLINE bool input_file::read_line(std::string& line) {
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

DEVARRAY_INLINE bool input_file::read_block() {
  block_.resize(std::size_t{1} << 16);
  ssize_t got = 0;
  while ((got = ::read(::fileno(file_.get()), block_.data(), block_.size())) < 0) {
    if (errno != EINTR) fail_with_errno();
  }
  block_.resize(static_cast<std::size_t>(got));
  next_ = 0;
  return got > 0;
}

DEVARRAY_INLINE void input_file::fail_with_errno() const {
  fail<io_error>(context_, ": cannot read: ", std::strerror(errno));
}

DEVARRAY_INLINE replacement_file::replacement_file(std::string_view operation,
                                                   const std::string& path)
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
    file_.reset(std::fopen(temporary_.c_str(), "w+bxe"));
    check(file_ || errno == EEXIST);
  }
  keep_access();
}

DEVARRAY_INLINE replacement_file::~replacement_file() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

DEVARRAY_INLINE std::uint64_t replacement_file::copy_old() {
  original_.reset(std::fopen(target_.c_str(), "rbe"));
  check(original_ || errno == ENOENT);
  replaces_ = original_ != nullptr;
  if (!replaces_) return 0;
  check(::fstat(::fileno(original_.get()), &old_) == 0);
  keep_access();
  for (off_t done = 0; done < old_.st_size;) {
    const ssize_t copied = ::sendfile(::fileno(file_.get()), ::fileno(original_.get()), &done,
                                      static_cast<std::size_t>(old_.st_size - done));
    check(copied >= 0 || errno == EINTR);
    if (copied == 0) break;
  }
  return static_cast<std::uint64_t>(old_.st_size);
}

DEVARRAY_INLINE void replacement_file::seek(std::uint64_t offset) {
  check(::fseeko(file_.get(), static_cast<off_t>(offset), SEEK_SET) == 0);
}

DEVARRAY_INLINE void replacement_file::write(std::string_view bytes) {
  check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
}

DEVARRAY_INLINE void replacement_file::write_by_name(
    function_ref<void(const std::string&)> writer) {
  writer(temporary_);
  file_.reset(std::fopen(temporary_.c_str(), "abe"));
  check(file_ != nullptr);
  keep_access();
}

DEVARRAY_INLINE void replacement_file::commit() {
  close();
  rename();
}

DEVARRAY_INLINE bool replacement_file::commit_if_unchanged() {
  close();
  // Others who do this wait until the rename. Some network file systems have no such lock.
  const std::string folder = target_.substr(0, target_.rfind('/') + 1) + '.';
  const file_handle lock(std::fopen(folder.c_str(), "re"));
  while (lock && ::flock(::fileno(lock.get()), LOCK_EX) != 0 && errno == EINTR) {
  }
  struct stat now{};
  if ((::stat(target_.c_str(), &now) == 0) != replaces_) return false;
  const auto version = [](const struct stat& of) {
    return std::tuple(of.st_ino, of.st_size, of.st_mtim.tv_sec, of.st_mtim.tv_nsec);
  };
  if (replaces_ && version(now) != version(old_)) return false;
  rename();
  return true;
}

DEVARRAY_INLINE void replacement_file::close() {
  check(std::fflush(file_.get()) == 0 && ::fsync(::fileno(file_.get())) == 0);
  check(std::fclose(file_.release()) == 0);
}

DEVARRAY_INLINE void replacement_file::rename() {
  check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

DEVARRAY_INLINE void replacement_file::follow_links() {
  constexpr int most_links = 40;  // Linux's limit, which `stat` has already checked.
  std::string link(PATH_MAX, '\0');
  for (int followed = 0; followed < most_links; ++followed) {
    const ssize_t length = ::readlink(target_.c_str(), link.data(), link.size());
    if (length <= 0) return;
    target_.resize(link[0] == '/' ? 0 : target_.rfind('/') + 1);
    target_.append(link, 0, static_cast<std::size_t>(length));
  }
}

DEVARRAY_INLINE void replacement_file::keep_access() const {
  if (!replaces_) return;
  const int file = ::fileno(file_.get());
  [[maybe_unused]] const bool keeps_group =
      ::fchown(file, old_.st_uid, old_.st_gid) == 0 ||
      ::fchown(file, static_cast<uid_t>(-1), old_.st_gid) == 0;
  static_cast<void>(::fchmod(file, old_.st_mode & ACCESSPERMS));
}

DEVARRAY_INLINE void replacement_file::check(bool succeeded) const {
  if (!succeeded) fail<io_error>(context_, ": cannot write: ", std::strerror(errno));
}

}  // namespace devarray::detail
