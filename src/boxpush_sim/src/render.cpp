#include "render.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "canvas.hpp"

namespace boxpush {
namespace {

// The nearest whole number to sum / kSamples, for sums of levels.
Ink mean(Ink sum) { return (sum + kSamples / 2) * (65536 / kSamples + 1) >> 16; }

void resolve(const Tile& __restrict tile, Ink* __restrict pixels) {
  for (int i = 0; i < kTilePixels; ++i) {
    Ink red_blue = 0, green = 0;
    for (int s = 0; s < kSamples; ++s) {
      red_blue += tile.inks[s * kTilePixels + i] & 0xFF00FF;
      green += tile.inks[s * kTilePixels + i] & 0xFF00;
    }
    pixels[i] = mean(red_blue & 0xFFFF) | mean(green >> 8) << 8 | mean(red_blue >> 16) << 16;
  }
}

BOXPUSH_HOT void draw_colours(const Cuboid* cuboids, int count, const Camera& camera,
                              const Light& light, int width, int height, std::uint8_t* rgb) {
  Canvas& canvas = reused_canvas();
  const Vec sun = Frame(camera).turned(vec(light.sun));
  canvas.begin(cuboids, count, camera, width, height, [&](int index, Vec normal) {
    return pack(cuboids[index].colour, light.ambient + std::max(0.0f, normal.dot(sun)));
  });
  const int stride = canvas.columns * kSide;
  std::vector<Ink> rows(kSide * stride);
  for (int strip = 0; strip < canvas.strips; ++strip) {
    canvas.draw(strip, pack(light.background, 1));
    for (int column = 0; column < canvas.columns; ++column) {
      Ink pixels[kTilePixels];
      resolve(canvas.tiles[column], pixels);
      for (int y = 0; y < kSide; ++y) {
        std::memcpy(&rows[y * stride + column * kSide], pixels + y * kSide, kSide * sizeof(Ink));
      }
    }
    for (int y = 0; y < std::min(kSide, height - strip * kSide); ++y) {
      const Ink* row = &rows[y * stride];
      for (int x = 0; x < width; ++x, rgb += 3) {
        for (int channel = 0; channel < 3; ++channel) rgb[channel] = row[x] >> (8 * channel);
      }
    }
  }
}

BOXPUSH_HOT void count_samples(const Cuboid* cuboids, int count, const Camera& camera, int width,
                               int height, int* samples) {
  Canvas& canvas = reused_canvas();
  canvas.begin(cuboids, count, camera, width, height, [](int index, Vec) { return index; });
  for (int strip = 0; strip < canvas.strips; ++strip) {
    canvas.draw(strip, count);
    const float bottom = height - strip * kSide;  // The last tiles can overhang the picture.
    for (const Span& span : canvas.spans[strip]) {
      const Ink index = canvas.shapes[span.shape].inks[0];
      for (int column = span.from; column < span.to; ++column) {
        const Ink* inks = canvas.tiles[column].inks;
        const float right = width - column * kSide;
        int found = 0;
        for (int i = 0; i < kTileSamples; ++i) {
          found += (inks[i] == index) & (kPlaces.x[i] < right) & (kPlaces.y[i] < bottom);
        }
        samples[index] += found;
      }
    }
  }
}

}  // namespace

void render(const Cuboid* cuboids, int count, const Camera& camera, const Light& light, int width,
            int height, std::uint8_t* rgb) {
  draw_colours(cuboids, count, camera, light, width, height, rgb);
}

void measure(const Cuboid* cuboids, int count, const Camera& camera, int width, int height,
             float* seen) {
  std::vector<int> samples(count);
  count_samples(cuboids, count, camera, width, height, samples.data());
  for (int i = 0; i < count; ++i) seen[i] = static_cast<float>(samples[i]) / kSamples;
}

}  // namespace boxpush
