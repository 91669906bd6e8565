// Where each encoding keeps its samples. A new encoding is one more line in kLayouts.
#pragma once

#include <array>
#include <string_view>

namespace boxpush {

constexpr int kLanes = 4;

// One byte of a group: the channel that it holds, and the pixels that it speaks for.
struct Lane {
  int channel;
  int first_pixel;
  int pixels;  // 0: the byte is ignored.
};

// A plane's rows are made of groups of up to four bytes, which are read as one vector.
struct Plane {
  int group_bytes;
  int group_pixels;
  std::array<Lane, kLanes> lanes;
  int rows_covered = 1;  // Picture rows per plane row.
  int steps = 1;         // The plane's row stride, in units of the frame's `step`.
};

enum class Colour { kRgb, kYuv, kGrey };

struct Layout {
  std::string_view encoding;
  Colour colour;
  Plane first;
  Plane second = {};  // Chroma, if it has a plane of its own.
};

constexpr Lane kUnused{0, 0, 0};
constexpr Plane kLuma{4, 4, {{{0, 0, 1}, {0, 1, 1}, {0, 2, 1}, {0, 3, 1}}}};
constexpr Plane kYuyv{4, 2, {{{0, 0, 1}, {1, 0, 2}, {0, 1, 1}, {2, 0, 2}}}};
constexpr Plane kUyvy{4, 2, {{{1, 0, 2}, {0, 0, 1}, {2, 0, 2}, {0, 1, 1}}}};
constexpr Plane kMono16BigEndian{4, 2, {{{0, 0, 1}, kUnused, {0, 1, 1}, kUnused}}};

constexpr Layout kLayouts[] = {
    {"rgb8", Colour::kRgb, {3, 1, {{{0, 0, 1}, {1, 0, 1}, {2, 0, 1}, kUnused}}}},
    {"bgr8", Colour::kRgb, {3, 1, {{{2, 0, 1}, {1, 0, 1}, {0, 0, 1}, kUnused}}}},
    {"rgba8", Colour::kRgb, {4, 1, {{{0, 0, 1}, {1, 0, 1}, {2, 0, 1}, kUnused}}}},
    {"bgra8", Colour::kRgb, {4, 1, {{{2, 0, 1}, {1, 0, 1}, {0, 0, 1}, kUnused}}}},
    {"yuv422_yuy2", Colour::kYuv, kYuyv},
    {"yuyv", Colour::kYuv, kYuyv},
    {"yuv422", Colour::kYuv, kUyvy},
    {"uyvy", Colour::kYuv, kUyvy},
    {"nv12", Colour::kYuv, kLuma, {4, 4, {{{1, 0, 2}, {2, 0, 2}, {1, 2, 2}, {2, 2, 2}}}, 2}},
    {"nv21", Colour::kYuv, kLuma, {4, 4, {{{2, 0, 2}, {1, 0, 2}, {2, 2, 2}, {1, 2, 2}}}, 2}},
    {"nv24", Colour::kYuv, kLuma, {4, 2, {{{1, 0, 1}, {2, 0, 1}, {1, 1, 1}, {2, 1, 1}}}, 1, 2}},
    {"mono8", Colour::kGrey, kLuma},
    {"mono16", Colour::kGrey, {4, 2, {{kUnused, {0, 0, 1}, kUnused, {0, 1, 1}}}}},
};

}  // namespace boxpush
