// The pages of a TIFF file as one array.
#pragma once

#include <devarray/io/image/options.hpp>
#include <devarray/io/image/tiff_description.hpp>
#include <devarray/io/image/tiff_page.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace devarray::detail {

class tiff_stack {
 public:
  // "m" keeps the file from being mapped, since a file that shrinks would then end the program.
  tiff_stack(input_file& file, const imread_options& options)
      : file_(file),
        size_(file.size()),
        options_(options),
        in_(file.context(), file.stream(), "rm") {
    description_ = in_.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    list_pages();
  }

  region load(const load_target& target) {
    auto pages = std::ssize(directories_);
    const tiff_page front = open(0);
    const std::optional<stack_description> stack =
        described_stack(description_, front.stored_shape());
    if (stack) check_stored_shape(in_.context(), stack->leading);
    // tifffile saves any stack of three or four images as colour planes, and means its own shape.
    planes_first_ = stack && stack->shape && front.is_planar();
    const int64_t stated = stack ? product(stack->leading) : pages;
    // Past 4 GiB, ImageJ gives tags only to the first page.
    const bool share_tags = pages == 1 && stated > 1 && stated <= front.room_for_pages(size_);
    if (share_tags) pages = stated;

    if (options_.page) {
      const int64_t number = checked_page(in_.context(), *options_.page, pages);
      return with_axes({}, load_pages(number, 1, share_tags, target));
    }
    if (stated > pages) {
      fail<io_error>(in_.context(), ": its description states ", stated, " pages, but it holds ",
                     pages, "; .page reads one of those");
    }
    if (!share_tags && description_.find("\"truncated\": true") != std::string::npos && pages > 1)
      fail<io_error>(in_.context(), ": it holds several truncated stacks: save each by itself");
    const region all = load_pages(0, pages, share_tags, target);
    if (!stack || stated != pages) return with_axes(pages > 1 ? dims(pages) : dims(), all);
    if (stack->shape && front.keeps_shape() && product(*stack->shape) == all.elements.size())
      return all.with(contiguous_layout(*stack->shape));
    return with_axes(stack->leading.rank() + 3 <= max_rank ? stack->leading : dims(pages), all);
  }

 private:
  /// Thumbnails, the smaller levels of a pyramid and masks are no pages.
  void list_pages() {
    const std::uint64_t first = TIFFCurrentDirOffset(*in_);
    const bool stops = options_.page && *options_.page >= 0;
    while (true) {
      const auto role = in_.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE);
      if ((role & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0)
        directories_.push_back(TIFFCurrentDirOffset(*in_));
      if (TIFFLastDirectory(*in_) != 0 || (stops && std::ssize(directories_) > *options_.page))
        break;
      in_.check(TIFFReadDirectory(*in_) != 0);
    }
    if (directories_.empty()) directories_.push_back(first);
  }

  tiff_page open(int64_t number) {
    const std::uint64_t directory = directories_[static_cast<std::size_t>(number)];
    if (TIFFCurrentDirOffset(*in_) != directory)
      in_.check(TIFFSetSubDirectory(*in_, directory) != 0);
    // ImageJ's palettes and inversion only colour the display of measured values.
    return {in_, options_.raw || is_from_imagej(description_), options_.raw};
  }

  /// As pages, rows, columns and channels, unless the planes come first.
  region load_pages(int64_t first, int64_t count, bool share_tags, const load_target& target) {
    const tiff_page front = open(share_tags ? 0 : first);
    int64_t least_bytes = front.check_size(size_);
    for (int64_t i = 1; i < count && !share_tags; ++i) {
      const tiff_page page = open(first + i);
      if (page.shape() != front.shape() || page.type() != front.type()) {
        fail<io_error>(in_.context(), ": page ", i, " is ", page.shape(), " of ",
                       dtype_name(page.type()), ", but page 0 is ", front.shape(), " of ",
                       dtype_name(front.type()), ": read one at a time with .page");
      }
      least_bytes += page.check_size(size_);
      if (least_bytes > static_cast<int64_t>(size_)) break;
    }
    dims shape = front.shape();
    shape.insert(0, count);
    if (least_bytes > static_cast<int64_t>(size_)) {
      fail<io_error>(in_.context(), ": the file states the shape ", shape, ", more than its ",
                     size_, " bytes can hold");
    }
    check_stored_shape(in_.context(), shape);
    array_loader loader(in_.context(), front.type(),
                        planes_first_ ? at_axes(shape, {0, 3, 1, 2}) : shape, target);
    const layout& stored = loader.array().elements;
    const layout images = planes_first_ ? transposed(stored, {0, 2, 3, 1}) : stored;
    for (int64_t i = 0; i < count; ++i) {
      const subscript page[] = {i};
      open(share_tags ? 0 : first + i)
          .load(loader, subscripted(images, page), file_, share_tags ? first + i : 0);
    }
    return loader.array();
  }

  /// Puts other axes in place of that of the pages, and drops that of a single channel.
  region with_axes(dims shape, const region& pages) const {
    shape.push_back(pages.shape()[1]);
    shape.push_back(pages.shape()[2]);
    if (planes_first_ || pages.shape()[3] > 1) shape.push_back(pages.shape()[3]);
    return pages.with(contiguous_layout(shape));
  }

  input_file& file_;
  std::uint64_t size_;
  imread_options options_;
  tiff_stream in_;
  std::string description_;
  bool planes_first_ = false;
  std::vector<std::uint64_t> directories_;  // Where the tags of each page are.
};

}  // namespace devarray::detail
