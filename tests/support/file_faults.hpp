// Checks of what reading and writing do with damaged files and full disks.
#pragma once

#include <devarray/core/error.hpp>

#include "catch.hpp"
#include "errors.hpp"
#include "files.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <functional>
#include <string>
#include <thread>
#include <vector>

/// Whether anything is printed, even by a C library, while `code` runs. It must not throw.
inline bool prints(const std::function<void()>& code) {
  std::FILE* const kept = std::tmpfile();
  static_cast<void>(std::fflush(nullptr));
  const int streams[] = {::dup(1), ::dup(2)};
  for (const int stream : {1, 2}) ::dup2(::fileno(kept), stream);
  code();
  static_cast<void>(std::fflush(nullptr));
  for (const int stream : {1, 2}) {
    ::dup2(streams[stream - 1], stream);
    ::close(streams[stream - 1]);
  }
  const bool has_text = ::lseek(::fileno(kept), 0, SEEK_END) != 0;
  static_cast<void>(std::fclose(kept));
  return has_text;
}

inline void on_threads(std::size_t count, const std::function<void(std::size_t number)>& work) {
  std::vector<std::thread> threads(count);
  for (std::size_t i = 0; i < count; ++i) threads[i] = std::thread(work, i);
  for (std::thread& each : threads) each.join();
}

inline void check_refused(const std::function<void()>& call, const std::string& path,
                          const std::string& cause) {
  std::string message;
  CHECK_FALSE(prints([&] {
    try {
      message = message_of<devarray::io_error>(call);
    } catch (const std::exception& other) {
      message = "not an io_error: " + std::string(other.what()).substr(0, 20);
    }
  }));
  CAPTURE(message, cause);
  CHECK(message.find(path) != std::string::npos);
  CHECK(message.find(cause) != std::string::npos);
}

/// While it lives, a write past `bytes` fails as on a full disk.
class file_size_limit {
 public:
  explicit file_size_limit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &old_);
    const rlimit small{bytes, old_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &small);
  }
  file_size_limit(const file_size_limit&) = delete;
  file_size_limit& operator=(const file_size_limit&) = delete;
  ~file_size_limit() {
    ::setrlimit(RLIMIT_FSIZE, &old_);
    static_cast<void>(std::signal(SIGXFSZ, handler_));
  }

 private:
  void (*handler_)(int);
  rlimit old_{};
};

/// Wherever the disk fills up, `save` must say so and leave the old file alone.
inline void check_full_disk(const std::string& name,
                            const std::function<void(const std::string& path)>& save,
                            const std::string& old = "old") {
  const test::temporary_folder folder;
  save(folder.write(name, old));
  const std::size_t size = test::contents(folder / name).size();
  const std::string path = folder.write(name, old);
  for (const std::size_t room : {std::size_t{10}, size / 2, size - 30, size - 1}) {
    CAPTURE(room, size);
    const auto save_in_room = [&] {
      const file_size_limit limit(room);
      save(path);
    };
    check_refused(save_in_room, path, "File too large");
    CHECK((test::contents(path) == old));
    CHECK(folder.file_count() == 1);
  }
}
