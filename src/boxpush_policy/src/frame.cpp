// The output is made in bands of a few rows. First the source rows that each of them covers are
// added up, byte by byte and whatever the encoding. Then the band is turned on its side, so that
// adding up columns and converting colours also work on whole vectors. At last it is turned back.
#include "frame.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "layouts.hpp"

// NEON is part of every aarch64 CPU. AVX is not part of every x86-64 one, so the loader picks.
#if defined(__x86_64__) && __GNUC__ >= 12
#define BOXPUSH_HOT __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#elif defined(__x86_64__) && !defined(__clang__)
#define BOXPUSH_HOT __attribute__((target_clones("avx2", "default")))
#else
#define BOXPUSH_HOT
#endif

namespace boxpush {
namespace {

constexpr int kBandRows = 8;
constexpr int kStripBytes = 128;  // Of a row. Their sums fit in registers.
constexpr int64_t kBufferRows = 16, kPageBytes = 4096;

// One sum for each row of a band.
using Column = uint32_t __attribute__((vector_size(kBandRows * sizeof(uint32_t))));

int64_t ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }

int64_t round_up(int64_t a, int64_t b) { return ceil_div(a, b) * b; }

// An output pixel's length, in the largest unit in which a source pixel's is whole too.
int64_t output_units(int64_t source, int64_t output) { return source / std::gcd(source, output); }

// Along one axis, how much of each output pixel lies in each of a run of the source's samples.
struct Taps {
  Taps(int64_t source, int sample_pixels, int output) : first(output) {
    const int64_t output_length = output_units(source, output);
    const int64_t sample_length = output_units(output, source) * sample_pixels;
    for (int i = 0; i < output; ++i) {
      first[i] = i * output_length / sample_length;
      count = std::max<int>(count, ceil_div((i + 1) * output_length, sample_length) - first[i]);
    }
    for (int i = 0; i < output; ++i) {
      // All runs are as long as the longest, so the last ones must start earlier.
      first[i] = std::min<int>(first[i], ceil_div(source, sample_pixels) - count);
      for (int64_t sample = first[i]; sample < first[i] + count; ++sample) {
        const int64_t from = std::max(sample * sample_length, i * output_length);
        const int64_t to = std::min((sample + 1) * sample_length, (i + 1) * output_length);
        weights.push_back(std::max<int64_t>(to - from, 0));
      }
    }
  }

  int count = 0;
  std::vector<int> first;
  std::vector<uint32_t> weights;  // `count` for each output pixel.
};

struct Plane {
  int64_t start_byte, stride, rows;
  int rows_covered;
  int64_t row_bytes = 0;  // Up to the last one that is needed.
};

int channel_count(const Layout& layout) { return layout.colour == Colour::kGrey ? 1 : 3; }

int plane_of(const Layout& layout, int channel) { return channel && layout.chroma.rows_covered; }

std::vector<Plane> planes_of(const Layout& layout, const Frame& frame) {
  std::vector<Plane> planes{{0, frame.step, frame.height, 1}};
  if (const int covered = layout.chroma.rows_covered) {
    planes.push_back({frame.step * frame.height, frame.step * layout.chroma.steps,
                      ceil_div(frame.height, covered), covered});
  }
  for (int c = 0; c < channel_count(layout); ++c) {
    const Channel& channel = layout.channels[c];
    const int64_t last_sample = (frame.width - 1) / channel.pixels;
    int64_t& bytes = planes[plane_of(layout, c)].row_bytes;
    bytes = std::max(bytes, channel.first_byte + last_sample * channel.stride_bytes + 1);
  }
  return planes;
}

template <int kBytes, typename Sum>
[[gnu::always_inline]] inline void add_strip(const uint8_t* row, int64_t stride,
                                             const uint32_t* weights, int count,
                                             Sum* __restrict sums) {
  // NEON widens, multiplies and adds in one instruction, if both factors are bytes.
  using Weight = std::conditional_t<sizeof(Sum) == 2, uint8_t, uint16_t>;
  Sum totals[kBytes] = {};
  for (int tap = 0; tap < count; ++tap, row += stride) {
    const Weight weight = weights[tap];
    for (int i = 0; i < kBytes; ++i) totals[i] += weight * row[i];
  }
  for (int i = 0; i < kBytes; ++i) sums[i] = totals[i];
}

// Adds up the source rows that output row `y` covers.
template <typename Sum>
BOXPUSH_HOT void add_rows(const uint8_t* data, const Plane& plane, const Taps& taps, int y,
                          Sum* __restrict sums) {
  const uint8_t* row = data + plane.start_byte + taps.first[y] * plane.stride;
  const uint32_t* weights = &taps.weights[y * taps.count];
  const int64_t bytes = plane.row_bytes;
  if (bytes < kStripBytes) {
    for (int i = 0; i < bytes; ++i)
      add_strip<1>(row + i, plane.stride, weights, taps.count, sums + i);
    return;
  }
  for (int64_t i = 0; i < bytes; i += kStripBytes) {
    const int64_t at = std::min(i, bytes - kStripBytes);  // The last strip may overlap.
    add_strip<kStripBytes>(row + at, plane.stride, weights, taps.count, sums + at);
  }
}

template <typename Sum>
BOXPUSH_HOT void turn(const Sum* rows, int64_t length, Sum* __restrict columns) {
  for (int64_t i = 0; i < length; ++i) {
    for (int y = 0; y < kBandRows; ++y) columns[i * kBandRows + y] = rows[y * length + i];
  }
}

BOXPUSH_HOT void turn_back(const uint8_t* columns, int64_t length, uint8_t* __restrict rows) {
#pragma GCC ivdep  // The rows do not overlap.
  for (int64_t i = 0; i < length; ++i) {
    for (int y = 0; y < kBandRows; ++y) rows[y * length + i] = columns[i * kBandRows + y];
  }
}

template <typename Sum>
BOXPUSH_HOT void add_columns(const Sum* columns, const Channel& channel, const Taps& taps,
                             uint32_t* __restrict sums) {
  const int64_t stride = channel.stride_bytes * kBandRows;
  const uint32_t* weight = taps.weights.data();
  const int count = taps.count;
  for (const int first : taps.first) {
    const Sum* c = columns + channel.first_byte * kBandRows + first * stride;
    Column total = {};
    for (int tap = 0; tap < count; ++tap, c += stride) {
      total += Column{c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]} * *weight++;
    }
    std::memcpy(sums, &total, sizeof total);
    sums += kBandRows;
  }
}

// Divides by an area with a multiplication, which vector units can do.
struct Divisor {
  explicit Divisor(int64_t area) {
    while (area << headroom_bits > kMaxPixels) --headroom_bits;
    reciprocal = ceil_div(kMaxPixels << 31, area << headroom_bits);
  }

  int headroom_bits = 24;
  uint32_t reciprocal;
};

// Turns sums into means with 8 fractional bits.
BOXPUSH_HOT void divide(uint32_t* sums, int count, Divisor by) {
  for (int i = 0; i < count; ++i) {
    const uint32_t high = uint64_t{sums[i] << by.headroom_bits} * by.reciprocal >> 32;
    sums[i] = high >> 15;
  }
}

// BT.601. The factors have 12 fractional bits.
struct YuvFactors {
  int32_t black, luma, red_v, green_u, green_v, blue_u;
};
constexpr YuvFactors kLimitedRange{16, 4769, 6537, 1605, 3330, 8263};  // As OpenCV reads YUV.
constexpr YuvFactors kFullRange{0, 4096, 5743, 1410, 2925, 7258};      // libcamera's sYCC.

// `means` and `bytes` hold one channel after the other, each `count` long.
BOXPUSH_HOT void to_bytes(const uint32_t* means, int count, Colour colour, YuvFactors yuv,
                          uint8_t* __restrict bytes) {
  if (colour != Colour::kYuv) {
    if (colour == Colour::kRgb) count *= 3;
    for (int i = 0; i < count; ++i) bytes[i] = (means[i] + 128) >> 8;
    return;
  }
  const auto byte = [](int32_t value) { return std::clamp((value + (1 << 19)) >> 20, 0, 255); };
  for (int i = 0; i < count; ++i) {
    const int32_t y = yuv.luma * std::max(static_cast<int32_t>(means[i]) - yuv.black * 256, 0);
    const int32_t u = static_cast<int32_t>(means[count + i]) - 128 * 256;
    const int32_t v = static_cast<int32_t>(means[2 * count + i]) - 128 * 256;
    bytes[i] = byte(y + yuv.red_v * v);
    bytes[count + i] = byte(y - yuv.green_u * u - yuv.green_v * v);
    bytes[2 * count + i] = byte(y + yuv.blue_u * u);
  }
}

// For frames of one shape. `Sum` must hold a sum down the rows.
template <typename Sum>
class Converter {
 public:
  Converter(const Layout& layout, const Frame& frame, int width, int height)
      : layout_(layout),
        planes_(planes_of(layout, frame)),
        width_(width),
        height_(height),
        area_(output_units(frame.width, width) * output_units(frame.height, height)),
        means_(3 * width * kBandRows),
        bytes_(means_.size()),
        turned_(means_.size()),
        band_(means_.size()) {
    for (const Plane& plane : planes_) {
      rows_.emplace_back(frame.height, plane.rows_covered, height);
      sums_.resize(std::max<size_t>(sums_.size(), plane.row_bytes * kBandRows));
    }
    turned_sums_.resize(sums_.size());
    for (int c = 0; c < channel_count(layout); ++c) {
      columns_.emplace_back(frame.width, layout.channels[c].pixels, width);
    }
  }

  void convert(const uint8_t* data, YuvFactors yuv, uint8_t* rgb) {
    const int channels = channel_count(layout_), count = width_ * kBandRows;
    for (int top = 0; top < height_; top += kBandRows) {
      const int rows = std::min(kBandRows, height_ - top);
      for (int c = 0; c < channels; ++c) {
        const int plane = plane_of(layout_, c);
        if (c == 0 || plane != plane_of(layout_, c - 1)) add_band(data, plane, top, rows);
        add_columns(turned_sums_.data(), layout_.channels[c], columns_[c], &means_[c * count]);
      }
      divide(means_.data(), channels * count, area_);
      to_bytes(means_.data(), count, layout_.colour, yuv, bytes_.data());
      interleave();
      turn_back(turned_.data(), 3 * width_, band_.data());
      std::copy_n(band_.data(), 3 * width_ * rows, rgb + int64_t{3} * width_ * top);
    }
  }

 private:
  void add_band(const uint8_t* data, int plane, int top, int rows) {
    const int64_t length = planes_[plane].row_bytes;
    for (int y = 0; y < rows; ++y) {
      add_rows(data, planes_[plane], rows_[plane], top + y, &sums_[y * length]);
    }
    turn(sums_.data(), length, turned_sums_.data());
  }

  void interleave() {
    // Grey stands for all three channels.
    const int channel_bytes = layout_.colour == Colour::kGrey ? 0 : width_ * kBandRows;
    const uint8_t *column = bytes_.data(), *end = column + width_ * kBandRows;
    for (uint8_t* out = turned_.data(); column < end; column += kBandRows) {
      for (int c = 0; c < 3; ++c, out += kBandRows) {
        std::memcpy(out, column + c * channel_bytes, kBandRows);
      }
    }
  }

  const Layout& layout_;
  std::vector<Plane> planes_;
  int width_, height_;
  Divisor area_;
  std::vector<Taps> rows_, columns_;  // For each plane, and for each channel.
  // One band, at each of its stages.
  std::vector<Sum> sums_, turned_sums_;
  std::vector<uint32_t> means_;
  std::vector<uint8_t> bytes_, turned_, band_;
};

// Making a converter can take longer than using it, so each thread keeps its last one.
template <typename Sum>
void convert(const Layout& layout, const Frame& frame, uint8_t* rgb, int width, int height) {
  const std::tuple shape{&layout, frame.width, frame.height, frame.step, width, height};
  thread_local std::remove_const_t<decltype(shape)> last_shape;
  thread_local std::optional<Converter<Sum>> converter;
  if (!converter || shape != last_shape) converter.emplace(layout, frame, width, height);
  last_shape = shape;
  converter->convert(frame.data, frame.full_range ? kFullRange : kLimitedRange, rgb);
}

const Layout& layout_of(const Frame& frame) {
  if (frame.encoding == "mono16" && frame.big_endian) return kMono16BigEndian;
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
  int64_t end = 0, padded_end = 0, buffer_bytes = 0;
  for (const Plane& plane : planes_of(layout, frame)) {
    if (plane.stride < plane.row_bytes) refuse(frame, bad_step);
    // The last row needs no padding.
    end = plane.start_byte + (plane.rows - 1) * plane.stride + plane.row_bytes;
    padded_end = plane.start_byte + plane.rows * plane.stride;
    buffer_bytes += round_up(frame.height, kBufferRows) / plane.rows_covered * plane.stride;
  }
  // Drivers send their whole buffer, which ends with spare rows or on a page. Any other surplus
  // that could be spread over the rows shows that the step or the encoding is wrong.
  const int64_t size = frame.size;
  const bool is_buffer =
      size % kPageBytes == 0 ? size <= round_up(buffer_bytes, kPageBytes) : size == buffer_bytes;
  if (size < end || (size >= padded_end + frame.height && !is_buffer)) {
    refuse(frame, "needs " + std::to_string(end) + " bytes but has " + std::to_string(frame.size));
  }
}

}  // namespace

void to_input(const Frame& frame, uint8_t* rgb, int width, int height) {
  const Layout& layout = layout_of(frame);
  check(layout, frame);
  // Usual camera heights fit 16-bit sums, of which a vector holds twice as many.
  if (output_units(frame.height, height) <= UINT8_MAX) {
    convert<uint16_t>(layout, frame, rgb, width, height);
  } else {
    convert<uint32_t>(layout, frame, rgb, width, height);
  }
}

}  // namespace boxpush
