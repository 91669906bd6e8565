"""What one frame shows: boxes, markers, and whatever hides them."""
