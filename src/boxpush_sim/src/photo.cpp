#include "photo.hpp"

#include <cstring>
#include <vector>

#include "canvas.hpp"
#include "shading.hpp"

namespace boxpush {
namespace {

constexpr int kReach = 2;  // Of the blur, in pixels to each side.
constexpr float kShadowHeight = 0.002f, kShadeInHole = 0.6f;

// The cuboids, and after them a sheet on the floor for each one's shadow.
void add_shadows(const Cuboid* cuboids, const Finish* finishes, int count, const Lighting& lighting,
                 std::vector<Cuboid>& all) {
  all.assign(cuboids, cuboids + count);
  const auto [east, north] = lighting.slant;
  const float slant = std::sqrt(east * east + north * north), yaw = std::atan2(north, east);
  for (int i = 0; i < count; ++i) {
    if (finishes[i] != Finish::kCastsShadow || cuboids[i].z < 0) continue;
    Cuboid shadow = cuboids[i];
    const auto [length, width, height] = shadow.half_size;
    shadow.x += east * shadow.z, shadow.y += north * shadow.z, shadow.z = kShadowHeight;
    if (std::max(length, width) > 4 * std::min(length, width)) {  // A wall, along an axis.
      shadow.half_size = {length + std::abs(east) * height, width + std::abs(north) * height, 0};
    } else {
      const float radius = 0.58f * (length + width);
      shadow.yaw = yaw, shadow.half_size = {radius + slant * height, radius, 0};
    }
    all.push_back(shadow);
  }
}

void sum_samples(const Tile& __restrict tile, Ink* __restrict red_blue, Ink* __restrict rest) {
  for (int i = 0; i < kTilePixels; ++i) {
    red_blue[i] = rest[i] = 0;
    for (int s = 0; s < kSamples; ++s) {
      red_blue[i] += tile.inks[s * kTilePixels + i] & 0xFF00FF;
      rest[i] += tile.inks[s * kTilePixels + i] >> 8 & 0xFF00FF;
    }
  }
}

// What a perfect lens would show, in rows of `stride`.
void draw_sharp(const std::vector<Cuboid>& cuboids, const Finish* finishes, int solids,
                const Camera& camera, const Look& look, const Shot& shot, int stride, Ink* sharp) {
  Canvas& canvas = reused_canvas();
  const Vec sun = Frame(camera).turned(vec(look.lighting.sun));
  const auto ink = [&](int index, Vec normal) {
    if (index >= solids) return kVeil;
    if (finishes[index] == Finish::kFloor) return kFloorInk;
    const Cuboid& cuboid = cuboids[index];
    const float shade = look.lighting.ambient + std::max(0.0f, normal.dot(sun));
    return pack(cuboid.colour, cuboid.z + cuboid.half_size[2] < 0 ? kShadeInHole * shade : shade);
  };
  canvas.begin(cuboids.data(), cuboids.size(), camera, shot.width, shot.height, ink);

  const Shader shader(camera, look, shot.width, shot.height);
  std::vector<Ink> red_blue(kSide * stride), rest(kSide * stride);
  std::vector<float> nearness(kSide * stride), above(4 * stride);
  for (int strip = 0; strip < canvas.strips; ++strip) {
    canvas.draw(strip, kRoomInk);
    for (int column = 0; column < canvas.columns; ++column) {
      const Tile& tile = canvas.tiles[column];
      Ink sums[2][kTilePixels];
      sum_samples(tile, sums[0], sums[1]);
      for (int y = 0; y < kSide; ++y) {
        const int to = y * stride + column * kSide, bytes = kSide * sizeof(Ink);
        std::memcpy(&red_blue[to], sums[0] + y * kSide, bytes);
        std::memcpy(&rest[to], sums[1] + y * kSide, bytes);
        std::memcpy(&nearness[to], tile.nearness + kTilePixels + y * kSide, bytes);
      }
    }
    for (int y = strip * kSide; y < std::min(shot.height, (strip + 1) * kSide); ++y) {
      const int at = y % kSide * stride;
      shader.shade({&red_blue[at], &rest[at], &nearness[at]}, y, stride, above.data(),
                   sharp + y * stride);
    }
  }
}

// `share` is of 256.
Ink between(Ink from, Ink to, Ink share) {
  const Ink red_blue = (from & 0xFF00FF) * (256 - share) + (to & 0xFF00FF) * share;
  const Ink green = (from & 0xFF00) * (256 - share) + (to & 0xFF00) * share;
  return ((red_blue & 0xFF00FF00) | (green & 0xFF0000)) >> 8;
}

// One row through a barrel lens, and a shutter that rolls while the robot turns.
void distort(const Ink* __restrict sharp, const Camera& camera, const Sensor& sensor,
             const Shot& shot, int stride, int y, Ink* __restrict row) {
  const float half_x = 0.5f * shot.width, half_y = 0.5f * shot.height, up = y + 0.5f - half_y;
  const float last_x = shot.width - 1, last_y = shot.height - 1;
  const float corner2 = camera.tan_x * camera.tan_x + camera.tan_y * camera.tan_y;
  const float bend = sensor.distortion / (1 + sensor.distortion) / corner2;
  const float per_x = camera.tan_x / half_x, rise = up * camera.tan_y / half_y;
  const float lag = -shot.turn_rad_s * sensor.readout_s * up / shot.height / per_x;
  for (int x = 0; x < stride; ++x) {
    const float across = x + 0.5f - half_x, run = across * per_x;
    const float scale = 1 + bend * (run * run + rise * rise - corner2);
    const int from_x = 256 * clamped(across * scale + lag + half_x - 0.5f, 0, last_x);
    const int from_y = 256 * clamped(up * scale + half_y - 0.5f, 0, last_y);
    const int at = (from_y >> 8) * stride + (from_x >> 8);
    row[x] =
        between(between(sharp[at], sharp[at + 1], from_x & 255),
                between(sharp[at + stride], sharp[at + stride + 1], from_x & 255), from_y & 255);
  }
}

// Blurs the middle one of three rows, and adds noise. `spread` is the blur's variance, in pixels.
void develop(const Ink* __restrict over, const Ink* __restrict row, const Ink* __restrict under,
             float spread_x, float spread_y, float noise, Ink key, int stride,
             Ink* __restrict out) {
  const float far = clamped((spread_x - 0.3f) / 8, 0, 0.15f);
  const float near = std::min(0.5f * spread_x - 4 * far, 0.22f), upright = 0.5f * spread_y;
  const float own = 1 - 2 * (far + near + upright);
  for (int x = 0; x < stride; ++x) {
    const Ink dice = scrambled(scrambled(key + x * Cell::kAcross));
    const float shared = byte_of(dice, 3) - 255;
    Ink packed = 0;
#pragma GCC unroll 3
    for (int c = 0; c < 3; ++c) {
      const auto pair = [c](Ink a, Ink b) {
        return static_cast<float>(static_cast<int>((a >> 8 * c & 255) + (b >> 8 * c & 255)));
      };
      const float level = own * byte_of(row[x], c) + near * pair(row[x - 1], row[x + 1]) +
                          far * pair(row[x - 2], row[x + 2]) + upright * pair(over[x], under[x]) +
                          noise * (1 / 104.0f) * (shared + byte_of(dice, c));
      packed |= static_cast<int>(clamped(level + 0.5f, 0, 255)) << 8 * c;
    }
    out[x] = packed;
  }
}

BOXPUSH_HOT void expose(const Cuboid* cuboids, const Finish* finishes, int count,
                        const Camera& camera, const Look& look, const Shot& shot,
                        std::uint8_t* rgb) {
  thread_local std::vector<Cuboid> all;
  thread_local std::vector<Ink> sharp, bent;
  const int width = shot.width, height = shot.height;
  const int stride = (width + 15) / 16 * 16, padded = stride + 2 * kReach;
  sharp.resize((height + 1) * stride + 1);
  bent.resize(height * padded);
  add_shadows(cuboids, finishes, count, look.lighting, all);
  draw_sharp(all, finishes, count, camera, look, shot, stride, sharp.data());

  const Sensor& sensor = look.sensor;
  const auto row = [&](int y) { return &bent[std::clamp(y, 0, height - 1) * padded + kReach]; };
  for (int y = 0; y < height; ++y) {
    Ink* pixels = row(y);
    if (sensor.distortion == 0) {
      std::copy_n(&sharp[y * stride], width, pixels);
    } else {
      distort(sharp.data(), camera, sensor, shot, stride, y, pixels);
    }
    std::fill_n(pixels - kReach, kReach, pixels[0]);
    std::fill_n(pixels + width, kReach, pixels[width - 1]);
  }

  const float smear = shot.turn_rad_s * sensor.exposure_s * 0.7f * width / camera.tan_x;
  std::vector<Ink> out(stride);
  for (int y = 0; y < height; ++y) {
    develop(row(y - 1), row(y), row(y + 1), sensor.blur + smear * smear / 12, sensor.blur,
            sensor.noise, scrambled(shot.seed) + y * Cell::kUp, stride, out.data());
    for (int x = 0; x < width; ++x, rgb += 3) {
      for (int channel = 0; channel < 3; ++channel) rgb[channel] = out[x] >> (8 * channel);
    }
  }
}

}  // namespace

void photograph(const Cuboid* cuboids, const Finish* finishes, int count, const Camera& camera,
                const Look& look, const Shot& shot, std::uint8_t* rgb) {
  expose(cuboids, finishes, count, camera, look, shot, rgb);
}

}  // namespace boxpush
