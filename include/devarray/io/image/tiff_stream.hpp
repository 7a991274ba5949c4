// libtiff's state for one file, whose errors become exceptions and are never printed.
#pragma once

#include <devarray/core/error.hpp>

#include <tiffio.h>

#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace devarray::detail {

class tiff_stream {
 public:
  tiff_stream(std::string context, std::FILE* file, const char* mode)
      : context_(std::move(context)), writes_(mode[0] == 'w') {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (!options) fail<out_of_memory>(context_, ": cannot start libtiff");
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note_warning, this);
    tiff_ = TIFFFdOpenExt(::fileno(file), "TIFF", mode, options.get());
    check(tiff_ != nullptr);
  }
  tiff_stream(const tiff_stream&) = delete;
  tiff_stream& operator=(const tiff_stream&) = delete;
  ~tiff_stream() { TIFFCleanup(tiff_); }  // Unlike TIFFClose, it leaves the file open.

  TIFF* operator*() const { return tiff_; }
  const std::string& context() const { return context_; }

  /// Throws the first error since the last check. One that libtiff got over is forgotten.
  void check(bool succeeded) {
    if (!succeeded) {
      const bool is_disk = writes_ && (error_number_ == ENOSPC || error_number_ == EDQUOT ||
                                       error_number_ == EFBIG || error_number_ == EIO);
      fail<io_error>(context_, writes_ ? ": cannot write: " : ": cannot read: ",
                     is_disk          ? std::strerror(error_number_)
                     : cause_[0] != 0 ? +cause_
                                      : "the file is damaged");
    }
    cause_[0] = 0;
  }

  /// The fax and JPEG decoders make up what is damaged, and only warn. So here a warning fails.
  void decode(std::uint32_t block, char* out, tmsize_t bytes) {
    is_decoding_ = true;
    const tmsize_t got = TIFFIsTiled(tiff_) != 0 ? TIFFReadEncodedTile(tiff_, block, out, bytes)
                                                 : TIFFReadEncodedStrip(tiff_, block, out, bytes);
    is_decoding_ = false;
    check(got == bytes && cause_[0] == 0);
  }

  /// A tag's value, or else the one that the format implies, or else `value`.
  template <class T>
  T tag(std::uint32_t name, T value = {}) const {
    TIFFGetFieldDefaulted(tiff_, name, &value);
    return value;
  }

  template <class... Values>
  void set(std::uint32_t name, Values... values) {
    check(TIFFSetField(tiff_, name, values...) != 0);
  }

 private:
  [[gnu::format(printf, 4, 0)]] static int note_error(TIFF* /*tiff*/, void* state,
                                                      const char* /*module*/, const char* format,
                                                      va_list values) {
    auto& self = *static_cast<tiff_stream*>(state);
    if (self.cause_[0] == 0) {
      self.error_number_ = errno;
      std::vsnprintf(self.cause_, sizeof self.cause_, format, values);
    }
    return 1;  // Keeps it from the handler that prints.
  }

  [[gnu::format(printf, 4, 0)]] static int note_warning(TIFF* tiff, void* state, const char* module,
                                                        const char* format, va_list values) {
    if (!static_cast<tiff_stream*>(state)->is_decoding_) return 1;
    for (const char* harmless : {"Old-style LZW", "JPEG strip size exceeds", "The JPEG strip/tile",
                                 "Deprecated and troublesome"}) {
      if (std::string_view(format).starts_with(harmless)) return 1;
    }
    return note_error(tiff, state, module, format, values);
  }

  std::string context_;
  bool writes_;
  bool is_decoding_ = false;
  int error_number_ = 0;
  char cause_[200] = "";
  TIFF* tiff_ = nullptr;
};

}  // namespace devarray::detail
