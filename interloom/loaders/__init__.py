"""Files to model values."""
