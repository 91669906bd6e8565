#include "traction.hpp"

#include <algorithm>
#include <cmath>

namespace boxpush {

Planar traction(const Body& body, const Planar& pose, const Planar& velocity, double step_s) {
  const double heading = pose.yaw + 0.5 * body.angular * step_s;
  const double x = body.mass * (body.linear * std::cos(heading) - velocity.x) / step_s;
  const double y = body.mass * (body.linear * std::sin(heading) - velocity.y) / step_s;
  const double torque = body.inertia * (body.angular - velocity.yaw) / step_s;
  // Sliding and spinning share one limit. MuJoCo's friction, joint by joint, would pull a box
  // towards the arena's axes.
  const double sliding = (x * x + y * y) / (body.max_force * body.max_force);
  const double spinning = torque * torque / (body.max_torque * body.max_torque);
  const double grip = 1 / std::sqrt(std::max(1.0, sliding + spinning));
  return {grip * x, grip * y, grip * torque};
}

}  // namespace boxpush
