// Gives a row of flat pixels their textures and their light. All patterns are computed from the
// place in the arena, so a new look costs nothing to prepare.
#pragma once

#include "canvas.hpp"
#include "photo.hpp"

namespace boxpush {

// Bits of an ink, spaced so that a pixel's samples can be counted by adding them up.
constexpr Ink kFloorInk = 1u << 24, kRoomInk = 1u << 30;

// A row of pixels, each the sum of its samples.
struct FlatRow {
  const Ink *red_blue, *green_counts;
  const float* nearness;
};

inline float clamped(float value, float low, float high) {
  value = value > low ? value : low;
  return value < high ? value : high;
}

inline float mixed(float from, float to, float share) { return from + share * (to - from); }

inline Ink scrambled(Ink key) { return (key ^ key >> 15) * 0x2C1B3C6Du; }

// From -1 to 1.
inline float signed_share(Ink bits) { return static_cast<std::int32_t>(bits) * 0x1p-31f; }

inline float byte_of(Ink bits, int number) { return static_cast<int>(bits >> 8 * number & 255); }

// A point among the cells of a grid.
struct Cell {
  static constexpr Ink kAcross = 0x9E3779B1u, kUp = 0x85EBCA77u;

  Cell(float x, float y) {
    x += 8192, y += 8192;  // So that cutting off rounds down.
    column = static_cast<int>(x), row = static_cast<int>(y);
    u = x - column, v = y - row;
  }
  Ink key() const { return column * kAcross + row * kUp; }

  // Smooth, from -1 to 1.
  float noise() const {
    const auto at = [&](Ink step) { return signed_share(scrambled(key() + step)); };
    return mixed(mixed(at(0), at(kAcross), u), mixed(at(kUp), at(kUp + kAcross), u), v);
  }

  int column, row;
  float u, v;
};

class Shader {
 public:
  Shader(const Camera& camera, const Look& look, int width, int height)
      : look_(look),
        frame_(camera),
        eye_(vec(camera.eye)),
        per_x_(2 * camera.tan_x / width),
        per_y_(2 * camera.tan_y / height),
        width_(width),
        height_(height),
        floor_axis_{std::cos(look.surfaces.yaw), std::sin(look.surfaces.yaw), 0},
        patch_axis_{std::cos(look.lighting.patch_yaw), std::sin(look.lighting.patch_yaw), 0} {}

  // Call it from the top row down: `above` carries what a glossy floor mirrors, 4 x `stride`.
  void shade(FlatRow flat, int y, int stride, float* __restrict above, Ink* __restrict out) const {
    const Surfaces s = look_.surfaces;
    const Lighting l = look_.lighting;
    const Sensor sensor = look_.sensor;
    const float down = (y + 0.5f - 0.5f * height_) * per_y_, fading = 1 - 7.0f / (height_ + 7);
    const Vec middle = frame_.ahead + frame_.down * down;
    const float grains_per_m = std::max(s.grain_per_m[0], s.grain_per_m[1]);
    const float tile_m[2] = {1 / s.tiles_per_m[0], 1 / s.tiles_per_m[1]};
    const float per_edge = 1 / l.patch_edge_m;
#pragma GCC ivdep
    for (int x = 0; x < stride; ++x) {
      const Ink red_blue = flat.red_blue[x], rest = flat.green_counts[x];
      const auto share = [](Ink count) { return static_cast<int>(count) * (1.0f / kSamples); };
      const float on_floor = share(rest >> 16 & 7), shadow = share(rest >> 19 & 7),
                  in_room = share(rest >> 22 & 7);
      const float paint[3] = {share(red_blue & 0xFFFF), share(rest & 0xFFFF),
                              share(red_blue >> 16)};

      const float across = (x + 0.5f - 0.5f * width_) * per_x_;
      const float depth = 1 / clamped(flat.nearness[x], 0.2f, 100);
      const Vec ray = middle + frame_.right * across, point = eye_ + ray * depth;
      // Slanted, so that upright faces get patterns too, and sunlight climbs them.
      const float east = point.x + 0.8f * point.z, north = point.y - 0.6f * point.z;
      const float u = east * floor_axis_.x + north * floor_axis_.y + look_.offset_m[0];
      const float v = north * floor_axis_.x - east * floor_axis_.y + look_.offset_m[1];
      const float per_pixel_m = 1 / (depth * (1 + 1.5f * depth) * per_y_);

      const float grain = Cell(u * s.grain_per_m[0], v * s.grain_per_m[1]).noise() *
                          clamped(per_pixel_m * (1 / grains_per_m), 0, 1);
      const float blotch = Cell(v * s.stains_per_m, u * s.stains_per_m).noise();
      const float stain = clamped(5 * (blotch + 0.2f * grain - s.stain_from), 0, 1);
      const Cell tile(u * s.tiles_per_m[0], v * s.tiles_per_m[1]);
      const float pattern = s.checker * ((tile.column + tile.row) & 1) +
                            s.tile_mix * (0.5f + 0.5f * signed_share(scrambled(tile.key())));
      const float to_joint_m =
          std::min(std::abs(tile.u - 0.5f) * tile_m[0], std::abs(tile.v - 0.5f) * tile_m[1]);
      const float joint = clamped(1 + (0.5f * s.joint_m - to_joint_m) * per_pixel_m, 0, 1) *
                          clamped(s.joint_m * per_pixel_m, 0, 1);
      const float floor_gain = on_floor * (1 + s.grain * grain) * (1 + s.joint_shade * joint);
      const float paint_gain = 1 + s.wear * (grain + 0.5f * blotch);

      const Cell shelf((point.x - 0.7f * point.y) * s.clutter_per_m, point.z * s.clutter_per_m);
      const Ink thing = scrambled(scrambled(shelf.key() + static_cast<int>(3 * blotch)));
      const float cluttered = byte_of(thing, 0) < 255 * s.clutter ? 1 : 0;

      const float uneven = Cell(u * l.uneven_per_m, v * l.uneven_per_m).noise();
      const float from_x = east - l.patch_centre[0], from_y = north - l.patch_centre[1];
      const float along = from_x * patch_axis_.x + from_y * patch_axis_.y;
      const float aside = from_y * patch_axis_.x - from_x * patch_axis_.y;
      const float inside_m =
          std::min(l.patch_half_size[0] - std::abs(along), l.patch_half_size[1] - std::abs(aside));
      const float bars =
          clamped(12 * std::abs(Cell(along * l.patch_bars_per_m, 0).u - 0.5f) - 1, 0, 1);
      const float patch = clamped(inside_m * per_edge, 0, 1) * bars * (1 - shadow);
      const float lit = 1 - l.shadow * shadow;

      const float off_axis = across * across + down * down, per_length2 = 1 / (1 + off_axis);
      const float to_lamp = clamped(Vec{ray.x, ray.y, -ray.z}.dot(vec(l.lamp)), 0, 10);
      float glint = to_lamp * to_lamp * per_length2;
      glint *= glint, glint *= glint, glint *= glint, glint *= glint;
      // A carpet has a little sheen too.
      glint *= s.shine * (point.z < 0.004f ? 0.15f + 0.85f * on_floor : 0);
      const float upright = point.z > 0.004f ? 1 - on_floor : 0;
      const float mirrored = s.mirror * on_floor * above[3 * stride + x];
      above[3 * stride + x] = mixed(above[3 * stride + x] * fading, 1, upright);

      float colour[3];
#pragma GCC unroll 3
      for (int c = 0; c < 3; ++c) {
        const float floor = mixed(mixed(s.floor[c], s.pattern[c], pattern), s.stain[c], stain);
        const float object = mixed(byte_of(thing, 3), byte_of(thing, c + 1), s.clutter_tint);
        const float own = paint[c] * paint_gain + floor * floor_gain +
                          in_room * mixed(s.room[c], object, cluttered);
        const float shown = own * (lit * (1 + l.uneven[c] * uneven) + l.patch[c] * patch);
        colour[c] = mixed(shown, above[c * stride + x], mirrored) + glint;
        above[c * stride + x] = mixed(above[c * stride + x], shown, upright);
      }

      const float falloff = mixed(1, per_length2, sensor.vignette);
      Ink packed = 0;
#pragma GCC unroll 3
      for (int c = 0; c < 3; ++c) {
        const float light = vec(sensor.mixing[c]).dot({colour[0], colour[1], colour[2]});
        const float level = clamped(light * falloff + sensor.flare, 0, 255);
        packed |= static_cast<int>(level * (1 + sensor.curve * (1 - level * (1 / 255.0f))))
                  << 8 * c;
      }
      out[x] = packed;
    }
  }

 private:
  const Look look_;
  const Frame frame_;
  const Vec eye_;
  const float per_x_, per_y_;
  const int width_, height_;
  const Vec floor_axis_, patch_axis_;
};

}  // namespace boxpush
