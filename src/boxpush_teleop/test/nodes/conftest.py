from teleop_rig import rig

__all__ = ["rig"]
