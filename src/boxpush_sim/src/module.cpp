// The Python face of the simulator's hot paths; _native.pyi describes it.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <tuple>

#include "photo.hpp"
#include "render.hpp"
#include "traction.hpp"

namespace py = pybind11;

namespace boxpush {
namespace {

template <typename Number>
using Array = py::array_t<Number, py::array::c_style>;

template <typename Row, typename Number>
const Row* rows(const Array<Number>& array, py::ssize_t count) {
  if (static_cast<std::size_t>(array.nbytes()) != count * sizeof(Row)) {
    throw py::value_error("an array has the wrong size");
  }
  return reinterpret_cast<const Row*>(array.data());
}

using CameraTuple = std::tuple<Triple, float, float, float, float, float, float>;

Camera checked(const CameraTuple& camera, int width, int height) {
  if (std::min(width, height) < 1 || std::max(width, height) > 4096) {
    throw py::value_error("width and height must be from 1 to 4096");
  }
  const auto& [eye, yaw, tilt, tan_x, tan_y, near, roll] = camera;
  return {eye, yaw, tilt, tan_x, tan_y, near, roll};
}

Array<std::uint8_t> render_image(const Array<float>& cuboids, const CameraTuple& camera,
                                 std::tuple<float, Triple, Triple> light, int width, int height) {
  const Camera lens = checked(camera, width, height);
  const int count = cuboids.shape(0);
  const auto& [ambient, sun, background] = light;
  Array<std::uint8_t> image({height, width, 3});
  render(rows<Cuboid>(cuboids, count), count, lens, {ambient, sun, background}, width, height,
         image.mutable_data());
  return image;
}

Array<std::uint8_t> take_photo(const Array<float>& cuboids, const Array<std::uint8_t>& finishes,
                               const CameraTuple& camera, const Array<float>& look, float turn,
                               std::uint32_t seed, int width, int height) {
  const Camera lens = checked(camera, width, height);
  const int count = cuboids.shape(0);
  Array<std::uint8_t> image({height, width, 3});
  photograph(rows<Cuboid>(cuboids, count), rows<Finish>(finishes, count), count, lens,
             *rows<Look>(look, 1), {turn, seed, width, height}, image.mutable_data());
  return image;
}

Array<float> measure_areas(const Array<float>& cuboids, const CameraTuple& camera, int width,
                           int height) {
  const int count = cuboids.shape(0);
  Array<float> seen(count);
  measure(rows<Cuboid>(cuboids, count), count, checked(camera, width, height), width, height,
          seen.mutable_data());
  return seen;
}

void apply_traction(const Array<double>& bodies, const Array<double>& poses,
                    const Array<double>& velocities, double step_s, Array<double> forces) {
  const auto count = bodies.shape(0);
  const Body* body = rows<Body>(bodies, count);
  const Planar* pose = rows<Planar>(poses, count);
  const Planar* velocity = rows<Planar>(velocities, count);
  rows<Planar>(forces, count);
  auto* force = reinterpret_cast<Planar*>(forces.mutable_data());
  for (py::ssize_t i = 0; i < count; ++i)
    force[i] = traction(body[i], pose[i], velocity[i], step_s);
}

}  // namespace
}  // namespace boxpush

PYBIND11_MODULE(_native, module) {
  module.def("render", boxpush::render_image, py::arg("cuboids"), py::arg("camera"),
             py::arg("light"), py::arg("width"), py::arg("height"));
  module.def("photograph", boxpush::take_photo, py::arg("cuboids"), py::arg("finishes"),
             py::arg("camera"), py::arg("look"), py::arg("turn_rad_s"), py::arg("seed"),
             py::arg("width"), py::arg("height"));
  module.def("measure", boxpush::measure_areas, py::arg("cuboids"), py::arg("camera"),
             py::arg("width"), py::arg("height"));
  module.def("traction", boxpush::apply_traction, py::arg("bodies"), py::arg("poses"),
             py::arg("velocities"), py::arg("step_s"), py::arg("forces").noconvert());
}
