#include "traction.hpp"

#include <algorithm>
#include <cmath>

namespace boxpush {

Planar traction(const Body& body, const Planar& pose, const Planar& velocity, double step_s) {
  const double heading = pose.yaw + 0.5 * body.angular * step_s;
  const double x = body.mass * (body.linear * std::cos(heading) - velocity.x) / step_s;
  const double y = body.mass * (body.linear * std::sin(heading) - velocity.y) / step_s;
  const double torque = body.inertia * (body.angular - velocity.yaw) / step_s;
  // One limit for both axes: MuJoCo's friction on each joint would pull a box towards the axes.
  const double grip = body.max_force / std::max(body.max_force, std::sqrt(x * x + y * y));
  return {grip * x, grip * y, std::clamp(torque, -body.max_torque, body.max_torque)};
}

}  // namespace boxpush
