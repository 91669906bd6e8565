"""The test labs: a second world that shares no drawing and no contact model with `world`."""
