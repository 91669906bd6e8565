"""When each message of a bag really happened."""
