"""`boxpush drive`: a person drives a simulated robot."""
