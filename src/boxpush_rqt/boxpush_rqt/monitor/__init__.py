"""The Fleet, Policy and Recording pages, which rqt and `boxpush monitor` both show."""
