// Draws upright cuboids through a pinhole camera: flat shading, a depth buffer, anti-aliasing.
#pragma once

#include <array>
#include <cstdint>

namespace boxpush {

using Triple = std::array<float, 3>;

// One row of the array that Python passes.
struct Cuboid {
  float x, y, z, yaw;  // Of its centre.
  Triple half_size;    // With no height, it is a sheet.
  Triple colour;       // RGB, 0 to 255.
};

struct Camera {
  Triple eye;
  float yaw, tilt;     // Radians; tilt is downwards.
  float tan_x, tan_y;  // Tangents of half the field of view.
  float near;          // Nothing closer is drawn.
  float roll;          // Radians, about the line of sight.
};

struct Light {
  float ambient;
  Triple sun;  // Points at the light; its length is the light's strength.
  Triple background;
};

// Fills `rgb` (height x width x 3).
void render(const Cuboid* cuboids, int count, const Camera& camera, const Light& light, int width,
            int height, std::uint8_t* rgb);

// Gives `seen` the area that each cuboid takes in that picture, in pixels.
void measure(const Cuboid* cuboids, int count, const Camera& camera, int width, int height,
             float* seen);

}  // namespace boxpush
