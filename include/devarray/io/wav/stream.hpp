// libsndfile's state for one file. We read and write for it, since it overlooks failures in
// closing.
#pragma once

#include <devarray/io/file.hpp>

#include <sndfile.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>

namespace devarray::detail {

/// libsndfile keeps the error of opening in one place for all threads.
DEVARRAY_PER_PROCESS inline std::mutex sndfile_mutex;

class sound_stream {
 public:
  sound_stream(const std::string& context, std::FILE* file, std::uint64_t size, int mode,
               SF_INFO& format)
      : context_(context + (mode == SFM_READ ? ": cannot read: " : ": cannot write: ")),
        descriptor_(::fileno(file)),
        size_(static_cast<sf_count_t>(size)) {
    SF_VIRTUAL_IO calls{[](void* state) { return of(state).size_; }, seek, read, write,
                        [](void* state) { return of(state).position_; }};
    const std::scoped_lock lock(sndfile_mutex);
    sound_.reset(sf_open_virtual(&calls, mode, &format, this));
    check(sound_ != nullptr);
  }
  sound_stream(const sound_stream&) = delete;
  sound_stream& operator=(const sound_stream&) = delete;
  ~sound_stream() = default;

  SNDFILE* operator*() const { return sound_.get(); }

  void check(bool succeeded) const {
    if (failure_ != 0) fail<io_error>(context_, std::strerror(failure_));
    if (succeeded) return;
    fail<io_error>(context_, sf_error(**this) != 0 ? sf_strerror(**this) : "the file is cut short");
  }

  /// Writes the lengths into the header.
  void close() {
    sound_.reset();
    check(true);
  }

 private:
  static sound_stream& of(void* state) { return *static_cast<sound_stream*>(state); }

  static sf_count_t seek(sf_count_t offset, int whence, void* state) {
    sound_stream& self = of(state);
    const sf_count_t base = whence == SEEK_SET   ? 0
                            : whence == SEEK_CUR ? self.position_
                                                 : self.size_;
    if (__builtin_add_overflow(base, offset, &offset) || offset < 0) return -1;
    return self.position_ = offset;
  }

  static sf_count_t read(void* out, sf_count_t count, void* state) {
    sound_stream& self = of(state);
    if (self.position_ >= self.size_) return 0;
    return self.advance(read_at(self.descriptor_, static_cast<std::uint64_t>(self.position_),
                                static_cast<char*>(out), static_cast<std::size_t>(count)));
  }

  static sf_count_t write(const void* bytes, sf_count_t count, void* state) {
    sound_stream& self = of(state);
    const std::string_view text(static_cast<const char*>(bytes), static_cast<std::size_t>(count));
    const auto at = static_cast<std::uint64_t>(self.position_);
    return self.advance(write_at(self.descriptor_, at, text) ? count : -1);
  }

  sf_count_t advance(sf_count_t count) {
    if (count < 0) {
      failure_ = errno;
      return 0;
    }
    position_ += count;
    size_ = std::max(size_, position_);
    return count;
  }

  std::string context_;
  int descriptor_;
  sf_count_t size_;
  sf_count_t position_ = 0;
  int failure_ = 0;
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sound_{nullptr, sf_close};
};

}  // namespace devarray::detail
