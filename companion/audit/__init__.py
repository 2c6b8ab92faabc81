"""Reports on finished logs."""
