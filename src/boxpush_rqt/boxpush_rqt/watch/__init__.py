"""`boxpush watch`: a live robot's picture and recording."""
