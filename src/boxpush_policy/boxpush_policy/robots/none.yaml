# Starts no drivers: for a robot whose camera and base are already running.
