"""This is the plain state of a fight under a rules file, and what a formula can see of it."""
