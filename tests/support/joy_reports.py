"""A pad's state as joy's game_controller_node reports it."""

SAVE, DISCARD, ERASE, KIND, START, DEAD_MAN = 0, 1, 2, 3, 6, 9


def report(*pressed, forwards=0.0, leftwards=0.0):
    """(axes, buttons). Both sticks lean sideways, to suit every shipped layout."""
    axes = [float(tilt) for tilt in (leftwards, forwards, leftwards, 0, 0, 0)]
    return axes, [int(button in pressed) for button in range(21)]
