// Draws the cuboids as a real camera in a real room would show them.
// world/look.py fills these structs, in this order, and explains their fields.
#pragma once

#include "render.hpp"

namespace boxpush {

enum class Finish : std::uint8_t { kPaint, kCastsShadow, kFloor };

struct Surfaces {
  Triple floor, pattern, stain;
  float yaw, tiles_per_m[2], tile_mix, checker, joint_m, joint_shade;
  float grain, grain_per_m[2], stain_from, stains_per_m;
  float mirror, shine, wear;
  Triple room;
  float clutter, clutter_tint, clutter_per_m;
};

struct Lighting {
  float ambient;
  Triple sun, lamp;
  float shadow, slant[2];
  Triple uneven;
  float uneven_per_m;
  Triple patch;
  float patch_centre[2], patch_half_size[2], patch_yaw, patch_edge_m, patch_bars_per_m;
};

struct Sensor {
  Triple mixing[3];
  float flare, curve, vignette, distortion, blur, exposure_s, readout_s, noise;
};

struct Look {
  Surfaces surfaces;
  Lighting lighting;
  Sensor sensor;
  float offset_m[2];
};

struct Shot {
  float turn_rad_s;
  std::uint32_t seed;
  int width, height;
};

// Fills `rgb` (height x width x 3). The camera's tangents are those of the picture's corners.
void photograph(const Cuboid* cuboids, const Finish* finishes, int count, const Camera& camera,
                const Look& look, const Shot& shot, std::uint8_t* rgb);

}  // namespace boxpush
