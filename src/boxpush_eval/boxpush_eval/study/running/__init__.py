"""Does a plan's jobs, on this machine or on a Dask cluster."""
