#include "render.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace boxpush {
namespace {

// A pixel is the mean of five samples, each on a line and in a column of its own. Upright and level
// edges, which are most edges here, then get as many shades as from a grid of 25.
constexpr int kSamples = 5;
constexpr float kSampleX[kSamples] = {0.1f, 0.5f, 0.9f, 0.3f, 0.7f};

// A sample holds inverse depth above its face's number, so that one max() is the depth test.
constexpr std::int32_t kFaceMask = (1 << 13) - 1;
constexpr float kNearestDepth = 2.0e9f;

struct Vec {
  float x, y, z;
  Vec operator+(Vec o) const { return {x + o.x, y + o.y, z + o.z}; }
  Vec operator-(Vec o) const { return {x - o.x, y - o.y, z - o.z}; }
  Vec operator*(float k) const { return {x * k, y * k, z * k}; }
  float dot(Vec o) const { return x * o.x + y * o.y + z * o.z; }
};

Vec vec(const Triple& t) { return {t[0], t[1], t[2]}; }

// The first whole number at or above `value`, within [0, limit].
int ceil_within(float value, int limit) {
  const float clamped = std::min(std::max(0.0f, value), static_cast<float>(limit));
  const int whole = static_cast<int>(clamped);
  return whole + (static_cast<float>(whole) < clamped);
}

// Channels 16 bits apart, so that one addition sums all three.
std::uint64_t pack(const Triple& colour, float shade) {
  std::uint64_t packed = 0;
  for (int channel = 0; channel < 3; ++channel) {
    const float level = std::min(std::max(0.0f, colour[channel] * shade + 0.5f), 255.0f);
    packed |= static_cast<std::uint64_t>(level) << (16 * channel);
  }
  return packed;
}

// Points are in the camera's frame: x right, y down, z ahead.
class Canvas {
 public:
  void begin(const Camera& camera, int width, int height, std::uint64_t background) {
    width_ = width;
    lines_ = height * kSamples;
    near_ = camera.near;
    focal_x_ = 0.5f * width_ / camera.tan_x;
    focal_y_ = 0.5f * lines_ / camera.tan_y;
    samples_.assign(static_cast<std::size_t>(width_) * lines_, 0);
    left_.resize(lines_);
    right_.resize(lines_);
    colours_.assign(1, background);
    owners_.assign(1, -1);
  }

  // Draws the rectangle centre +- u +- v.
  void face(Vec centre, Vec u, Vec v, Vec normal, std::uint64_t colour, int owner) {
    const Vec corners[4] = {centre - u - v, centre + u - v, centre + u + v, centre - u + v};
    Vec points[8];
    const int count = project(corners, points);
    const auto [first, last] = outline(points, count);
    if (first >= last) return;
    const auto number = static_cast<std::int32_t>(colours_.size());
    if (number > kFaceMask) throw std::length_error("too many faces in view");
    colours_.push_back(colour);
    owners_.push_back(owner);
    fill(first, last, normal * (kNearestDepth * near_ / normal.dot(centre)), number);
  }

  void resolve(std::uint8_t* rgb) const {
    const std::uint64_t* colours = colours_.data();
    const int width = width_;
    for (int line = 0; line < lines_; line += kSamples) {
      const std::int32_t* row = &samples_[static_cast<std::size_t>(line) * width];
      for (int x = 0; x < width; ++x, rgb += 3) {
        std::uint64_t sum = 0;
        for (int s = 0; s < kSamples; ++s) sum += colours[row[s * width + x] & kFaceMask];
        for (int channel = 0; channel < 3; ++channel) {
          rgb[channel] = kMeans[(sum >> (16 * channel)) & 0xFFFF];
        }
      }
    }
  }

  void measure(float* seen) const {
    // By runs: most samples show the same face as their neighbour.
    for (auto run = samples_.begin(); run != samples_.end();) {
      const std::int32_t face = *run & kFaceMask;
      const auto end =
          std::find_if(run, samples_.end(), [face](auto s) { return (s & kFaceMask) != face; });
      if (face != 0) seen[owners_[face]] += static_cast<float>(end - run) / kSamples;
      run = end;
    }
  }

 private:
  static constexpr auto kMeans = [] {
    std::array<std::uint8_t, 255 * kSamples + 1> means{};
    for (std::size_t sum = 0; sum < means.size(); ++sum) {
      means[sum] = (sum + kSamples / 2) / kSamples;
    }
    return means;
  }();

  // Cuts off what is too near, and gives the rest in columns and lines.
  int project(const Vec (&corners)[4], Vec* points) const {
    int count = 0;
    const auto add = [&](Vec p) {
      points[count++] = {0.5f * width_ + focal_x_ * p.x / p.z,
                         0.5f * lines_ - 0.5f + focal_y_ * p.y / p.z, 0};
    };
    for (int i = 0; i < 4; ++i) {
      const Vec a = corners[i], b = corners[(i + 1) % 4];
      if (a.z >= near_) add(a);
      if ((a.z >= near_) != (b.z >= near_)) add(a + (b - a) * ((near_ - a.z) / (b.z - a.z)));
    }
    return count;
  }

  // Finds where the polygon starts and ends on each line; returns its range of lines.
  std::pair<int, int> outline(const Vec* points, int count) {
    int first = lines_, last = 0;
    for (int i = 0; i < count; ++i) {
      const Vec a = points[i], b = points[i + 1 == count ? 0 : i + 1];
      const int from = ceil_within(std::min(a.y, b.y), lines_);
      const int to = ceil_within(std::max(a.y, b.y), lines_);
      if (from == to) continue;
      // A convex polygon goes down one side and up the other; fill() finds which is the left.
      float* side = a.y < b.y ? left_.data() : right_.data();
      const float slope = (b.x - a.x) / (b.y - a.y);
      for (int line = from; line < to; ++line) side[line] = a.x + (line - a.y) * slope;
      first = std::min(first, from);
      last = std::max(last, to);
    }
    return {first, last};
  }

  // Inverse depth along the ray (x, y, 1) is plane . (x, y, 1).
  void fill(int first, int last, Vec plane, std::int32_t number) {
    const float per_column = plane.x / focal_x_, per_line = plane.y / focal_y_;
    const float origin = plane.z - 0.5f * width_ * per_column - (0.5f * lines_ - 0.5f) * per_line;
    for (int line = first; line < last; ++line) {
      const float offset = kSampleX[line % kSamples];
      const int from = ceil_within(std::min(left_[line], right_[line]) - offset, width_);
      const int to = ceil_within(std::max(left_[line], right_[line]) - offset, width_);
      const float start = origin + line * per_line + offset * per_column;
      std::int32_t* row = &samples_[static_cast<std::size_t>(line) * width_];
      for (int x = from; x < to; ++x) {
        const float depth = std::min(std::max(0.0f, start + x * per_column), kNearestDepth);
        row[x] = std::max(row[x], (static_cast<std::int32_t>(depth) & ~kFaceMask) | number);
      }
    }
  }

  int width_ = 0, lines_ = 0;
  float near_ = 0, focal_x_ = 0, focal_y_ = 0;
  std::vector<std::int32_t> samples_;
  std::vector<float> left_, right_;
  std::vector<std::uint64_t> colours_;
  std::vector<int> owners_;
};

}  // namespace

void render(const Cuboid* cuboids, int count, const Camera& camera, const Light& light, int width,
            int height, std::uint8_t* rgb, float* seen) {
  const float cos_yaw = std::cos(camera.yaw), sin_yaw = std::sin(camera.yaw);
  const float cos_tilt = std::cos(camera.tilt), sin_tilt = std::sin(camera.tilt);
  const Vec right{sin_yaw, -cos_yaw, 0};
  const Vec down{-cos_yaw * sin_tilt, -sin_yaw * sin_tilt, -cos_tilt};
  const Vec ahead{cos_yaw * cos_tilt, sin_yaw * cos_tilt, -sin_tilt};
  const auto turned = [&](Vec v) { return Vec{v.dot(right), v.dot(down), v.dot(ahead)}; };
  const Vec sun = turned(vec(light.sun));
  const float secant_x = std::hypot(1.0f, camera.tan_x);

  thread_local Canvas reused;
  Canvas& canvas = reused;
  canvas.begin(camera, width, height, pack(light.background, 1));
  for (int index = 0; index < count; ++index) {
    const Cuboid& cuboid = cuboids[index];
    const Triple& half = cuboid.half_size;
    const Vec centre = turned(Vec{cuboid.x, cuboid.y, cuboid.z} - vec(camera.eye));
    const float radius = std::sqrt(vec(half).dot(vec(half)));
    if (std::abs(centre.x) - centre.z * camera.tan_x > radius * secant_x) continue;

    const float c = std::cos(cuboid.yaw), s = std::sin(cuboid.yaw);
    const Vec axes[3] = {turned({c, s, 0}), turned({-s, c, 0}), turned({0, 0, 1})};
    for (int axis = half[2] > 0 ? 0 : 2; axis < 3; ++axis) {
      // Of two opposite faces, at most one looks at the camera.
      const float along = axes[axis].dot(centre);
      if (!(std::abs(along) > half[axis] + 1e-6f)) continue;
      const Vec normal = axes[axis] * (along > 0 ? -1.0f : 1.0f);
      const float shade = light.ambient + std::max(0.0f, normal.dot(sun));
      const int u = (axis + 1) % 3, v = (axis + 2) % 3;
      canvas.face(centre + normal * half[axis], axes[u] * half[u], axes[v] * half[v], normal,
                  pack(cuboid.colour, shade), index);
    }
  }
  canvas.resolve(rgb);
  if (seen != nullptr) {
    std::fill_n(seen, count, 0.0f);
    canvas.measure(seen);
  }
}

}  // namespace boxpush
