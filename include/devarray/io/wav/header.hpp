// Checks that a WAV file holds what it states. libsndfile would give what is left of it in silence.
#pragma once

#include <devarray/io/file.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>

namespace devarray::detail {

inline void check_wav_header(const input_file& file) {
  const std::uint64_t size = file.size();
  const std::string form = file.bytes_at(0, 4);
  if ((form != "RIFF" && form != "RIFX" && form != "RF64") || file.bytes_at(8, 4) != "WAVE")
    fail<io_error>(file.context(), ": not a WAV file");
  const auto number_at = [&](std::uint64_t at, std::size_t count) {
    std::string bytes = file.bytes_at(at, count);
    if (bytes.size() < count) fail<io_error>(file.context(), ": the file is cut short");
    if (form == "RIFX") std::reverse(bytes.begin(), bytes.end());
    std::uint64_t value = 0;
    std::memcpy(&value, bytes.data(), count);
    return value;
  };

  // A chunk has a name, a length, and contents that are padded to an even length.
  std::uint64_t at = 12;
  std::uint64_t stated = number_at(at + 4, 4);
  for (std::string name; (name = file.bytes_at(at, 4)) != "data"; stated = number_at(at + 4, 4)) {
    constexpr std::uint64_t mp3 = 0x55;  // Its decoder prints.
    if (name == "fmt " && number_at(at + 8, 2) == mp3)
      fail<io_error>(file.context(), ": it holds MP3: convert it to PCM");
    at += 8 + stated + (stated % 2);
  }
  const std::uint64_t held = size - at - 8;
  // ffmpeg, SoX and arecord write these into a pipe, since they cannot know the length.
  const bool is_unknown = stated == 0xffffffff || (stated > 0x7fff0000 && stated <= 0x80000000);
  if (form == "RF64") stated = number_at(28, 8);
  if (stated > held && (form == "RF64" || !is_unknown)) {
    fail<io_error>(file.context(), ": the file is shorter than its header says: it states ", stated,
                   " bytes of samples, and ", held, " are there");
  }
  if (stated == 0 && held > 0 && (form == "RF64" || number_at(4, 4) + 8 != size)) {
    fail<io_error>(file.context(), ": its header was never finished, and states no samples: ",
                   "fromfile reads them with .offset = ", at + 8);
  }
}

}  // namespace devarray::detail
