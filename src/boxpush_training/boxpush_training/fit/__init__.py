"""Steps and epochs, and what is kept of them."""
