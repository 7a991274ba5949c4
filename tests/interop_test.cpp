// Borrowed memory and DLPack.
#include "support/arrays.hpp"

#include <devarray/graph.hpp>
#include <devarray/interop.hpp>
#include <devarray/reduce.hpp>

using da::_;

namespace {

/// DLPack 1's tensor, which the installed header may lack.
struct versioned_tensor {
  struct {
    std::uint32_t major;
    std::uint32_t minor;
  } version;
  void* manager_ctx;
  void (*deleter)(versioned_tensor*);
  std::uint64_t flags;
  DLTensor dl_tensor;
};

/// Another library's tensor of six numbers. Its deleter overwrites them, on a stream of its own.
struct producer {
  da::stream own;
  da::device_array<double> memory = da::arange(6.);
  double* first = memory.data();
  longs shape{2, 2};
  longs strides{1, 2};
  int deletions = 0;
  DLManagedTensor tensor{};  // NOLINT(bugprone-invalid-enum-default-initialization)

  producer() {
    DLManagedTensor* const model = da::to_dlpack(memory, own);
    tensor.dl_tensor = {first, model->dl_tensor.device, 2, {kDLFloat, 64, 1}, shape.data(), nullptr,
                        8};
    model->deleter(model);
    own.synchronize();
    tensor.manager_ctx = this;
    tensor.deleter = [](DLManagedTensor* ended) {
      auto& self = *static_cast<producer*>(ended->manager_ctx);
      ++self.deletions;
      const da::stream_scope on(self.own);
      self.memory(_) = -1.;
      self.own.synchronize();
    };
  }
};

template <class T>
std::string dlpack_type() {
  DLManagedTensor* const tensor = da::to_dlpack(da::empty<T>({1}));
  const DLDataType type = tensor->dl_tensor.dtype;
  da::from_dlpack<T>(tensor);
  return std::to_string(type.code) + "/" + std::to_string(type.bits);
}

}  // namespace

TEST_CASE("a borrow reads and writes the owner's memory, with any strides") {
  auto a = da::arange(6.);
  double* const first = a.data();
  const da::counter_values work = work_of([&] { da::borrow(first, {2, 3})(1) += 10.; });
  CHECK(work == da::counter_values{.launches = 1});
  CHECK(values(a) == doubles{0, 1, 2, 13, 14, 15});
  CHECK(values(da::borrow(first + 4, {2, 2}, {1, -3})) == doubles{14, 1, 15, 2});
  CHECK(values(da::borrow(std::as_const(a).data() + 1, {2, 2}, {0, 1})) == doubles{1, 2, 1, 2});
  CHECK(da::borrow(first + 2, {}).item() == 2);
  CHECK(da::borrow(static_cast<double*>(nullptr), {0, 3}).shape() == da::dims{0, 3});
}

TEST_CASE("a borrow needs only its element's alignment") {
  auto a = da::arange(1001.);
  auto odd = da::borrow(a.data() + 1, {1000});
  odd += 10.;
  CHECK(da::sum(odd).item() == 500500 + 10000);
}

TEST_CASE("a borrow of what is no array is refused") {
  auto a = da::arange(6.);
  double* const first = a.data();
  CHECK_THROWS_AS(da::borrow(first, {2, 3}, {1}), da::shape_error);
  CHECK_THROWS_AS(da::borrow(first, {-1}), da::shape_error);
  CHECK_THROWS_AS(da::borrow(first, {2, 3}, {0, 1}), da::value_error);
  CHECK_THROWS_AS(da::borrow(first, {2, 3}, {1, 1}), da::value_error);
  CHECK_THROWS_AS(da::borrow(first, {3}, {std::int64_t{1} << 60}), da::value_error);
  CHECK_THROWS_AS(da::borrow(static_cast<double*>(nullptr), {3}), da::value_error);
  CHECK_THROWS_AS(da::borrow(reinterpret_cast<std::complex<double>*>(first + 1), {2}),
                  da::value_error);
}

TEST_CASE("writes between borrows and owners of the same memory are as if evaluated first") {
  constexpr int size = 5000;
  auto a = da::arange(double{size});
  double* const first = a.data();
  const auto backwards = da::borrow(first + size - 1, {size}, {-1});
  SECTION("two borrows") { da::borrow(first, {size})(_) = backwards + 1.; }
  SECTION("into the owner") { a(_) = backwards + 1.; }
  SECTION("from the owner") { backwards(_) = a + 1.; }
  SECTION("rebinding") { a = backwards + 1.; }
  doubles expected;
  for (int value = size; value > 0; --value) expected.push_back(value);
  CHECK(values(a) == expected);
}

TEST_CASE("a borrow keeps expressions true, and ends on the stream where it began") {
  auto a = da::ones({100});
  const da::stream other;
  {
    auto borrowed = da::borrow(a.data(), {100});
    const auto before = borrowed + 1.;
    const da::stream_scope on(other);
    borrowed += 10.;
    const da::graph add([&] { borrowed += 10.; });
    add.launch();
    CHECK(values(before) == doubles(100, 2));
    add.launch();
  }
  CHECK(values(a) == doubles(100, 31));
}

TEST_CASE("an exported tensor describes the view, and keeps its memory") {
  const std::int64_t before = da::counters().bytes_in_use;
  auto a = da::arange(6.).reshape({2, 3});
  const double* const first = a.data();
  DLManagedTensor* const tensor = da::to_dlpack(a(_, da::slice(1, _)).transpose());
  a = {};
  const DLTensor& shared = tensor->dl_tensor;
  CHECK(static_cast<const void*>(static_cast<char*>(shared.data) + shared.byte_offset) ==
        first + 1);
  CHECK(longs(shared.shape, shared.shape + shared.ndim) == longs{2, 2});
  CHECK(longs(shared.strides, shared.strides + shared.ndim) == longs{1, 3});
  CHECK(shared.device.device_type == (da::current_stream().native() ? kDLCUDA : kDLCPU));
  CHECK(da::counters().bytes_in_use - before == 48);
  CHECK(values(da::from_dlpack<double>(tensor)) == doubles{1, 4, 2, 5});
  CHECK(da::counters().bytes_in_use == before);
}

TEST_CASE("a reversed view is shared only with a consumer that takes negative strides") {
  auto a = da::arange(3.);
  const da::slice backwards(_, _, -1);
  CHECK(message_of<da::value_error>([&] {
          da::from_dlpack<double>(da::to_dlpack(a(backwards)));
        }).starts_with("to_dlpack: PyTorch aborts on negative strides such as (-1,)"));
  auto shared = da::from_dlpack<double>(
      da::to_dlpack(a(backwards), da::current_stream(), {.negative_strides = true}));
  shared(0) += 10.;
  CHECK(values(a) == doubles{0, 1, 12});
  const auto single = da::from_dlpack<double>(da::to_dlpack(a(da::slice(2, 1, -1))));
  CHECK(single.strides() == da::dims{1});
  CHECK(values(single) == doubles{12});
}

TEST_CASE("element types have DLPack's codes") {
  CHECK(dlpack_type<std::int8_t>() == "0/8");
  CHECK(dlpack_type<std::uint64_t>() == "1/64");
  CHECK(dlpack_type<da::float16>() == "2/16");
  CHECK(dlpack_type<da::bfloat16>() == "4/16");
  CHECK(dlpack_type<std::complex<double>>() == "5/128");
  CHECK(dlpack_type<bool>() == "6/8");
}

TEST_CASE("an export is ready on the consumer's stream, which the next owner waits for") {
  const da::stream consumer;
  auto a = da::ones({100});
  const auto before = a + 1.;
  DLManagedTensor* const tensor = da::to_dlpack(a, consumer);
  std::optional<da::stream_scope> on(consumer);
  auto theirs = da::borrow(static_cast<double*>(tensor->dl_tensor.data), {100});
  theirs += 10.;
  on.reset();
  a += 10.;
  CHECK(values(a) == doubles(100, 21));
  CHECK(values(before) == doubles(100, 2));
  on.emplace(consumer);
  const da::device_array seen = theirs + 1.;
  on.reset();
  tensor->deleter(tensor);
  a = {};
  CHECK(values(da::zeros({100})) == doubles(100, 0));
  CHECK(values(seen) == doubles(100, 22));
}

TEST_CASE("a round trip gives a view of the same array") {
  auto a = da::ones({3});
  auto again = da::from_dlpack<double>(da::to_dlpack(a));
  const auto before = a + 1.;
  again += 10.;
  CHECK(values(before) == doubles(3, 2));
  CHECK(values(a) == doubles(3, 11));
  CHECK(values(da::from_dlpack<double>(da::to_dlpack(a + 1.))) == doubles(3, 12));
  CHECK(da::from_dlpack<double>(da::to_dlpack(a(0))).item() == 11);
  CHECK(da::from_dlpack<double>(da::to_dlpack(da::empty({0, 2}))).shape() == da::dims{0, 2});
}

TEST_CASE("an import is deleted once, after the last view and the work on it") {
  const bool has_strides = GENERATE(false, true);
  producer theirs;
  if (has_strides) theirs.tensor.dl_tensor.strides = theirs.strides.data();
  da::device_view<double> row = da::from_dlpack<double>(&theirs.tensor)(0);
  const da::device_array result = row + 1.;
  CHECK(theirs.deletions == 0);
  row = {};
  CHECK(theirs.deletions == 1);
  CHECK(values(result) == doubles{2, has_strides ? 4. : 3.});
}

TEST_CASE("a refused import is still the caller's") {
  producer theirs;
  CHECK(message_of<da::value_error>([&] { da::from_dlpack<float>(&theirs.tensor); }) ==
        "from_dlpack: the tensor holds float64, not float32");
  DLTensor& described = theirs.tensor.dl_tensor;
  SECTION("another device") { described.device.device_type = kDLOpenCL; }
  SECTION("vectors") { described.dtype.lanes = 2; }
  SECTION("too many axes") { described.ndim = 9; }
  SECTION("a negative extent") { theirs.shape[0] = -1; }
  SECTION("misaligned") { described.byte_offset = 4; }
  CHECK_THROWS_AS(da::from_dlpack<double>(&theirs.tensor), da::error);
  CHECK(theirs.deletions == 0);
}

TEST_CASE("a versioned tensor says whether it is read-only") {
  const auto a = da::ones({3});
  auto* const tensor = da::to_dlpack<versioned_tensor>(a);
  CHECK(tensor->version.major == 1);
  CHECK(tensor->flags == 1);
  CHECK_THROWS_AS(da::from_dlpack<double>(tensor), da::value_error);
  tensor->version.major = 2;
  CHECK_THROWS_AS(da::from_dlpack<const double>(tensor), da::value_error);
  tensor->version.major = 1;
  CHECK(values(da::from_dlpack<const double>(tensor)) == doubles(3, 1));
}
