"""The page that tells how a training run went."""
