// One .npy file, of which each rank writes or reads its own rows through MPI-IO.
#pragma once

#include <devarray/distributed/movement.hpp>
#include <devarray/io/functions.hpp>
#include <devarray/io/npy_format.hpp>

#include <optional>
#include <string>

namespace devarray::detail {

inline void check_file(int status) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING];
  int length = 0;
  MPI_Error_string(status, text, &length);
  fail<io_error>(std::string_view(text, static_cast<std::size_t>(length)));
}

/// A file that this rank has opened alone: closing a shared one would wait for ranks on which
/// opening had failed. The ranks' bytes do not overlap, so they need no shared handle.
class mpi_file {
 public:
  mpi_file(const std::string& path, int mode) {
    check_file(MPI_File_open(MPI_COMM_SELF, path.c_str(), mode, MPI_INFO_NULL, &handle_));
    check_file(MPI_File_set_errhandler(handle_, MPI_ERRORS_RETURN));
  }
  mpi_file(const mpi_file&) = delete;
  mpi_file& operator=(const mpi_file&) = delete;
  ~mpi_file() {
    if (handle_ != MPI_FILE_NULL) MPI_File_close(&handle_);
  }

  /// Returns the bytes read. Here and in `write`, a chunk's size fits an `int`.
  std::size_t read(int64_t at, void* out, std::size_t bytes) const {
    MPI_Status status;
    check_file(MPI_File_read_at(handle_, at, out, static_cast<int>(bytes), MPI_BYTE, &status));
    return bytes_of(status);
  }

  void write(int64_t at, std::string_view bytes) const {
    MPI_Status status;
    check_file(MPI_File_write_at(handle_, at, bytes.data(), static_cast<int>(bytes.size()),
                                 MPI_BYTE, &status));
    if (bytes_of(status) != bytes.size()) fail<io_error>("cannot write: is the disk full?");
  }

  void commit() {
    check_file(MPI_File_sync(handle_));
    check_file(MPI_File_close(&handle_));
  }

 private:
  static std::size_t bytes_of(const MPI_Status& status) {
    int count = 0;
    MPI_Get_count(&status, MPI_BYTE, &count);
    return static_cast<std::size_t>(count);
  }

  MPI_File handle_ = MPI_FILE_NULL;
};

struct mpi_file_cursor {
  mpi_file file;
  int64_t next;

  std::size_t read(void* out, std::size_t bytes) {
    return file.read(std::exchange(next, next + static_cast<int64_t>(bytes)), out, bytes);
  }
};

inline int64_t row_bytes(const row_partition& split, dtype type) {
  return product(split.shape_with(1)) * static_cast<int64_t>(itemsize(type));
}

inline void write_own_rows(const std::string& path, const row_partition& split,
                           const chunked_array& own) {
  const bool is_first = split.comm().rank() == 0;
  if (!is_first && !split.is_split()) return;
  mpi_file file(path, MPI_MODE_WRONLY);
  const std::string header = npy_header_bytes(own.type, split.shape());
  if (is_first) file.write(0, header);
  int64_t at = std::ssize(header) + (split.rows().start * row_bytes(split, own.type));
  npy_writer writer(own);
  writer.next();  // The header of this rank's rows alone.
  for (std::string_view piece = writer.next(); !piece.empty(); piece = writer.next()) {
    file.write(std::exchange(at, at + std::ssize(piece)), piece);
  }
  file.commit();
}

/// A file's header, and where its elements begin.
struct npy_start {
  npy_header header;
  int64_t offset;
};

/// Collective. Only rank 0 reads it.
inline npy_start shared_header(const distributed::communicator& comm, const std::string& call,
                               const std::string& path) {
  npy_start start{};
  together(comm, call, [&] {
    if (comm.rank() != 0) return;
    input_file file("load", path);
    byte_reader in(file);
    const std::uint64_t size = in.remaining();
    start.header = read_npy_header(in);
    start.offset = static_cast<int64_t>(size - in.remaining());
  });
  MPI_Bcast(&start, sizeof start, MPI_BYTE, 0, distributed_access::link_of(comm).native());
  return start;
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// Collective. Writes one .npy file, which all ranks must be able to reach. A failure on any rank
/// leaves the old file whole.
template <detail::distributed_like X>
void save(const std::string& path, const X& x) {
  const std::string call = detail::call_on("save", x, " in ", path);
  detail::channel& link = detail::distributed_access::link_of(x.comm());
  std::optional<detail::replacement_file> file;
  link.together(call, [&] {
    if (link.rank() == 0) file.emplace("save", path);
  });
  const std::string temporary = link.broadcast(file ? file->temporary_path() : "", 0);
  link.together(call, [&] {
    detail::write_own_rows(temporary, detail::split_of(x), detail::savable(x.local()));
  });
  link.together(call, [&] {
    if (file) file->commit();
  });
}

}  // namespace devarray::inline DEVARRAY_ABI

namespace devarray::distributed {

/// Collective. Reads any file that `devarray::load` reads into an evenly split array.
template <class T>
array<detail::device_type_t<T>> load(const communicator& comm, const std::string& path) {
  using namespace detail;
  using U = device_type_t<T>;
  const std::string call = describe("load of ", dtype_name<U>(), " from ", path);
  const npy_start start = shared_header(comm, call, path);
  // A file in Fortran order holds the transpose in C order.
  npy_header own = start.header;
  const bool is_turned = std::exchange(own.fortran_order, false);
  if (is_turned) std::reverse(own.shape.begin(), own.shape.end());
  const row_partition blocks = row_partition::even(comm, own.shape);
  own.shape = blocks.local_shape();
  array<U> stored = make_together(call, blocks, [&] {
    const int64_t row = row_bytes(blocks, own.type);
    mpi_file_cursor own_rows{{path, MPI_MODE_RDONLY}, start.offset + (blocks.rows().start * row)};
    byte_reader in(path, static_cast<std::uint64_t>(blocks.rows().size() * row), own_rows);
    return adopt<U>(read_npy_array(in, own, load_target_for<U>()));
  });
  if (is_turned) return stored.transpose();
  return stored;
}

}  // namespace devarray::distributed
