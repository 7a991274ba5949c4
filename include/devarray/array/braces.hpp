// Lists in braces, which stand for arrays.
#pragma once

#include <devarray/array/views.hpp>
#include <devarray/scalar/exact.hpp>

#include <algorithm>
#include <initializer_list>
#include <span>
#include <vector>

namespace devarray::detail {

/// An item of an option's list. It is no array, so that `{weights}` still means `weights`.
struct listed_real {
  double value;

  template <real_scalar S>
  listed_real(S number) : value(static_cast<double>(number)) {}
  explicit operator double() const { return value; }
};

/// Numbers that a class has taken from braces, as an array of `T`.
template <class T, class Items>
device_view<const T> listed(const Items& items) {
  const std::vector<T> values(items.begin(), items.end());
  const recording_pause is_constant;
  region result = allocate_region({values.size()}, sizeof(T));
  upload(result, values.data());
  return view_of<const T>(std::move(result));
}

/// An item of a list in braces: a reference to any array, view or expression of `T`.
template <class T>
class joined_piece : public array_tag {
 public:
  using value_type = T;

  joined_piece() = default;
  template <array_like X>
    requires same_element<value_type_t<X>, T>
  joined_piece(const X& x) : joined_piece(&x) {}
  /// `{0}` among arrays of NumPy's default integer.
  joined_piece(std::initializer_list<integer> numbers)
    requires std::same_as<T, int64_t>
      : array_(numbers.begin()), shape_(numbers.size()), store_(store_numbers) {}
  template <array_like X>
  explicit joined_piece(const X* of_any_type)
      : array_(of_any_type), shape_(of_any_type->shape()), store_(store_from<X>) {}

  bool is_set() const { return array_ != nullptr; }
  const dims& shape() const { return shape_; }

  template <class X>
  static void store_in(const region& window, const X& x) {
    store(window, converted<T>(to_lazy(x)));
  }
  static void store_in(const region& window, const joined_piece& piece) {
    piece.store_(window, piece.array_);
  }

 private:
  template <class X>
  static void store_from(const region& window, const void* array) {
    store_in(window, *static_cast<const X*>(array));
  }

  static void store_numbers(const region& window, const void* first) {
    const std::span numbers(static_cast<const integer*>(first),
                            static_cast<std::size_t>(window.elements.size()));
    store_in(window, listed<T>(numbers).reshape(window.shape()));
  }

  const void* array_ = nullptr;
  dims shape_;
  void (*store_)(const region& window, const void* array) = nullptr;
};

/// How a list came by its element type, which decides what it may hold.
enum class list_type : std::uint8_t {
  named,    ///< As in `array<float>({…})`.
  guessed,  ///< Real or complex `double`, for an `array({…})` whose items differ in type.
  implied,  ///< By the parameter that the list is passed to.
};

/// Numbers and arrays in nested braces, to any depth.
template <class T, list_type Type = list_type::named>
class nested_list {
  /// A complex item rules the real guess out.
  template <class Item>
  static constexpr bool may_hold =
      Type != list_type::guessed || complex_number<T> || kind_of<Item> != kind::complex;

 public:
  template <class S>
    requires((scalar<S> || std::same_as<S, T>) && may_hold<S>)
  nested_list(const S& value) : is_value_(true), is_floating_(floating<S>) {
    if constexpr (takes<S>()) value_ = checked_scalar<T>(value);
    if constexpr (Type == list_type::implied && std::integral<S> && std::same_as<T, double>) {
      if (!converts_exactly<T>(value)) {
        fail<value_error>("double would round ", +value, " in braces: write da::array({…})");
      }
    }
  }
  template <array_like X>
    requires may_hold<value_type_t<X>>
  nested_list(const X& x) : is_floating_(true) {
    constexpr bool fits_guess = Type != list_type::guessed || one_of<value_type_t<X>, double, T>;
    static_assert(fits_guess, "name the type of this list, as in da::array<float>({a, b})");
    if constexpr (fits_guess && takes<X>()) array_ = joined_piece<T>(&x);
  }
  nested_list(std::initializer_list<nested_list> items) : items_(items) {}
  nested_list() = default;

  template <class Item>
  static nested_list of(const Item& item) {
    if constexpr (scalar<Item> || array_like<Item>) {
      return item;
    } else {
      nested_list list;
      for (const auto& each : item) list.items_.push_back(of(each));
      return list;
    }
  }

  bool has_floating() const {
    return is_floating_ || std::any_of(items_.begin(), items_.end(),
                                       [](const nested_list& item) { return item.has_floating(); });
  }

  region to_device() const {
    dims shape;
    add_extents(shape);
    std::vector<placed> leaves;
    find_leaves(shape, 0, 0, leaves);
    const auto is_number = [](const placed& each) { return each.leaf->is_value_; };
    region result;
    if (std::any_of(leaves.begin(), leaves.end(), is_number)) {
      host_array<T> values(shape);
      for (const placed& each : leaves) values[each.offset] = each.leaf->value_;
      // Nothing can write an argument's list, so a graph keeps its numbers as constants.
      const recording_pause if_constant(Type == list_type::implied);
      result = allocate_region(shape, sizeof(T));
      upload(result, values.data());
    } else {
      result = allocate_region(shape, sizeof(T));
    }
    for (const placed& each : leaves) {
      if (is_number(each)) continue;
      layout window = contiguous_layout(each.leaf->array_.shape());
      window.offset = each.offset;
      joined_piece<T>::store_in(result.with(window), each.leaf->array_);
    }
    return result;
  }

 private:
  struct placed {
    const nested_list* leaf;
    int64_t offset;
  };

  template <class Item>
  static constexpr bool takes() {
    constexpr bool is_flag = std::same_as<Item, bool> && !std::same_as<T, bool>;
    constexpr bool fits = Type != list_type::implied || (is_writable_as<T, Item>() && !is_flag);
    static_assert(fits, "braces cannot hold this kind of number here: write da::array({…})");
    if constexpr (array_like<Item> && fits) {
      return require_writable<T, Item>();
    } else {
      return fits;
    }
  }

  /// The shape, going by the first items.
  void add_extents(dims& shape) const {
    if (array_.is_set()) {
      for (const int64_t extent : array_.shape()) shape.push_back(extent);
    } else if (!is_value_) {
      shape.push_back(integer(items_.size()));
      if (!items_.empty()) items_.front().add_extents(shape);
    }
  }

  void find_leaves(const dims& shape, int axis, int64_t place, std::vector<placed>& leaves) const {
    const dims& own = array_.shape();
    const bool is_leaf = is_value_ || array_.is_set();
    if (is_leaf ? !std::equal(own.begin(), own.end(), shape.begin() + axis, shape.end())
                : axis == shape.rank() || std::ssize(items_) != shape[axis]) {
      fail<shape_error>("array: the lists are ragged; the first ones give the shape ", shape);
    }
    if (is_leaf && product(own) > 0) leaves.push_back({this, place * product(own)});
    place *= std::ssize(items_);
    for (const nested_list& item : items_) item.find_leaves(shape, axis + 1, place++, leaves);
  }

  std::vector<nested_list> items_;
  joined_piece<T> array_;
  T value_{};
  bool is_value_ = false;
  bool is_floating_ = false;
};

/// The array that braces give as an argument. C++ deduces nothing from them, so a function names
/// this as the default of that argument's type.
template <class T>
class braced : public device_view<const T> {
  static_assert(
      !complex_number<T>,
      "{a, b} could be one complex number or two: write da::array({a, b}), or a + b * 1i");
  using list = nested_list<T, list_type::implied>;

 public:
  braced(std::initializer_list<list> items)
      : device_view<const T>(view_of<const T>(list(items).to_device())) {}
};

}  // namespace devarray::detail
