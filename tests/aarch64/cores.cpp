// Runs one C++ core on seeded input and writes its output: `cores frames` or `cores simulator`.
#include <cstdio>
#include <random>
#include <string_view>
#include <vector>

#include "frame.hpp"
#include "layouts.hpp"
#include "render.hpp"

namespace {

using namespace boxpush;

constexpr int kWidth = 96, kHeight = 72;

// Its sequence is fixed by the standard, unlike that of the distributions.
std::mt19937 random_bits(1);

float uniform(float low, float high) { return low + (high - low) * (random_bits() % 4096) / 4096; }

void convert_frames() {
  std::vector<uint8_t> data(16'000'000), rgb(kWidth * kHeight * 3);
  for (uint8_t& byte : data) byte = random_bits();
  // Usual sizes, an enlargement, and odd ones whose sums need 32 bits.
  const int sizes[][2] = {{96, 72}, {320, 240}, {640, 480}, {2304, 1296}, {30, 20}, {333, 517}};
  for (const Layout& layout : kLayouts) {
    for (const auto& [width, height] : sizes) {
      for (const int padding : {0, 13}) {
        const int step = (width + width % 2) * layout.channels[0].stride_bytes;
        const int covered = layout.chroma.rows_covered;
        const size_t rows =
            height + (covered ? (height + covered - 1) / covered * layout.chroma.steps : 0);
        to_input(
            {data.data(), rows * (step + padding), width, height, step + padding, layout.encoding,
             /*big_endian=*/padding > 0, /*full_range=*/padding > 0},
            rgb.data(), kWidth, kHeight);
        std::fwrite(rgb.data(), 1, rgb.size(), stdout);
      }
    }
  }
}

void render_scenes() {
  std::vector<Cuboid> cuboids(100);
  std::vector<uint8_t> rgb(kWidth * kHeight * 3);
  for (int scene = 0; scene < 100; ++scene) {
    for (Cuboid& cuboid : cuboids) {
      cuboid = {uniform(-2, 2),
                uniform(-2, 2),
                0.05f,
                uniform(-3, 3),
                {uniform(0.02, 0.2), uniform(0.02, 0.2), uniform(0, 0.1)},
                {uniform(0, 255), uniform(0, 255), uniform(0, 255)}};
    }
    const Camera camera{{0, 0, 0.17f}, uniform(-3, 3), 0.31f, 1.23f, 0.66f, 0.01f};
    const Light light{0.6f, {0.2f, 0.1f, 0.3f}, {200, 200, 200}};
    render(cuboids.data(), cuboids.size(), camera, light, kWidth, kHeight, rgb.data());
    std::fwrite(rgb.data(), 1, rgb.size(), stdout);
  }
}

}  // namespace

int main(int, char** arguments) {
  std::string_view(arguments[1]) == "frames" ? convert_frames() : render_scenes();
}
