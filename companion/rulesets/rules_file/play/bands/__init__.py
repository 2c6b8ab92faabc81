"""A file with `[bands]` has shorter rulings, and its own wording for them."""
