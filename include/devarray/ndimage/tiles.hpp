// Running a filter over an image, a tile at a time: load, filter, store.
//
// A *reader* turns an element into the type that the filter works in, and has the value `outside`
// the image. A *filter* takes a team and a `tile`, and returns the buffer with its results. A
// *writer* turns a result into an element.
#pragma once

#include <devarray/backend/tiles.hpp>
#include <devarray/ndimage/tile_plan.hpp>

#include <cstddef>
#include <utility>

namespace devarray::detail::image {

using team = backend::tile_team;

/// Calls `body(0)`, `body(1)`, … with no loop, so that small arrays can stay in registers.
template <class Body, int... Index>
DEVARRAY_FN void unrolled(std::integer_sequence<int, Index...> /*all*/,
                          [[maybe_unused]] const Body& body) {
  (body(Index), ...);
}
template <int Count, class Body>
DEVARRAY_FN void unrolled(const Body& body) {
  unrolled(std::make_integer_sequence<int, Count>{}, body);
}

template <class Value>
struct tile {
  Value* values;  ///< Buffer 0. The window of output p starts at `values[p]`.
  int elements;
  int span;  ///< The outputs lie among so many positions.
  int room;
  int64_t index;  ///< Among the tiles of this launch.

  DEVARRAY_FN Value* buffer(int number) const { return values + (int64_t{number} * room); }
};

template <class Value>
DEVARRAY_FN void fill_buffer(team members, int span, Value* buffer, Value value) {
  members.each_simd(span, [=](int p) { buffer[p] = value; });
}

/// Where one tile lies in the image.
class tile_map {
 public:
  DEVARRAY_FN tile_map(const tile_grid& grid, std::byte* memory)
      : grid_(&grid),
        place_(reinterpret_cast<tile_place*>(memory)),
        rows_(reinterpret_cast<tile_row*>(memory + sizeof(tile_place))) {}

  DEVARRAY_FN void move_to(team members, int64_t index) const {
    members.each(1, [&](int /*only*/) { find_place(index); });
    members.each(grid_->rows, [&](int row) { rows_[row] = find_row(row); });
  }

  template <class Reader>
  DEVARRAY_FN void load(team members, const typename Reader::input* image, Reader reader,
                        typename Reader::value* values) const {
    const tile_row* const rows = rows_;
    const tile_axis& last = grid_->axes[grid_->rank - 1];
    const int pitch = last.padded();
    const int64_t first = place_->start[grid_->rank - 1] - last.before;
    const int left = first < 0 ? static_cast<int>(-first) : 0;
    const int right =
        first + pitch > last.extent ? static_cast<int>(first + pitch - last.extent) : 0;
    const int inside = pitch - left - right;

    members.each_row(grid_->rows, inside, [=](int row, auto each_column) {
      auto* const to = values + (row * pitch) + left;
      if (rows[row].source < 0) {
        each_column([=](int column) { to[column] = reader.outside; });
      } else {
        const auto* const from = image + rows[row].source + first + left;
        each_column([=](int column) { to[column] = reader(from[column]); });
      }
    });
    if (inside == pitch) return;
    // Down the columns, since finding a column's source is the costly part.
    members.each_row(left + right, grid_->rows, [=, map = *this](int edge, auto each_row) {
      const int column = edge < left ? edge : edge + inside;
      const int64_t source = map.source_column(first + column);
      each_row([=](int row) {
        const int64_t start = rows[row].source;
        values[(row * pitch) + column] =
            source < 0 || start < 0 ? reader.outside : reader(image[start + source]);
      });
    });
  }

  template <class Value, class Writer>
  DEVARRAY_FN void store(team members, const Value* results, Writer writer,
                         typename Writer::output* image) const {
    const tile_row* const rows = rows_;
    const tile_axis& last = grid_->axes[grid_->rank - 1];
    const int pitch = last.padded();
    const int skipped = place_->skipped[grid_->rank - 1];
    const int64_t first = place_->start[grid_->rank - 1] + skipped;
    members.each_row(grid_->rows, last.core - skipped, [=](int row, auto each_column) {
      if (rows[row].target < 0) return;
      const Value* const from = results + (row * pitch) + skipped;
      auto* const to = image + rows[row].target + first;
      each_column([=](int column) { to[column] = writer(from[column]); });
    });
  }

 private:
  DEVARRAY_FN void find_place(int64_t index) const {
    for (int i = grid_->rank - 1; i >= 0; --i) {
      const tile_axis& axis = grid_->axes[i];
      const int64_t wanted = index % axis.tiles * axis.core;
      place_->start[i] = wanted + axis.core > axis.extent ? axis.extent - axis.core : wanted;
      place_->skipped[i] = static_cast<int>(wanted - place_->start[i]);
      index /= axis.tiles;
    }
  }

  DEVARRAY_FN tile_row find_row(int row) const {
    tile_row found{0, 0};
    for (int i = grid_->rank - 2; i >= 0; --i) {
      const tile_axis& axis = grid_->axes[i];
      const int outer = i > 0 ? row / axis.padded() : 0;
      const int at = row - (outer * axis.padded());
      row = outer;
      const int64_t index = place_->start[i] + at;
      const int64_t source = index_inside(index - axis.before, axis.extent, axis.beyond);
      const bool is_output = at >= place_->skipped[i] && at < axis.core;
      found.source = found.source < 0 || source < 0 ? -1 : found.source + (source * axis.stride);
      found.target = found.target < 0 || !is_output ? -1 : found.target + (index * axis.stride);
    }
    return found;
  }

  DEVARRAY_FN int64_t source_column(int64_t at) const {
    const tile_axis& last = grid_->axes[grid_->rank - 1];
    const int channels = grid_->channels;
    if (channels == 1) return index_inside(at, last.extent, last.beyond);
    const int64_t pixel = (at < 0 ? at - channels + 1 : at) / channels;
    const int64_t source = index_inside(pixel, last.extent / channels, last.beyond);
    return source < 0 ? -1 : at + ((source - pixel) * channels);
  }

  const tile_grid* grid_;
  tile_place* place_;
  tile_row* rows_;
};

template <class Reader, class Filter, class Writer>
struct filter_tiles {
  using value = typename Reader::value;

  tile_grid grid;
  int64_t first_tile;
  const typename Reader::input* input;
  typename Writer::output* output;
  Reader reader;
  Filter filter;
  Writer writer;

  DEVARRAY_FN void operator()(team members, int64_t index, std::byte* memory) const {
    const tile_map map(grid, memory);
    auto* const values = reinterpret_cast<value*>(memory + grid.table_bytes);
    map.move_to(members, first_tile + index);
    map.load(members, input, reader, values);
    const tile<value> loaded{values, grid.elements, grid.span, grid.room, index};
    map.store(members, filter(members, loaded), writer, output);
  }
};

/// Filters `count` tiles of the contiguous `input`, from the tile `first` on.
template <class Reader, class Filter, class Writer>
void filter_into(const region& output, const region& input, const tile_plan& plan, int64_t first,
                 int64_t count, const Reader& reader, const Filter& filter, const Writer& writer) {
  const operation_scope named(plan.name);
  backend::for_each_tile(count, plan.bytes,
                         filter_tiles<Reader, Filter, Writer>{
                             plan.grid, first, to_read<typename Reader::input>(input),
                             to_write<typename Writer::output>(output), reader, filter, writer});
}

template <class Reader, class Filter, class Writer>
region filtered(const region& input, const tile_plan& plan, const Reader& reader,
                const Filter& filter, const Writer& writer) {
  region output = allocate_region(input.shape(), sizeof(typename Writer::output));
  filter_into(output, input, plan, 0, plan.tiles, reader, filter, writer);
  return output;
}

}  // namespace devarray::detail::image
