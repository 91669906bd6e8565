"""The fleet client: finds robots, gives them orders and holds their leases."""
