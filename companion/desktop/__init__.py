"""The tray, the overlay and the clipboard. These hold no rules."""
