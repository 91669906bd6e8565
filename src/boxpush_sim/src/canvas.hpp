// Finds which cuboid each sample of a picture shows.
//
// A cuboid is the space behind six planes, and across the picture a plane's nearness (1 / depth)
// is linear. A ray enters at the farthest of the planes that face the camera and leaves at the
// nearest of the others, so a sample takes six additions and some comparisons, and nothing is
// projected or clipped. The picture is made a strip of tiles at a time, which stays in the cache.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "render.hpp"

// The loops over a tile are written for the compiler to vectorise. NEON is part of every aarch64
// CPU; on x86-64 the loader picks the widest vectors. All give the same bytes.
#if defined(__x86_64__) && !defined(__clang__)
#define BOXPUSH_HOT __attribute__((flatten, target_clones("avx512f", "avx2", "default")))
#else
#define BOXPUSH_HOT
#endif

namespace boxpush {

// A pixel is the mean of five samples, each on a line and in a column of its own. Upright and level
// edges, which are most edges here, then get as many shades as from a grid of 25.
constexpr int kSamples = 5;
constexpr float kSampleX[kSamples] = {0.1f, 0.5f, 0.9f, 0.3f, 0.7f};
constexpr int kSide = 4, kTilePixels = kSide * kSide, kTileSamples = kTilePixels * kSamples;

// Where a tile's samples are, in pixels from its corner: every pixel's first, then every second...
constexpr auto kPlaces = [] {
  struct {
    float x[kTileSamples], y[kTileSamples];
  } places{};
  for (int i = 0; i < kTileSamples; ++i) {
    places.x[i] = i % kSide + kSampleX[i / kTilePixels];
    places.y[i] = i % kTilePixels / kSide + (i / kTilePixels + 0.5f) / kSamples;
  }
  return places;
}();

using Ink = std::uint32_t;  // What a sample shows: a colour, or a cuboid's number.

// A face in this ink hides nothing: the samples behind it keep their ink, and gain this bit.
constexpr Ink kVeil = 1u << 27;

inline Ink pack(const Triple& colour, float shade) {
  Ink packed = 0;
  for (int channel = 0; channel < 3; ++channel) {
    const float level = std::min(std::max(0.0f, colour[channel] * shade + 0.5f), 255.0f);
    packed |= static_cast<int>(level) << (8 * channel);
  }
  return packed;
}

struct Vec {
  float x, y, z;
  Vec operator+(Vec o) const { return {x + o.x, y + o.y, z + o.z}; }
  Vec operator-(Vec o) const { return {x - o.x, y - o.y, z - o.z}; }
  Vec operator*(float k) const { return {x * k, y * k, z * k}; }
  float dot(Vec o) const { return x * o.x + y * o.y + z * o.z; }
};

inline Vec vec(const Triple& t) { return {t[0], t[1], t[2]}; }

// The camera's frame: x right, y down, z ahead.
struct Frame {
  explicit Frame(const Camera& camera) {
    const float cos_yaw = std::cos(camera.yaw), sin_yaw = std::sin(camera.yaw);
    const float cos_tilt = std::cos(camera.tilt), sin_tilt = std::sin(camera.tilt);
    const Vec level{sin_yaw, -cos_yaw, 0};
    const Vec plumb{-cos_yaw * sin_tilt, -sin_yaw * sin_tilt, -cos_tilt};
    right = level * std::cos(camera.roll) + plumb * std::sin(camera.roll);
    down = plumb * std::cos(camera.roll) - level * std::sin(camera.roll);
    ahead = {cos_yaw * cos_tilt, sin_yaw * cos_tilt, -sin_tilt};
  }
  Vec turned(Vec v) const { return {v.dot(right), v.dot(down), v.dot(ahead)}; }

  Vec right, down, ahead;
};

// A cuboid in view.
struct Shape {
  alignas(64) float within_tile[6][kTileSamples];  // Each plane's nearness, less the corner's.
  Vec planes[6];  // Nearness is plane . (x, y, 1), in pixels from the picture's centre.
  int fronts;     // So many of the planes, the first, face the camera.
  Ink inks[3];
};

// The tiles of one strip that a shape may touch.
struct Span {
  int shape, from, to;
};

struct alignas(64) Tile {
  float nearness[kTileSamples];
  Ink inks[kTileSamples];
};

class Canvas {
 public:
  // Finds what is in view. `ink(cuboid's number, normal)` says what a face is drawn in.
  template <typename Inker>
  void begin(const Cuboid* cuboids, int count, const Camera& camera, int width, int height,
             Inker ink) {
    left_ = -0.5f * width, top_ = -0.5f * height, nearest_ = 1 / camera.near;
    columns = (width + kSide - 1) / kSide, strips = (height + kSide - 1) / kSide;
    tiles.resize(columns);
    shapes.resize(std::max<std::size_t>(shapes.size(), count));
    spans.resize(strips);
    for (auto& strip : spans) strip.clear();

    const Frame frame(camera);
    const float per_x = camera.tan_x / -left_, per_y = camera.tan_y / -top_;
    const float secant_x = std::hypot(1.0f, camera.tan_x),
                secant_y = std::hypot(1.0f, camera.tan_y);
    int used = 0;
    float yaw = 0, c = 1, s = 0;  // A robot's parts share one yaw.
    for (int index = 0; index < count; ++index) {
      const Cuboid& cuboid = cuboids[index];
      const Triple& half = cuboid.half_size;
      const Vec centre = frame.turned(Vec{cuboid.x, cuboid.y, cuboid.z} - vec(camera.eye));
      const float radius = std::sqrt(vec(half).dot(vec(half)));
      if (std::abs(centre.x) - centre.z * camera.tan_x > radius * secant_x) continue;
      if (std::abs(centre.y) - centre.z * camera.tan_y > radius * secant_y) continue;

      if (cuboid.yaw != yaw) yaw = cuboid.yaw, c = std::cos(yaw), s = std::sin(yaw);
      const Vec axes[3] = {frame.turned({c, s, 0}), frame.turned({-s, c, 0}),
                           frame.turned({0, 0, 1})};
      Shape& shape = shapes[used];
      int fronts = 0, backs = 6;
      for (int axis = 2; axis >= 0; --axis) {
        // Of two opposite faces, only the nearer can face the camera.
        const float along = axes[axis].dot(centre), size = std::abs(half[axis]);
        const Vec away = axes[axis] * std::copysign(1.0f, along);
        const Vec slope{away.x * per_x, away.y * per_y, away.z};
        const float gap = std::abs(along) - size;
        shape.planes[--backs] = slope * (1 / std::max(kGrazing, std::abs(along) + size));
        if (gap > kGrazing) {
          shape.inks[fronts] = ink(index, away * -1);
          shape.planes[fronts++] = slope * (1 / gap);
        } else {
          shape.planes[--backs] = slope * (1 / std::min(-kGrazing, gap));
        }
      }
      shape.fronts = fronts;
      if (fronts == 0 || !outline(shape, used)) continue;
      for (int p = 0; p < 6; ++p) {
        const Vec plane = shape.planes[p];
        for (int i = 0; i < kTileSamples; ++i) {
          shape.within_tile[p][i] = plane.x * kPlaces.x[i] + plane.y * kPlaces.y[i];
        }
      }
      ++used;
    }
  }

  // Fills `tiles` with one strip of the picture.
  void draw(int strip, Ink background) {
    for (Tile& tile : tiles) {
      std::fill_n(tile.nearness, kTileSamples, std::numeric_limits<float>::min());
      std::fill_n(tile.inks, kTileSamples, background);
    }
    for (const Span& span : spans[strip]) {
      const int fronts = shapes[span.shape].fronts;
      if (fronts == 1) paint<1>(strip, span);
      if (fronts == 2) paint<2>(strip, span);
      if (fronts == 3) paint<3>(strip, span);
    }
  }

  int columns = 0, strips = 0;
  std::vector<Tile> tiles;
  std::vector<Shape> shapes;
  std::vector<std::vector<Span>> spans;  // By strip.

 private:
  static constexpr float kGrazing = 1e-6f;  // No plane is taken to pass closer to the eye.

  // Adds the shape's spans, and says if it has any. A ray hits where every front plane is nearer
  // than every other plane, so each such pair is a line that bounds the shape.
  bool outline(const Shape& shape, int number) {
    constexpr int kBatch = 32;  // Strips at a time.
    constexpr float kEndless = std::numeric_limits<float>::infinity();
    bool any = false;
    for (int first = 0; first < strips; first += kBatch) {
      float from[kBatch], to[kBatch];
      std::fill_n(from, kBatch, 0.0f);
      std::fill_n(to, kBatch, static_cast<float>(columns));
      for (int front = 0; front < shape.fronts; ++front) {
        for (int back = shape.fronts; back < 6; ++back) {
          const Vec line = shape.planes[front] - shape.planes[back];
          // In tiles; `best` is the line's value at the first tile's best corner.
          const float best = line.dot({left_, top_ + first * kSide, 1}) / kSide +
                             std::max(0.0f, line.x) + std::max(0.0f, line.y);
          const float per_value = -1 / std::max(1e-20f, std::abs(line.x));
          // A line bounds one end only. Branching on which would cost more than this.
          const float from_shift = line.x >= 0 ? 0 : -kEndless;
          const float to_shift = line.x >= 0 ? kEndless : 1;
          for (int i = 0; i < kBatch; ++i) {
            const float crossing = (best + line.y * i) * per_value;
            from[i] = std::max(from[i], from_shift + crossing);
            to[i] = std::min(to[i], to_shift - crossing);
          }
        }
      }
      int starts[kBatch], ends[kBatch];
      for (int i = 0; i < kBatch; ++i) {
        starts[i] = columns - static_cast<int>(std::max(0.0f, columns - from[i]));
        ends[i] = static_cast<int>(std::max(0.0f, to[i]));
      }
      for (int i = 0; i < std::min(kBatch, strips - first); ++i) {
        if (starts[i] >= ends[i]) continue;
        spans[first + i].push_back({number, starts[i], ends[i]});
        any = true;
      }
    }
    return any;
  }

  template <int kFronts>
  void paint(int strip, Span span) {
    const Shape& shape = shapes[span.shape];
    const float y = top_ + strip * kSide, nearest = nearest_;
    float at_centre[6];
    for (int p = 0; p < 6; ++p) at_centre[p] = shape.planes[p].y * y + shape.planes[p].z;
    for (int column = span.from; column < span.to; ++column) {
      const float x = left_ + column * kSide;
      float corner[6];
      for (int p = 0; p < 6; ++p) corner[p] = shape.planes[p].x * x + at_centre[p];
      paint_tile<kFronts>(shape, corner, nearest, tiles[column]);
    }
  }

  template <int kFronts>
  static void paint_tile(const Shape& __restrict shape, const float* corner, float nearest,
                         Tile& __restrict tile) {
    const Ink inks[3] = {shape.inks[0], shape.inks[1], shape.inks[2]};
    const Ink kept = inks[0] == kVeil ? ~Ink{0} : 0;
    for (int i = 0; i < kTileSamples; ++i) {
      float enters = corner[0] + shape.within_tile[0][i];
      Ink ink = inks[0];
      for (int p = 1; p < kFronts; ++p) {
        const float nearness = corner[p] + shape.within_tile[p][i];
        ink = nearness < enters ? inks[p] : ink;
        enters = nearness < enters ? nearness : enters;
      }
      const float before = tile.nearness[i];
      const Ink under = tile.inks[i];
      float hidden = before;
      for (int p = kFronts; p < 6; ++p) {
        const float nearness = corner[p] + shape.within_tile[p][i];
        hidden = nearness > hidden ? nearness : hidden;
      }
      // A sheet is entered and left at once.
      const bool hit = (enters >= hidden) & (enters <= nearest);
      tile.nearness[i] = hit ? enters : before;
      tile.inks[i] = hit ? ink | (under & kept) : under;
    }
  }

  float left_ = 0, top_ = 0, nearest_ = 0;
};

inline Canvas& reused_canvas() {
  thread_local Canvas canvas;
  return canvas;
}

}  // namespace boxpush
