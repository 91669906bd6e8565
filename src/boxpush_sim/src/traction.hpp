// Friction between the floor and the bodies that slide or drive on it.
#pragma once

namespace boxpush {

// Rows of the arrays that Python passes. A Planar is a pose, a velocity or a force.
struct Planar {
  double x, y, yaw;
};

struct Body {
  double mass, inertia;
  double max_force, max_torque;  // Beyond these it slips.
  double linear, angular;        // The speeds at which its wheels roll; zero for a box.
};

// The force that brings the body to its wheels' speed in `step_s`, as far as friction allows.
Planar traction(const Body& body, const Planar& pose, const Planar& velocity, double step_s);

}  // namespace boxpush
