// The bodies of files.hpp.
#pragma once

#include <devarray/io/file.hpp>
#include <devarray/io/wav/files.hpp>

#if __has_include(<sndfile.h>)

#include <devarray/io/wav/header.hpp>
#include <devarray/io/wav/stream.hpp>

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace devarray::detail {

/// SciPy's types. Compressed samples are decoded to 16 bits.
inline dtype wav_sample_type(int format) {
  switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_U8:
      return dtype_of<std::uint8_t>();
    case SF_FORMAT_PCM_24:
    case SF_FORMAT_PCM_32:
      return dtype_of<std::int32_t>();
    case SF_FORMAT_FLOAT:
      return dtype_of<float>();
    case SF_FORMAT_DOUBLE:
      return dtype_of<double>();
    default:
      return dtype_of<std::int16_t>();
  }
}

/// Gives the count of samples that were read.
inline int64_t read_samples(SNDFILE* sound, dtype type, void* out, int64_t count) {
  if (type == dtype_of<double>()) return sf_read_double(sound, static_cast<double*>(out), count);
  if (type == dtype_of<float>()) return sf_read_float(sound, static_cast<float*>(out), count);
  if (type.size == 4) return sf_read_int(sound, static_cast<int*>(out), count);
  if (type.size == 2) return sf_read_short(sound, static_cast<short*>(out), count);
  return sf_read_raw(sound, out, count);
}

DEVARRAY_INLINE std::pair<int, region> load_wav(const std::string& path, bool normalize,
                                                const load_target& target) {
  const input_file file("wavread", path);
  if (normalize && target.type.kind < kind::real) {
    fail<value_error>("wavread: .normalize needs a floating type, not ", dtype_name(target.type));
  }
  check_wav_header(file);
  SF_INFO format{};
  sound_stream sound(file.context(), file.stream(), file.size(), SFM_READ, format);
  constexpr std::uint64_t most_samples_a_byte = 8;  // No codec spends less than a bit on one.
  if (static_cast<std::uint64_t>(format.frames) >
      most_samples_a_byte * file.size() / static_cast<unsigned>(format.channels)) {
    fail<io_error>(file.context(), ": the file states ", format.frames, " frames, more than its ",
                   file.size(), " bytes can hold");
  }
  const dtype stored = normalize ? dtype_of<double>() : wav_sample_type(format.format);
  const dims shape =
      format.channels > 1 ? dims{format.frames, format.channels} : dims{format.frames};
  array_loader loader(file.context(), stored, shape, target);
  std::vector<double> samples;  // Room for any type.
  for (int64_t done = 0; done < product(shape);) {
    const layout part =
        subscripted(loader.array().elements, chunk_at(shape, done, sizeof(std::complex<double>)));
    samples.resize(static_cast<std::size_t>(part.size()));
    sound.check(read_samples(*sound, stored, samples.data(), part.size()) == part.size());
    loader.put(part, reinterpret_cast<const char*>(samples.data()));
    done += part.size();
  }
  return {format.samplerate, loader.array()};
}

DEVARRAY_INLINE void save_wav(const std::string& path, int64_t rate, const chunked_array& data) {
  constexpr int most_channels = 1024;  // libsndfile's limit.
  const dims& shape = data.shape;
  const int64_t channels = shape.rank() == 2 ? shape[1] : 1;
  if (shape.empty() || shape.rank() > 2 || channels < 1 || channels > most_channels) {
    fail<shape_error>("wavwrite: sound has the shape (frames,) or (frames, channels) with 1 to ",
                      most_channels, " channels, but the shape is ", shape);
  }
  const auto item = static_cast<int64_t>(itemsize(data.type));
  const int64_t fastest = std::numeric_limits<int>::max() / (channels * item);
  if (rate < 1 || rate > fastest) {
    fail<value_error>("wavwrite: the rate is ", rate, ", not from 1 to ", fastest);
  }
  SF_INFO format{};
  for (const int each :
       {SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_32, SF_FORMAT_FLOAT, SF_FORMAT_DOUBLE}) {
    if (wav_sample_type(each) == data.type) format.format = each;
  }
  if (format.format == 0) {
    fail<value_error>("wavwrite: a WAV file holds uint8, int16, int32, float32 or float64, not ",
                      dtype_name(data.type), ": convert with astype");
  }
  const bool is_big = product(shape) * item > (int64_t{1} << 32) - (1 << 16);
  format.format |= is_big ? SF_FORMAT_RF64 : SF_FORMAT_WAV;
  format.samplerate = static_cast<int>(rate);
  format.channels = static_cast<int>(channels);

  replacement_file file("wavwrite", path);
  sound_stream sound(file.context(), file.stream(), 0, SFM_WRITE, format);
  // The peaks would be wrong, since it does not look at raw bytes.
  sf_command(*sound, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
  data.for_each_chunk([&](const std::string& bytes) {
    sound.check(sf_write_raw(*sound, bytes.data(), std::ssize(bytes)) == std::ssize(bytes));
  });
  sound.close();
  // libsndfile fills the peaks' place with a chunk that SciPy warns of. JUNK is the usual name.
  constexpr std::uint64_t peaks_at = 48;
  if (std::string name(4, '\0'); data.type.kind == kind::real && !is_big) {
    read_at(::fileno(file.stream()), peaks_at, name.data(), name.size());
    file.seek(peaks_at);
    if (name == "PAD ") file.write("JUNK");
  }
  file.commit();
}

}  // namespace devarray::detail

#elif defined(DEVARRAY_PRECOMPILED)

namespace devarray::detail {

DEVARRAY_COLD std::pair<int, region> load_wav(const std::string& path, bool /*normalize*/,
                                              const load_target& /*target*/) {
  fail_without(file_context("wavread", path), "libsndfile1-dev");
}

DEVARRAY_COLD void save_wav(const std::string& path, int64_t /*rate*/,
                            const chunked_array& /*data*/) {
  fail_without(file_context("wavwrite", path), "libsndfile1-dev");
}

}  // namespace devarray::detail

#else
#error "<devarray/wav.hpp> needs libsndfile: install libsndfile1-dev, and link with -lsndfile"
#endif
