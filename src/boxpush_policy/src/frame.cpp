// Each output row is made in three steps: add up the source rows that it covers, byte by byte
// and whatever the encoding; add up the columns; convert the colour of the few pixels left.
#include "frame.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "layouts.hpp"

// NEON is part of every aarch64 CPU. AVX2 is not part of every x86-64 one, so the loader picks.
#if defined(__x86_64__) && !defined(__clang__)
#define BOXPUSH_HOT __attribute__((target_clones("avx2", "default")))
#else
#define BOXPUSH_HOT
#endif

namespace boxpush {
namespace {

using Vector = uint32_t __attribute__((vector_size(kLanes * sizeof(uint32_t))));

int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

// One axis, measured in the largest unit in which source and output pixels are both whole.
struct Axis {
  Axis(int64_t source, int output)
      : source_units(output / std::gcd<int64_t>(source, output)),
        output_units(source / std::gcd<int64_t>(source, output)) {}

  int64_t first_source(int output) const { return output * output_units / source_units; }
  int64_t last_source(int output) const { return ((output + 1) * output_units - 1) / source_units; }

  // How much of an output pixel the `count` source pixels from `first` on cover.
  uint32_t overlap(int output, int64_t first, int count) const {
    const int64_t from = std::max(first * source_units, output * output_units);
    const int64_t to = std::min((first + count) * source_units, (output + 1) * output_units);
    return std::max<int64_t>(to - from, 0);
  }

  int64_t source_units;
  int64_t output_units;
};

int64_t row_bytes(const Plane& plane, int64_t width) {
  const int64_t groups = ceil_div(width, plane.group_pixels);
  const int64_t last_pixels = width - (groups - 1) * plane.group_pixels;
  int last_bytes = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    if (plane.lanes[lane].pixels && plane.lanes[lane].first_pixel < last_pixels) {
      last_bytes = lane + 1;
    }
  }
  return (groups - 1) * plane.group_bytes + last_bytes;
}

// Several rows at a time, because loading and storing the sums is what costs.
constexpr int kRowsAtOnce = 4;

template <typename Sum>
BOXPUSH_HOT void add_rows(const uint8_t* const* rows, const Sum* weights, int64_t bytes,
                          Sum* __restrict sums) {
  const uint8_t *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];
  const Sum wa = weights[0], wb = weights[1], wc = weights[2], wd = weights[3];
  for (int64_t i = 0; i < bytes; ++i) {
    sums[i] += wa * a[i] + wb * b[i] + wc * c[i] + wd * d[i];
  }
}

template <typename Sum>
BOXPUSH_HOT void add_columns(const Sum* sums, const int* starts, const Vector* weights, int taps,
                             int group_bytes, int width, Vector* __restrict totals) {
  for (int x = 0; x < width; ++x) {
    const Sum* group = sums + starts[x];
    Vector total = {};
    for (int tap = 0; tap < taps; ++tap, group += group_bytes) {
      total += Vector{group[0], group[1], group[2], group[3]} * *weights++;
    }
    totals[x] = total;
  }
}

// Shrinks one plane, an output row at a time. `Sum` must hold 255 * rows.output_units.
template <typename Sum>
class PlaneShrinker {
 public:
  PlaneShrinker(const Plane& plane, const uint8_t* data, const Frame& frame, int width, int height)
      : plane_(plane),
        data_(data),
        stride_(frame.step * plane.steps),
        bytes_(row_bytes(plane, frame.width)),
        rows_(frame.height, height),
        starts_(width),
        totals_(width) {
    const Axis columns(frame.width, width);
    for (int x = 0; x < width; ++x) {
      starts_[x] = columns.first_source(x) / plane.group_pixels;
      taps_ = std::max<int>(taps_, columns.last_source(x) / plane.group_pixels - starts_[x] + 1);
    }
    weights_.resize(static_cast<size_t>(width) * taps_);
    for (int x = 0; x < width; ++x) {
      for (int tap = 0; tap < taps_; ++tap) {
        const int64_t pixel = (starts_[x] + tap) * plane.group_pixels;
        for (int i = 0; i < kLanes; ++i) {
          const Lane& lane = plane.lanes[i];
          weights_[x * taps_ + tap][i] = columns.overlap(x, pixel + lane.first_pixel, lane.pixels);
        }
      }
      starts_[x] *= plane.group_bytes;
    }
    // Every column has as many taps as the widest, so the last may reach past the row.
    sums_.resize(bytes_ + (taps_ + 1) * kLanes);
  }

  // Adds output row `y` to `channels`, which holds three runs of one sum per output pixel.
  void add_row(int y, uint32_t* channels) {
    std::fill(sums_.begin(), sums_.end(), 0);
    const int covered = plane_.rows_covered;
    const int64_t last = rows_.last_source(y) / covered;
    for (int64_t row = rows_.first_source(y) / covered; row <= last; row += kRowsAtOnce) {
      const uint8_t* rows[kRowsAtOnce];
      Sum weights[kRowsAtOnce];
      for (int i = 0; i < kRowsAtOnce; ++i) {
        rows[i] = data_ + std::min(row + i, last) * stride_;
        weights[i] = rows_.overlap(y, (row + i) * covered, covered);
      }
      add_rows(rows, weights, bytes_, sums_.data());
    }
    const int width = totals_.size();
    add_columns(sums_.data(), starts_.data(), weights_.data(), taps_, plane_.group_bytes, width,
                totals_.data());
    for (int i = 0; i < kLanes; ++i) {
      if (!plane_.lanes[i].pixels) continue;
      uint32_t* channel = channels + plane_.lanes[i].channel * width;
      for (int x = 0; x < width; ++x) channel[x] += totals_[x][i];
    }
  }

 private:
  Plane plane_;
  const uint8_t* data_;
  int64_t stride_;
  int64_t bytes_;
  Axis rows_;
  int taps_ = 0;
  std::vector<int> starts_;
  std::vector<Vector> weights_;
  std::vector<Sum> sums_;
  std::vector<Vector> totals_;
};

// Turns sums over `area` into RGB bytes. Means have 8 fractional bits until the last rounding.
BOXPUSH_HOT void finish_row(uint32_t* __restrict channels, int width, uint32_t area, Colour colour,
                            uint8_t* __restrict rgb) {
  const int shift = 63 - __builtin_clzll(area) + 31;
  const uint32_t reciprocal = ceil_div(int64_t{1} << shift, area);
  for (int i = 0; i < 3 * width; ++i) {
    channels[i] = uint64_t{channels[i]} * reciprocal >> (shift - 8);
  }
  const uint32_t* first = channels;
  const uint32_t* second = colour == Colour::kGrey ? first : first + width;
  const uint32_t* third = colour == Colour::kGrey ? first : second + width;
  if (colour != Colour::kYuv) {
    for (int x = 0; x < width; ++x) {
      rgb[3 * x] = (first[x] + 128) >> 8;
      rgb[3 * x + 1] = (second[x] + 128) >> 8;
      rgb[3 * x + 2] = (third[x] + 128) >> 8;
    }
    return;
  }
  // BT.601 with limited range, as OpenCV reads YUV. The factors have 12 fractional bits.
  const auto byte = [](int32_t value) { return std::clamp((value + (1 << 19)) >> 20, 0, 255); };
  for (int x = 0; x < width; ++x) {
    const int32_t y = 4769 * std::max(static_cast<int32_t>(first[x]) - 16 * 256, 0);
    const int32_t u = static_cast<int32_t>(second[x]) - 128 * 256;
    const int32_t v = static_cast<int32_t>(third[x]) - 128 * 256;
    rgb[3 * x] = byte(y + 6537 * v);
    rgb[3 * x + 1] = byte(y - 1605 * u - 3330 * v);
    rgb[3 * x + 2] = byte(y + 8263 * u);
  }
}

template <typename Sum>
void convert(const Layout& layout, const Frame& frame, uint8_t* rgb, int width, int height) {
  std::vector<PlaneShrinker<Sum>> planes;
  planes.emplace_back(layout.first, frame.data, frame, width, height);
  if (layout.second.group_bytes) {
    planes.emplace_back(layout.second, frame.data + frame.step * frame.height, frame, width,
                        height);
  }
  const uint32_t area =
      Axis(frame.width, width).output_units * Axis(frame.height, height).output_units;
  std::vector<uint32_t> channels(3 * width);
  for (int y = 0; y < height; ++y) {
    std::fill(channels.begin(), channels.end(), 0);
    for (auto& plane : planes) plane.add_row(y, channels.data());
    finish_row(channels.data(), width, area, layout.colour, rgb + int64_t{3} * width * y);
  }
}

Layout layout_of(const Frame& frame) {
  if (frame.encoding == "mono16" && frame.big_endian) {
    return {frame.encoding, Colour::kGrey, kMono16BigEndian};
  }
  for (const Layout& layout : kLayouts) {
    if (layout.encoding == frame.encoding) return layout;
  }
  std::string known;
  for (const Layout& layout : kLayouts) known.append(", ").append(layout.encoding);
  throw std::invalid_argument("the image encoding '" + std::string(frame.encoding) +
                              "' is not supported: set the camera to one of" + known.substr(1) +
                              ".");
}

[[noreturn]] void refuse(const Frame& frame, const std::string& cause) {
  throw std::invalid_argument("a " + std::to_string(frame.width) + "x" +
                              std::to_string(frame.height) + " " + std::string(frame.encoding) +
                              " frame " + cause + ": check the camera driver's settings.");
}

void check(const Layout& layout, const Frame& frame) {
  if (frame.width < 1 || frame.height < 1) refuse(frame, "is empty");
  if (std::max(frame.width, frame.height) > kMaxSide || frame.width * frame.height > kMaxPixels) {
    refuse(frame, "is too large (the limit is 16 megapixels)");
  }
  const std::string bad_step = "cannot have rows of " + std::to_string(frame.step) + " bytes";
  if (frame.step < 1 || frame.step > UINT32_MAX) refuse(frame, bad_step);
  int64_t start = 0, end = 0;
  for (const Plane& plane : {layout.first, layout.second}) {
    if (!plane.group_bytes) continue;
    const int64_t stride = frame.step * plane.steps, bytes = row_bytes(plane, frame.width);
    if (stride < bytes) refuse(frame, bad_step);
    const int64_t rows = ceil_div(frame.height, plane.rows_covered);
    end = start + (rows - 1) * stride + bytes;  // The last row needs no padding.
    start += rows * stride;
  }
  if (frame.size < static_cast<uint64_t>(end)) {
    refuse(frame, "needs " + std::to_string(end) + " bytes but has " + std::to_string(frame.size));
  }
}

}  // namespace

void to_input(const Frame& frame, uint8_t* rgb, int width, int height) {
  const Layout layout = layout_of(frame);
  check(layout, frame);
  // Usual camera heights fit 16-bit sums, of which a vector holds twice as many.
  if (255 * Axis(frame.height, height).output_units <= UINT16_MAX) {
    convert<uint16_t>(layout, frame, rgb, width, height);
  } else {
    convert<uint32_t>(layout, frame, rgb, width, height);
  }
}

}  // namespace boxpush
