"""Growing files in, new bytes out."""
