// Textured triangles under lamps that cast shadows; labs/_triangles.pyi describes the module.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace py = pybind11;

namespace {

struct Vector {
  float x, y, z;
};

Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vector operator*(Vector a, Vector b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
Vector operator*(Vector a, float k) { return {a.x * k, a.y * k, a.z * k}; }
float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vector unit(Vector a) { return a * (1 / std::sqrt(dot(a, a))); }
Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct Face {
  Vector corners[3];  // Anticlockwise, seen from outside.
  Vector albedo;
  float gloss, texture, repeats_per_m;  // No texture if it does not repeat.
};

struct View {
  Vector eye, across, down, ahead;

  // (column, row, 1), times the depth.
  Vector project(Vector point) const {
    const Vector ray = point - eye;
    return {dot(across, ray), dot(down, ray), dot(ahead, ray)};
  }
};

struct Lamp {
  View view;     // Of its shadow map.
  Vector power;  // RGB, at one metre.
  float spills;  // Whether it lights what lies outside its shadow map.
};

// Calls `covered(pixel, face)` wherever a face is the nearest so far. Nearness is 1 / depth.
// Edges are planes through the eye, so a face that reaches behind the eye needs no clipping.
template <typename Covered>
void rasterise(const Face* faces, int count, const View& view, int width, int height,
               float* nearness, Covered covered) {
  for (int face = 0; face < count; ++face) {
    const Vector a = view.project(faces[face].corners[0]), b = view.project(faces[face].corners[1]),
                 c = view.project(faces[face].corners[2]);
    const auto all = [&](auto is) { return is(a) && is(b) && is(c); };
    if (all([](Vector p) { return p.z <= 0; }) || all([](Vector p) { return p.x < 0; }) ||
        all([&](Vector p) { return p.x > width * p.z; })) {
      continue;
    }
    const Vector edges[] = {cross(c, b), cross(a, c), cross(b, a)};
    const float volume = dot(a, cross(c - a, b - a));
    if (!(volume > 0)) continue;
    float top = 0, bottom = height - 1;
    if (all([](Vector p) { return p.z > 0; })) {
      const auto [low, high] = std::minmax({a.y / a.z, b.y / b.z, c.y / c.z});
      top = std::max(top, low), bottom = std::min(bottom, high);
    }
    if (top > bottom) continue;
    const Vector plane = cross(c - a, b - a) * (1 / volume);
    for (int row = std::ceil(top); row <= bottom; ++row) {
      float left = 0, right = width - 1;
      for (const Vector& edge : edges) {
        const float rest = edge.y * row + edge.z;
        if (edge.x > 0) left = std::max(left, -rest / edge.x);
        if (edge.x < 0) right = std::min(right, -rest / edge.x);
        if (edge.x == 0 && rest < 0) right = -1;
      }
      if (left > right) continue;
      for (int column = std::ceil(left), last = right; column <= last; ++column) {
        const float here = plane.x * column + plane.y * row + plane.z;
        if (const int pixel = row * width + column; here > nearness[pixel]) {
          nearness[pixel] = here;
          covered(pixel, face);
        }
      }
    }
  }
}

// Square RGB pictures whose side is a power of two, each with its halvings below it.
struct Textures {
  const std::uint8_t* bytes;
  int count, side;

  // A texture is projected along the axis that the face is most nearly square to.
  Vector albedo(const Face& face, Vector normal, Vector point, float footprint_m) const {
    if (face.repeats_per_m == 0) return face.albedo;
    int level = 0;
    for (float texels = footprint_m * face.repeats_per_m * side; texels > 1.5f && side >> level > 1;
         texels /= 2) {
      ++level;
    }
    const bool level_face = std::abs(normal.z) > 0.7f;
    const int size = side >> level;
    const auto texel = [&](float metres) {
      return static_cast<int>((metres * face.repeats_per_m + 256.5f) * size) & (size - 1);
    };
    const int column = texel(level_face ? point.x : point.x + point.y);
    const int row = texel(level_face ? point.y : point.z) + 2 * (side - size);
    const int texture = std::clamp(static_cast<int>(face.texture), 0, count - 1);
    const std::uint8_t* rgb = bytes + 3 * ((texture * 2 * side + row) * side + column);
    const Vector encoded = Vector{1.f * rgb[0], 1.f * rgb[1], 1.f * rgb[2]} * (1.f / 255);
    return face.albedo * encoded * encoded;
  }
};

struct Lighting {
  Vector ambient;
  const Lamp* lamps;
  const float* shadows;
  int count, side;

  bool reaches(int lamp, Vector point, int dither) const {
    // Neighbouring pixels look up neighbouring texels, which softens a shadow's edge.
    const Vector at = lamps[lamp].view.project(point);
    const float nearness = 1 / at.z;
    const float column = at.x * nearness + (dither & 1), row = at.y * nearness + (dither >> 1);
    if (!(at.z > 0 && std::min(column, row) >= 0 && std::max(column, row) < side)) {
      return lamps[lamp].spills;
    }
    return shadows[(lamp * side + static_cast<int>(row)) * side + static_cast<int>(column)] <=
           nearness;
  }

  Vector radiance(Vector point, Vector normal, Vector ray, Vector albedo, float gloss,
                  int dither) const {
    // Less of the room's light reaches a face that looks down, or the inside of a hole.
    Vector diffuse = ambient * ((0.8f + 0.2f * normal.z) * std::clamp(1 + 5 * point.z, 0.3f, 1.f));
    Vector glare{};
    const Vector lifted = point + normal * 0.02f;  // Or a face would shadow itself.
    const Vector mirrored = ray - normal * (2 * dot(ray, normal));
    for (int lamp = 0; lamp < count; ++lamp) {
      const Vector to_lamp = lamps[lamp].view.eye - point;
      const float facing = dot(normal, to_lamp);
      if (facing <= 0 || !reaches(lamp, lifted, dither)) continue;
      const float per_m = 1 / std::sqrt(dot(to_lamp, to_lamp));
      const Vector arriving = lamps[lamp].power * (per_m * per_m);
      diffuse = diffuse + arriving * (facing * per_m);
      if (float shine = dot(mirrored, to_lamp) * per_m; gloss > 0 && shine > 0.7f) {
        for (int squaring = 0; squaring < 4; ++squaring) shine *= shine;
        glare = glare + arriving * (gloss * shine);
      }
    }
    // Fresnel: at a grazing angle a glossy face mirrors the room.
    const float grazing = 1 + dot(ray, normal), squared = grazing * grazing;
    return albedo * diffuse + glare + ambient * (0.5f * gloss * squared * squared * grazing);
  }
};

using Floats = py::array_t<float, py::array::c_style>;
using Bytes = py::array_t<std::uint8_t, py::array::c_style>;

void require(bool holds) {
  if (!holds) throw py::value_error("an array has the wrong shape");
}

template <typename Row>
const Row* rows_of(const Floats& array) {
  require(array.ndim() == 2 && array.shape(1) * sizeof(float) == sizeof(Row));
  return reinterpret_cast<const Row*>(array.data());
}

template <typename Value>
const Value& one(const Floats& array) {
  require(array.nbytes() == sizeof(Value));
  return *reinterpret_cast<const Value*>(array.data());
}

void cast_shadows(const Floats& faces, const Floats& lamps, Floats shadows) {
  require(shadows.ndim() == 3 && shadows.shape(0) == lamps.shape(0));
  for (int lamp = 0; lamp < lamps.shape(0); ++lamp) {
    rasterise(rows_of<Face>(faces), faces.shape(0), rows_of<Lamp>(lamps)[lamp].view,
              shadows.shape(2), shadows.shape(1), shadows.mutable_data(lamp), [](int, int) {});
  }
}

Bytes draw(const Floats& face_rows, const Bytes& pictures, const Floats& ambient,
           const Floats& lamps, const Floats& shadows, const Floats& view_rows, int width,
           int height) {
  require(pictures.ndim() == 4 && pictures.size() > 0 && pictures.shape(3) == 3 &&
          pictures.shape(1) == 2 * pictures.shape(2));
  require(shadows.ndim() == 3 && shadows.shape(0) == lamps.shape(0) &&
          shadows.shape(1) == shadows.shape(2));
  require(std::min(width, height) >= 1 && std::max(width, height) <= 4096);
  const Face* faces = rows_of<Face>(face_rows);
  const View view = one<View>(view_rows);
  const Textures textures{pictures.data(), static_cast<int>(pictures.shape(0)),
                          static_cast<int>(pictures.shape(2))};
  const Lighting lighting{one<Vector>(ambient), rows_of<Lamp>(lamps), shadows.data(),
                          static_cast<int>(lamps.shape(0)), static_cast<int>(shadows.shape(1))};

  std::vector<float> nearness(width * height, 0);
  std::vector<int> shown(width * height, -1);
  rasterise(faces, face_rows.shape(0), view, width, height, nearness.data(),
            [&](int pixel, int face) { shown[pixel] = face; });

  // The inverse of the projection: a pixel's ray, to a depth of one.
  const float scale = 1 / dot(view.across, cross(view.down, view.ahead));
  const Vector per_column = cross(view.down, view.ahead) * scale;
  const Vector per_row = cross(view.ahead, view.across) * scale;
  const Vector corner = cross(view.across, view.down) * scale;
  const float pixel_angle = std::sqrt(dot(per_row, per_row));

  Bytes image({height, width, 3});
  std::uint8_t* out = image.mutable_data();
  int last = -1;
  Vector normal{};
  for (int row = 0, pixel = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column, ++pixel) {
      Vector light{};
      if (shown[pixel] >= 0) {
        const Face& face = faces[shown[pixel]];
        if (std::exchange(last, shown[pixel]) != shown[pixel]) {
          const auto& [a, b, c] = face.corners;
          normal = unit(cross(b - a, c - a));
        }
        const float depth_m = 1 / nearness[pixel];
        const Vector ray = corner + per_column * column + per_row * row;
        const Vector point = view.eye + ray * depth_m;
        const float footprint_m = depth_m * pixel_angle / std::max(-2 * dot(ray, normal), 0.2f);
        light = lighting.radiance(point, normal, unit(ray),
                                  textures.albedo(face, normal, point, footprint_m), face.gloss,
                                  (column & 1) + 2 * (row & 1));
      }
      for (const float channel : {light.x, light.y, light.z}) {
        *out++ = 255 * std::sqrt(std::min(1.f, std::max(0.f, channel)));
      }
    }
  }
  return image;
}

}  // namespace

PYBIND11_MODULE(_triangles, module) {
  module.def("cast_shadows", cast_shadows, py::arg("faces"), py::arg("lamps"),
             py::arg("shadows").noconvert());
  module.def("draw", draw);
}
