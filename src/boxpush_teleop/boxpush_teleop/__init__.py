"""What a person commands: gamepad, keys, episode marks and recording."""
