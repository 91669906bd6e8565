// The Python module boxpush_policy._frames. boxpush_policy.frames is its public face.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <string>

#include "frame.hpp"

namespace py = pybind11;
using Bytes = py::array_t<uint8_t, py::array::c_style>;

PYBIND11_MODULE(_frames, module) {
  module.attr("MAX_PIXELS") = boxpush::kMaxPixels;
  module.def(
      "to_input",
      [](const Bytes& data, int64_t width, int64_t height, int64_t step,
         const std::string& encoding, bool big_endian, bool full_range, Bytes& out) {
        if (out.ndim() != 3 || out.shape(2) != 3 || out.size() == 0 ||
            std::max(out.shape(0), out.shape(1)) > boxpush::kMaxSide) {
          throw py::type_error("out must have the shape (height, width, 3)");
        }
        const size_t size = data.size();
        const boxpush::Frame frame{data.data(), size,     width,      height,
                                   step,        encoding, big_endian, full_range};
        uint8_t* rgb = out.mutable_data();
        const py::gil_scoped_release unlocked;
        boxpush::to_input(frame, rgb, out.shape(1), out.shape(0));
      },
      py::arg("data"), py::arg("width"), py::arg("height"), py::arg("step"), py::arg("encoding"),
      py::arg("big_endian"), py::arg("full_range"), py::arg("out").noconvert());
}
