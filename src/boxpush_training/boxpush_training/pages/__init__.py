"""HTML pages in one style, for any package. Only `report` needs TensorFlow."""
