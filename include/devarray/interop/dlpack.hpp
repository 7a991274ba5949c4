// DLPack both ways, with the headers of version 0.6 and later.
#pragma once

#include <devarray/interop/borrow.hpp>

#include <cstdint>
#include <memory>
#include <span>

#if __has_include(<dlpack/dlpack.h>)
#include <dlpack/dlpack.h>
#endif

// Only templates look inside, so a program that calls neither function needs no header.
struct DLManagedTensor;  // NOLINT(readability-identifier-naming)

namespace devarray::detail {

template <class Tensor>
concept versioned_tensor = requires(Tensor tensor) { tensor.version.major; };

template <class Tensor>
constexpr bool require_dlpack() {
  constexpr bool is_known = requires(Tensor* tensor) { tensor->dl_tensor; };
  static_assert(is_known, "this needs DLPack's <dlpack/dlpack.h>: install libdlpack-dev");
  return is_known;
}

// The numbers are DLPack's ABI. Its older headers lack names for some of them.
inline constexpr std::uint64_t dlpack_read_only = 1;

inline std::uint8_t dlpack_code(dtype type) {
  if (type.is_bfloat) return 4;
  constexpr std::uint8_t by_kind[] = {6, 1, 0, 2, 5};
  return by_kind[static_cast<int>(type.kind)];
}

inline std::string dlpack_type_name(int code, int bits, int lanes) {
  constexpr const char* names[] = {"int", "uint", "float", "handle", "bfloat", "complex", "bool"};
  const std::string name = code < 7 ? names[code] : "code " + std::to_string(code) + ", bits ";
  return name + std::to_string(bits) + (lanes == 1 ? "" : "x" + std::to_string(lanes));
}

/// What an exported tensor keeps alive.
struct dlpack_export {
  region shared;
  stream consumer;
  bool is_written;

  /// Both when the consumer's work begins, and once more to cover all of it when it ends.
  void order_consumer() const {
    if (is_written) {
      shared.order_write(queue_of(consumer));
    } else {
      shared.order_read(queue_of(consumer));
    }
  }
};

template <class Tensor>
void delete_export(Tensor* tensor) noexcept {
  const std::unique_ptr<Tensor> owned(tensor);
  const std::unique_ptr<dlpack_export> kept(static_cast<dlpack_export*>(tensor->manager_ctx));
  try {
    if (!is_recording()) kept->order_consumer();
  } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device is lost or unloaded.
  }
}

template <class Tensor>
class dlpack_lender final : public lender {
 public:
  explicit dlpack_lender(Tensor* tensor) : tensor_(tensor) {}
  dlpack_lender(const dlpack_lender&) = delete;
  dlpack_lender& operator=(const dlpack_lender&) = delete;
  ~dlpack_lender() override { release(tensor_); }

  static void release(Tensor* tensor) {
    if (tensor->deleter != nullptr) tensor->deleter(tensor);
  }

  /// The producer may use the memory again at once, and DLPack does not say on which stream.
  void end_loan(const queue& last) override { mark(last).wait(); }

 private:
  Tensor* tensor_;
};

/// Drops the sign of a stride that is never stepped along.
inline void require_forward_strides(layout& elements) {
  for (int axis = 0; axis < elements.rank(); ++axis) {
    if (elements.strides[axis] >= 0) continue;
    if (elements.shape[axis] > 1 && elements.size() > 0) {
      fail<value_error>("to_dlpack: PyTorch aborts on negative strides such as ", elements.strides,
                        ": pass a .copy(), or {.negative_strides = true} for another consumer");
    }
    elements.strides[axis] = -elements.strides[axis];
  }
}

template <class T, class Tensor>
void check_import(const Tensor& tensor) {
  if constexpr (versioned_tensor<Tensor>) {
    if (tensor.version.major != 1) {
      fail<value_error>("from_dlpack: DLPack's version ", tensor.version.major, " is not 1");
    }
    if (!std::is_const_v<T> && (tensor.flags & dlpack_read_only) != 0) {
      fail<value_error>("from_dlpack: the tensor is read-only: ask for const elements");
    }
  }
  const auto& given = tensor.dl_tensor;
  const auto [code, bits, lanes] = given.dtype;
  if (code != dlpack_code(dtype_of<std::remove_const_t<T>>()) || bits != 8 * sizeof(T) ||
      lanes != 1) {
    fail<value_error>("from_dlpack: the tensor holds ", dlpack_type_name(code, bits, lanes),
                      ", not ", dtype_name<std::remove_const_t<T>>());
  }
  if (const auto type = static_cast<int>(given.device.device_type);
      !device::can_use_dlpack_device(type)) {
    fail<value_error>("from_dlpack: the tensor's device type is ", type,
                      ", and this back end's is ", device::dlpack_device_type,
                      " (1 is the CPU, 2 is CUDA)");
  }
  if (given.ndim < 0 || given.ndim > max_rank) {
    fail<shape_error>("from_dlpack: the tensor has ", given.ndim, " axes, and an array at most ",
                      max_rank);
  }
}

}  // namespace devarray::detail

namespace devarray::inline DEVARRAY_ABI {

/// The options of `to_dlpack`.
struct dlpack_options {
  /// Whether the consumer takes a reversed view, as NumPy and CuPy do. PyTorch aborts on one.
  bool negative_strides = false;
};

/// A DLPack tensor that shares `x`'s memory, and keeps it alive until the tensor's deleter is
/// called; an expression is evaluated. The values are ready on `consumer`. `Tensor` may also be
/// `DLManagedTensorVersioned`, which can say that it is read-only.
template <class Tensor = DLManagedTensor, detail::array_like X>
[[nodiscard]] Tensor* to_dlpack(X&& x, const stream& consumer = current_stream(),
                                dlpack_options options = {}) {
  using T = detail::value_type_t<X>;
  static_assert(detail::numeric<T>, "DLPack holds only numbers");
  if constexpr (detail::require_dlpack<Tensor>()) {
    constexpr bool is_written = !detail::stored<X> || !std::is_const_v<detail::element_t<X>>;
    detail::forbid_recording("to_dlpack", "share the array before or after");
    auto tensor = std::make_unique<Tensor>();
    auto kept = std::make_unique<detail::dlpack_export>(
        detail::dlpack_export{detail::lent_region<is_written>(x), consumer, is_written});
    detail::region& shared = kept->shared;
    if (!options.negative_strides) detail::require_forward_strides(shared.elements);
    kept->order_consumer();
    auto& made = tensor->dl_tensor;
    made.data = shared.bytes() > 0 ? shared.first() : nullptr;
    made.device = {
        static_cast<decltype(made.device.device_type)>(detail::device::dlpack_device_type),
        consumer.device()};
    made.ndim = shared.elements.rank();
    made.dtype = {detail::dlpack_code(detail::dtype_of<T>()), std::uint8_t{8 * sizeof(T)}, 1};
    made.shape = shared.elements.shape.data();
    made.strides = shared.elements.strides.data();
    if constexpr (detail::versioned_tensor<Tensor>) {
      tensor->version = {1, 0};
      tensor->flags = is_written ? 0 : detail::dlpack_read_only;
    }
    tensor->deleter = detail::delete_export<Tensor>;
    tensor->manager_ctx = kept.release();
    return tensor.release();
  } else {
    return nullptr;
  }
}

/// A view of a `DLManagedTensor` or `DLManagedTensorVersioned` that is ready on the current stream.
/// It calls the tensor's deleter when the last view ends. If it throws, the tensor is still yours.
template <class T, class Tensor>
device_view<detail::borrowed_t<T>> from_dlpack(Tensor* tensor) {
  using element = detail::borrowed_t<T>;
  using lender = detail::dlpack_lender<Tensor>;
  static_assert(detail::numeric<std::remove_const_t<element>>, "DLPack holds only numbers");
  detail::region shared;
  if constexpr (detail::require_dlpack<Tensor>()) {
    if (tensor == nullptr) detail::fail<value_error>("from_dlpack: the tensor is null");
    detail::check_import<element>(*tensor);
    const auto& given = tensor->dl_tensor;
    const auto rank = static_cast<std::size_t>(given.ndim);
    const dims shape = std::span(given.shape, rank);
    detail::checked_size(shape, sizeof(T));
    const dims strides = given.strides != nullptr ? dims(std::span(given.strides, rank))
                                                  : detail::contiguous_layout(shape).strides;
    const void* const first =
        given.data != nullptr ? static_cast<const char*>(given.data) + given.byte_offset : nullptr;
    const auto array = detail::describe_foreign<element>(first, shape, strides);

    // One of our own goes back to its buffer, which knows its streams and live expressions.
    const bool is_ours = tensor->deleter == detail::delete_export<Tensor>;
    if (is_ours && detail::product(shape) > 0) {
      detail::checked_offsets("from_dlpack", array);
      shared = static_cast<detail::dlpack_export*>(tensor->manager_ctx)->shared;
    } else {
      shared = detail::foreign_region("from_dlpack", array, [&](const detail::queue_ref& /*on*/) {
        return std::make_unique<lender>(tensor);
      });
    }
    if (is_ours || !shared.buffer) lender::release(tensor);
  }
  return detail::view_of<element>(std::move(shared));
}

}  // namespace devarray::inline DEVARRAY_ABI
