// Turns a camera frame into the network's input: colour conversion and area resize in one pass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace boxpush {

// With more pixels, a sum over the whole frame would not fit 32 bits.
constexpr int64_t kMaxPixels = int64_t{1} << 24;
constexpr int64_t kMaxSide = 16384;

// The fields of a sensor_msgs/Image.
struct Frame {
  const uint8_t* data;
  size_t size;
  int64_t width;
  int64_t height;
  int64_t step;
  std::string_view encoding;
  bool big_endian;
  bool full_range = false;  // Of YUV. The message does not say.
};

// Fills `rgb` (height x width x 3). The arithmetic is integer, so every CPU gives the same bytes.
// Throws std::invalid_argument, with a message for the user, if the frame cannot be read.
void to_input(const Frame& frame, uint8_t* rgb, int width, int height);

}  // namespace boxpush
