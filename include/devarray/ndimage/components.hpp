// Connected components, by a union-find over runs of elements.
//
// The image gets a margin and is flattened, so that a neighbour is one distance away from every
// element, and then packed into words of 32 bits. A run of joined elements within a word is one
// node, and nodes are numbered in order. A tree's root is always its lowest node, so the roots do
// not depend on the order of the unions, and their order is SciPy's numbering.
#pragma once

#include <devarray/backend/atomic.hpp>
#include <devarray/kernel/for_each.hpp>
#include <devarray/ndimage/window.hpp>
#include <devarray/scalar/set_bits.hpp>
#include <devarray/scan/functions.hpp>

#include <cstdint>
#include <limits>

namespace devarray::detail::image {

/// What an element is to the search. A seed starts out joined to node 0, which is no element.
namespace cell {
inline constexpr std::uint8_t empty = 0;
inline constexpr std::uint8_t member = 1;
inline constexpr std::uint8_t seed = 3;
}  // namespace cell

struct component_layout {
  layout image;  ///< Where the elements lie among the cells.
  int64_t words;

  /// For a window of odd sizes with its origin in the middle. One margin serves both sides of an
  /// axis, and the first word holds no element.
  explicit component_layout(const window& of) {
    dims padded = of.shape;
    for (int axis = 0; axis < padded.rank(); ++axis) padded[axis] += of.before[axis];
    image = {of.shape, contiguous_layout(padded).strides};
    for (int axis = 0; axis < padded.rank(); ++axis) {
      image.offset += of.before[axis] * image.strides[axis];
    }
    words = 1 + ceil_div(checked_size(padded) + image.offset, 32);
    image.offset += 32;
  }
};

/// How far back each element of the first half of a symmetric structure lies, or 0 if it is unset.
struct find_distances {
  int64_t sizes[max_rank];
  int64_t strides[max_rank];
  int rank;

  DEVARRAY_FN void operator()(int64_t i, const bool* structure, int64_t* distances) const {
    int64_t distance = 0;
    int64_t rest = i;
    for (int axis = rank - 1; axis >= 0; rest /= sizes[axis--]) {
      distance += ((sizes[axis] / 2) - (rest % sizes[axis])) * strides[axis];
    }
    distances[i] = structure[i] ? distance : 0;
  }
};

struct run_word {
  std::uint32_t members;
  std::uint32_t starts;  ///< Of runs.
  int64_t last_node;     ///< In this word, or else before it.

  /// The run that holds a member.
  DEVARRAY_FN int64_t node_at(int bit) const {
    return last_node - count_set_bits(starts >> bit >> 1U);
  }
  DEVARRAY_FN int64_t first_node() const { return last_node - count_set_bits(starts) + 1; }
};

/// Any number of threads may search and unite at once. Only `unite` changes a root, atomically, and
/// a search only points a node at an ancestor, so a stale value is never a wrong one.
template <class Node>
struct run_forest {
  run_word* words;
  Node* parents;
  const int64_t* distances;
  int64_t distance_count;

  DEVARRAY_FN bool joins_next_cell() const {
    return distance_count > 0 && distances[distance_count - 1] == 1;
  }

  DEVARRAY_FN Node node_at(int64_t position) const {
    return static_cast<Node>(words[position >> 5].node_at(static_cast<int>(position & 31)));
  }

  DEVARRAY_FN Node root_of(Node node) const {
    while (true) {
      const Node parent = backend::atomic_read(parents + node);
      const Node grandparent = backend::atomic_read(parents + parent);
      if (parent == grandparent) return parent;
      backend::atomic_write(parents + node, grandparent);
      node = grandparent;
    }
  }

  DEVARRAY_FN void unite(Node a, Node b) const {
    while (true) {
      a = root_of(a);
      b = root_of(b);
      if (a == b) return;
      const Node high = a < b ? b : a;
      b = a < b ? a : b;
      a = backend::compare_and_swap(parents + high, high, b);
      if (a == high) return;
    }
  }

  /// The members among the 32 cells from `position` on, which may be negative.
  DEVARRAY_FN std::uint32_t members_from(int64_t position) const {
    if (position < 0) return 0;  // The first word is empty.
    const run_word* const word = words + (position >> 5);
    const std::uint64_t both = (std::uint64_t{word[1].members} << 32U) | word[0].members;
    return static_cast<std::uint32_t>(both >> (position & 31));
  }
};

/// One bit of each of the 32 cells of a word.
DEVARRAY_FN inline std::uint32_t gather_bits(const std::uint64_t* cells, int64_t w, unsigned bit) {
  std::uint64_t found = 0;
  for (unsigned i = 0; i < 4; ++i) {
    // The product's top byte collects the lowest bit of each byte.
    const std::uint64_t lowest = (cells[(4 * w) + i] >> bit) & 0x0101010101010101U;
    found |= (lowest * 0x0102040810204080U) >> 56U << (8 * i);
  }
  return static_cast<std::uint32_t>(found);
}

template <class Node>
struct find_runs {
  run_forest<Node> forest;

  DEVARRAY_FN void operator()(int64_t w, const std::uint64_t* cells, int64_t* counts) const {
    const std::uint32_t members = w == 0 ? 0 : gather_bits(cells, w, 0);
    const std::uint32_t starts = forest.joins_next_cell() ? members & ~(members << 1U) : members;
    forest.words[w] = {members, starts, 0};
    counts[w] = count_set_bits(starts);
  }
};

template <class Node>
struct plant_runs {
  run_forest<Node> forest;

  DEVARRAY_FN void operator()(int64_t w, const std::uint64_t* cells, const int64_t* so_far) const {
    if (w == 0) forest.parents[0] = 0;
    run_word& word = forest.words[w];
    word.last_node = so_far[w];
    const std::uint32_t seeds = gather_bits(cells, w, 1);
    auto node = static_cast<Node>(word.first_node());
    for (std::uint32_t starts = word.starts; starts != 0; ++node) {
      const std::uint32_t later = starts & (starts - 1);
      const std::uint32_t up_to_next = (later & (~later + 1)) - (starts - later);
      forest.parents[node] = (seeds & up_to_next) != 0 ? 0 : node;
      starts = later;
    }
  }
};

template <class Node>
struct join_runs {
  run_forest<Node> forest;

  DEVARRAY_FN void operator()(int64_t w) const {
    const std::uint32_t members = forest.words[w].members;
    if (members == 0) return;
    const bool has_runs = forest.joins_next_cell();
    for (int64_t i = 0; i < forest.distance_count; ++i) {
      const int64_t distance = forest.distances[i];
      if (distance == 0) continue;
      std::uint32_t links = members & forest.members_from((32 * w) - distance);
      // Where two runs lie side by side, their first link is enough.
      if (has_runs) links &= distance == 1 ? 1U : ~(links << 1U);
      for (; links != 0; links &= links - 1) {
        const int64_t position = (32 * w) + lowest_set_bit(links);
        forest.unite(forest.node_at(position), forest.node_at(position - distance));
      }
    }
  }
};

template <class Node>
struct count_roots {
  run_forest<Node> forest;

  DEVARRAY_FN void operator()(int64_t w, int64_t* counts) const {
    const run_word word = forest.words[w];
    int64_t count = 0;
    for (int64_t node = word.first_node(); node <= word.last_node; ++node) {
      count += forest.parents[node] == static_cast<Node>(node) ? 1 : 0;
    }
    counts[w] = count;
  }
};

/// Names each root by its place among the roots, from 1.
template <class Node, class Label>
struct number_roots {
  run_forest<Node> forest;

  DEVARRAY_FN void operator()(int64_t w, const int64_t* so_far, Label* names) const {
    const run_word word = forest.words[w];
    int64_t number = so_far[w];
    for (int64_t node = word.last_node; node >= word.first_node(); --node) {
      if (forest.parents[node] == static_cast<Node>(node))
        names[node] = static_cast<Label>(number--);
    }
  }
};

/// Gives each run its root's name or, for `bool`, whether it is joined to a seed.
template <class Node, class Name>
struct name_runs {
  run_forest<Node> forest;

  DEVARRAY_FN void operator()(int64_t w, Name* names) const {
    if (w == 0) names[0] = Name{};
    const run_word word = forest.words[w];
    for (int64_t node = word.first_node(); node <= word.last_node; ++node) {
      const Node root = forest.root_of(static_cast<Node>(node));
      if constexpr (std::same_as<Name, bool>) {
        names[node] = root == 0;
      } else if (root != static_cast<Node>(node)) {
        names[node] = names[root];
      }
    }
  }
};

template <class Name>
struct name_of_element {
  const run_word* words;
  const Name* names;

  DEVARRAY_FN Name operator()(int64_t position) const {
    const run_word& word = words[position >> 5];
    const auto bit = static_cast<int>(position & 31);
    const int64_t is_member = (word.members >> bit) & 1U;
    return names[word.node_at(bit) & -is_member];
  }
};

/// The components of an image's members. `Node` can count all the cells.
template <class Node>
class components {
 public:
  components(const window& of, const flag_array& structure, const region& cells)
      : layout_(of),
        distances_(allocate_region({product(of.size) / 2}, sizeof(int64_t))),
        words_(allocate_region({layout_.words}, sizeof(run_word))),
        parents_(allocate_region({layout_.words, 32}, sizeof(Node))),
        forest_{to_write<run_word>(words_), to_write<Node>(parents_), to_write<int64_t>(distances_),
                distances_.shape()[0]} {
    dependent_t<find_distances, Node> finder{{}, {}, of.shape.rank()};
    std::copy(of.size.begin(), of.size.end(), finder.sizes);
    std::copy(layout_.image.strides.begin(), layout_.image.strides.end(), finder.strides);
    devarray::for_each(distances_.shape(), finder, structure.flags(),
                       to_write<int64_t>(distances_));
    const auto* const bits = to_read<std::uint64_t>(cells);
    auto counts = empty<count>({layout_.words});
    for_each_word(find_runs<Node>{forest_}, bits, counts);
    for_each_word(plant_runs<Node>{forest_}, bits, devarray::cumsum(counts));
    for_each_word(join_runs<Node>{forest_});
  }

  /// Whether each element is joined to a seed.
  device_array<bool> seeded() const { return named<bool>(room_for_names(sizeof(bool))); }

  /// The labels, and how many there are. Waits for the device.
  template <class Label>
  std::pair<device_array<Label>, int64_t> labelled() const {
    auto counts = empty<count>({layout_.words});
    for_each_word(count_roots<Node>{forest_}, counts);
    const auto so_far = devarray::cumsum(counts);
    const region names = room_for_names(sizeof(Label));
    for_each_word(number_roots<Node, Label>{forest_}, so_far, to_write<Label>(names));
    return {named<Label>(names), so_far(-1).item()};
  }

 private:
  using count = dependent_t<int64_t, Node>;

  template <class Step, class... Arguments>
  void for_each_word(const Step& step, Arguments&&... arguments) const {
    devarray::for_each({layout_.words}, step, std::forward<Arguments>(arguments)...);
  }

  region room_for_names(int64_t itemsize) const {
    return allocate_region(parents_.shape(), itemsize);
  }

  template <class Name>
  device_array<Name> named(const region& names) const {
    for_each_word(name_runs<Node, Name>{forest_}, to_write<Name>(names));
    return fuse(name_of_element<Name>{forest_.words, to_read<Name>(names)},
                positions(layout_.image));
  }

  component_layout layout_;
  region distances_;
  region words_;
  region parents_;
  run_forest<Node> forest_;
};

/// The cells of an image: `kinds` has one for each element, and the margins are `outside`.
template <array_like Kinds>
region cells_of(const window& of, Kinds&& kinds, std::uint8_t outside) {
  const component_layout placed(of);
  region cells = access::region_of(full<value_type_t<Kinds>>({placed.words, 32}, outside));
  store(cells.with(placed.image), to_lazy(std::forward<Kinds>(kinds)));
  return cells;
}

/// Calls `use` with the components of some cells.
template <class Use>
auto with_components(const window& of, const flag_array& structure, const region& cells,
                     const Use& use) {
  if (cells.elements.size() <= std::numeric_limits<std::uint32_t>::max()) {
    return use(components<dependent_t<std::uint32_t, Use>>(of, structure, cells));
  }
  return use(components<dependent_t<std::uint64_t, Use>>(of, structure, cells));
}

}  // namespace devarray::detail::image
