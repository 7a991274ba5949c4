// Reading and writing sound, as `scipy.io.wavfile` does.
#pragma once

#include <devarray/io/wav/files.hpp>

#include <string>

namespace devarray::inline DEVARRAY_ABI {

/// The options of `wavread`.
struct wavread_options {
  /// Scales integer samples to the range from −1 to 1, for a floating `T`.
  bool normalize = false;
};

/// What `wavread` gives.
template <class T>
struct sound {
  /// Frames a second.
  int rate = 0;
  /// (frames,) for one channel, else (frames, channels).
  device_array<T> data;
};

/// Reads a WAV file: `auto [rate, data] = wavread<float>(path)`. It converts as `da::load` does.
template <class T>
sound<detail::device_type_t<T>> wavread(const std::string& path,
                                        const wavread_options& options = {}) {
  using element = detail::device_type_t<T>;
  auto [rate, data] = detail::load_wav(path, options.normalize, detail::load_target_for<element>());
  return {rate, detail::adopt<element>(std::move(data))};
}

/// Writes (frames,) or (frames, channels) as a WAV file. A failure leaves the old file whole.
template <array_like X>
void wavwrite(const std::string& path, integer rate, const X& data) {
  detail::save_wav(path, rate, detail::in_chunks(data));
}

}  // namespace devarray::inline DEVARRAY_ABI
