"""What users keep on disk: settings, rosters and wording."""
