"""What a robot and the bag reader must decide alike about a camera's frames."""
