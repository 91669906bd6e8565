// Where each encoding keeps its samples. A new encoding is one more line in kLayouts.
#pragma once

#include <array>
#include <string_view>

namespace boxpush {

// Where one channel's samples lie in a row.
struct Channel {
  int first_byte;
  int stride_bytes;
  int pixels = 1;  // That a sample speaks for.
};

enum class Colour { kRgb, kYuv, kGrey };

// The plane after the first, in which some encodings keep U and V.
struct ChromaPlane {
  int rows_covered = 0;  // Picture rows for each of its own. 0: there is no such plane.
  int steps = 1;         // Its row stride, in units of the frame's `step`.
};

struct Layout {
  std::string_view encoding;
  Colour colour;
  std::array<Channel, 3> channels;  // R, G, B or Y, U, V. Grey has only the first.
  ChromaPlane chroma = {};
};

constexpr Layout kLayouts[] = {
    {"rgb8", Colour::kRgb, {{{0, 3}, {1, 3}, {2, 3}}}},
    {"bgr8", Colour::kRgb, {{{2, 3}, {1, 3}, {0, 3}}}},
    {"rgba8", Colour::kRgb, {{{0, 4}, {1, 4}, {2, 4}}}},
    {"bgra8", Colour::kRgb, {{{2, 4}, {1, 4}, {0, 4}}}},
    {"yuv422_yuy2", Colour::kYuv, {{{0, 2}, {1, 4, 2}, {3, 4, 2}}}},
    {"yuyv", Colour::kYuv, {{{0, 2}, {1, 4, 2}, {3, 4, 2}}}},
    {"yuv422", Colour::kYuv, {{{1, 2}, {0, 4, 2}, {2, 4, 2}}}},
    {"uyvy", Colour::kYuv, {{{1, 2}, {0, 4, 2}, {2, 4, 2}}}},
    {"nv12", Colour::kYuv, {{{0, 1}, {0, 2, 2}, {1, 2, 2}}}, {2}},
    {"nv21", Colour::kYuv, {{{0, 1}, {1, 2, 2}, {0, 2, 2}}}, {2}},
    {"nv24", Colour::kYuv, {{{0, 1}, {0, 2}, {1, 2}}}, {1, 2}},
    {"mono8", Colour::kGrey, {{{0, 1}}}},
    {"mono16", Colour::kGrey, {{{1, 2}}}},
};
constexpr Layout kMono16BigEndian{"mono16", Colour::kGrey, {{{0, 2}}}};

}  // namespace boxpush
