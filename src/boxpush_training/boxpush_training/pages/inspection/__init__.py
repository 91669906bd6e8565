"""What `boxpush inspect` shows of a dataset."""
