"""What to install when an import fails."""

EXTRAS = {
    "reports": ("av", "imageio_ffmpeg", "jinja2", "matplotlib", "scipy"),
    "sim": ("gymnasium", "mujoco", "pettingzoo"),
    "train": ("huggingface_hub", "keras", "safetensors", "tensorboard", "tensorflow"),
    "study": ("dask", "distributed"),
    "gui": ("pygame", "PyQt5"),
}


def how_to_install(module: str) -> str:
    package = module.partition(".")[0]
    missing = f"this needs '{package}', which is not installed"
    for extra, packages in EXTRAS.items():
        if package in packages:
            return f"{missing}: add the extra boxpush[{extra}], or boxpush[all] for everything."
    if package.endswith(("_msgs", "_srvs", "_interfaces")) or package.startswith(
        ("rclpy", "ament")
    ):
        return f"{missing}: it is part of ROS 2, so use ./run, or source a built Jazzy workspace."
    return f"{missing}: use ./run, or install boxpush again."
